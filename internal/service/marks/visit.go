package marks

import "revq/internal/rules/pr"

// LastVisit is the pull request as the user last opened it.
func (s *Service) LastVisit(id pr.ID) (pr.Visit, error) {
	mark, err := s.mark(id)
	return pr.Visit{At: mark.Updated, Head: mark.Seen.Head}, err
}
