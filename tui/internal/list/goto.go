package list

import "revq/internal/rules/pr"

// GoTo puts the cursor on a row, and reports whether the list has it.
func (s *Screen) GoTo(id pr.ID) bool {
	t := s.tab()
	at := t.indexOf(id)
	if at >= 0 {
		t.pager.Move(at - t.pager.Cursor.Item)
	}
	return at >= 0
}
