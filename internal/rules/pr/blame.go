package pr

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"

	"revq/internal/rules/diff"
)

// BlameRange is some lines of a file, with the commit that last changed them.
type BlameRange struct {
	First, Last int
	Commit      diff.OID
	Author      string // a login, or the name in the commit if GitHub knows no account
	At          time.Time
	Headline    string
}

// OriginatingPull chooses among the pull requests that have a commit: a merged one before an open one,
// and then the oldest, since later ones only carry it along.
func OriginatingPull(pulls []Brief) *Brief {
	if len(pulls) == 0 {
		return nil
	}
	rank := map[State]int{Merged: 0, Open: 1, Closed: 2}
	best := slices.MinFunc(pulls, func(a, b Brief) int {
		return cmp.Or(cmp.Compare(rank[a.State], rank[b.State]), a.Created.Compare(b.Created))
	})
	return &best
}

var numberInHeadline = regexp.MustCompile(`^Merge pull request #(\d{1,9})\b|\(#(\d{1,9})\)$`)

// NamedPull is the number that a merge has left in the headline, or 0. Where a bot lands changes by
// pushing them, it is the only link to their pull request.
func (r BlameRange) NamedPull() int {
	match := numberInHeadline.FindStringSubmatch(r.Headline)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(cmp.Or(match[1:]...))
	return number
}
