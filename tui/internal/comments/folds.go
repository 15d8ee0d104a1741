package comments

import "revq/internal/rules/pr"

// threadState names a thread as resolved or not, so that resolving it drops what the user chose before.
type threadState struct {
	id       pr.ID
	resolved bool
}

// folds is what the user has folded and opened, against the defaults.
type folds struct {
	threads map[threadState]bool // true if it is folded
	opened  map[pr.ID]bool       // the comments that are shown whole
	hasMore map[pr.ID]bool       // the comments that had something shut when they were last drawn
}

func newFolds() folds {
	return folds{threads: map[threadState]bool{}, opened: map[pr.ID]bool{}, hasMore: map[pr.ID]bool{}}
}

func stateOf(thread *pr.Thread) threadState { return threadState{thread.ID, thread.Resolved} }

// IsFolded reports whether a thread is drawn as one line.
func (b *Board) IsFolded(thread *pr.Thread) bool {
	if isFolded, wasChosen := b.folds.threads[stateOf(thread)]; wasChosen {
		return isFolded
	}
	return thread.Resolved || thread.Outdated
}

// SetFolded folds a thread, or shows its comments.
func (b *Board) SetFolded(thread *pr.Thread, isFolded bool) {
	b.folds.threads[stateOf(thread)] = isFolded
	b.announce()
}

// Toggle goes a step round: from a folded thread to its comments, to the whole of the one under the
// cursor, and back. A comment outside a thread is opened or shut.
func (b *Board) Toggle(s Subject) {
	switch {
	case s.Thread != nil && b.IsFolded(s.Thread):
		b.folds.threads[stateOf(s.Thread)] = false
	case b.IsShut(s.Message):
		b.folds.opened[s.Message.ID] = true
	case s.Thread != nil:
		b.folds.threads[stateOf(s.Thread)] = true
		for _, comment := range s.Thread.Comments {
			delete(b.folds.opened, comment.ID)
		}
	case s.Message != nil:
		delete(b.folds.opened, s.Message.ID)
	}
	b.announce()
}

// ToggleWord says what Toggle would do, for the footer. It is empty if that is nothing.
func (b *Board) ToggleWord(s Subject) string {
	switch {
	case s.Thread != nil && b.IsFolded(s.Thread):
		return "unfold"
	case b.IsShut(s.Message):
		return "show all"
	case s.Thread != nil, s.Message != nil && b.folds.opened[s.Message.ID]:
		return "fold"
	}
	return ""
}

// IsShut reports whether a message had more to it than was last drawn.
func (b *Board) IsShut(m *Message) bool {
	return m != nil && (b.folds.hasMore[m.ID] || m.Minimized != "") && !b.folds.opened[m.ID]
}

// Open shows the whole of a message.
func (b *Board) Open(m *Message) {
	b.folds.opened[m.ID] = true
	b.announce()
}

// IsOpen reports whether the user has asked for the whole of a message.
func (b *Board) IsOpen(id pr.ID) bool { return b.folds.opened[id] }
