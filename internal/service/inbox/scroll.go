package inbox

import (
	"slices"
	"time"
)

// scroll tells when the cursor has come to rest, so that rows which only go past are not read.
type scroll struct {
	startedAt, restsAt time.Time
}

const (
	restAfterStep = 100 * time.Millisecond // longer than a held key takes to repeat
	restAfterJump = 400 * time.Millisecond // longer than paging takes
	// Past this, the user is reading as they go.
	longestScroll = 1500 * time.Millisecond
)

// after is the scroll once the focus has changed. Rows that arrive under a still cursor are no scroll.
func (s scroll) after(before, now Focus, at time.Time) scroll {
	const longestStep = 3
	distance := max(now.Cursor-before.Cursor, before.Cursor-now.Cursor)
	rest := restAfterStep
	switch {
	case now.Query != before.Query:
	case distance == 0:
		return s
	case distance > longestStep:
		rest = restAfterJump
	}
	if at.After(s.restsAt) {
		s.startedAt = at
	}
	s.restsAt = slices.MinFunc([]time.Time{at.Add(rest), s.startedAt.Add(longestScroll)}, time.Time.Compare)
	return s
}
