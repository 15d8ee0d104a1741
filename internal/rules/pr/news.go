package pr

import (
	"slices"
	"strings"
	"time"

	"revq/internal/rules/diff"
)

// Visit is the state in which the user last saw a pull request. The zero value is never.
type Visit struct {
	At   time.Time // by GitHub's clock
	Head diff.OID  // "" if it is not known
}

// LastVisit is the later of when the user last opened the pull request here, and when they last wrote on it.
func (d *Detail) LastVisit(opened Visit, login string) Visit {
	last := opened
	for _, event := range d.Events {
		isWritten := event.Kind == IssueCommented || event.Kind == Reviewed
		if isWritten && strings.EqualFold(event.Actor, login) && event.At.After(last.At) {
			last = Visit{At: event.At, Head: event.Commit}
		}
	}
	return last
}

// IsNew reports whether someone else wrote the comment after a visit.
func (c Comment) IsNew(visit Visit) bool {
	return !visit.At.IsZero() && !c.Mine && c.At.After(visit.At)
}

// NewEvents tells, for each event, whether someone else caused it after a visit.
func (d *Detail) NewEvents(visit Visit, login string) []bool {
	isNew := make([]bool, len(d.Events))
	if visit.At.IsZero() {
		return isNew
	}
	isSeenHead := func(e Event) bool { return e.Kind == Committed && e.Commit == visit.Head }
	seenHeadAt := slices.IndexFunc(d.Events, isSeenHead)
	for i, event := range d.Events {
		switch {
		case strings.EqualFold(event.Actor, login):
		case event.Kind == Referenced: // it does not move the time that a visit goes by, so would stay new
		case event.Kind == Committed && seenHeadAt >= 0: // its date is when it was made, not pushed
			isNew[i] = i > seenHeadAt
		default:
			isNew[i] = event.At.After(visit.At)
		}
	}
	return isNew
}
