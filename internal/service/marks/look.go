package marks

import "revq/internal/rules/pr"

// LastLook is the pull request as the user last opened it.
func (s *Service) LastLook(id pr.ID) (pr.Look, error) {
	mark, err := s.mark(id)
	return pr.Look{At: mark.Updated, Head: mark.Seen.Head}, err
}
