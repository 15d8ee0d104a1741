package pr

import (
	"slices"
	"strings"
	"time"

	"revq/internal/rules/diff"
)

// Look is the state in which the user last saw a pull request. The zero value is never.
type Look struct {
	At   time.Time // by GitHub's clock
	Head diff.OID  // "" if it is not known
}

// LastLook is the later of when the user last opened the pull request here, and when they last wrote on it.
func (d *Detail) LastLook(opened Look, login string) Look {
	last := opened
	for _, event := range d.Events {
		isWritten := event.Kind == IssueCommented || event.Kind == Reviewed
		if isWritten && strings.EqualFold(event.Actor, login) && event.At.After(last.At) {
			last = Look{At: event.At, Head: event.Commit}
		}
	}
	return last
}

// IsNew reports whether someone else wrote the comment after a look.
func (c Comment) IsNew(look Look) bool { return !look.At.IsZero() && !c.Mine && c.At.After(look.At) }

// NewEvents tells, for each event, whether someone else caused it after a look.
func (d *Detail) NewEvents(look Look, login string) []bool {
	isNew := make([]bool, len(d.Events))
	if look.At.IsZero() {
		return isNew
	}
	seenHeadAt := slices.IndexFunc(d.Events, func(e Event) bool { return e.Kind == Committed && e.Commit == look.Head })
	for i, event := range d.Events {
		switch {
		case strings.EqualFold(event.Actor, login):
		case event.Kind == Referenced: // it does not move the time that a look goes by, so would stay new
		case event.Kind == Committed && seenHeadAt >= 0: // its date is when it was made, not pushed
			isNew[i] = i > seenHeadAt
		default:
			isNew[i] = event.At.After(look.At)
		}
	}
	return isNew
}
