package turn

import (
	"cmp"
	"slices"

	"revq/internal/rules/pr"
)

// ThreadRank is how much a thread asks of the user. The lower, the more.
type ThreadRank uint8

// The ranks.
const (
	WaitsForMe ThreadRank = iota
	OfPeople
	OfBots
	Resolved
)

// rankOf says how much a thread asks of the user, whose login this is.
func rankOf(d *pr.Detail, thread *pr.Thread, login string) ThreadRank {
	switch {
	case thread.Resolved:
		return Resolved
	case thread.IsBotsOnly():
		return OfBots
	case waitsFor(d, thread, login):
		return WaitsForMe
	}
	return OfPeople
}

// waitsFor reports whether a person has spoken since the user did, and has reason to expect an answer.
// So too if the user's own request has no answer but its lines have changed, which may be the answer.
func waitsFor(d *pr.Detail, thread *pr.Thread, login string) bool {
	isConcerned := d.Mine
	isAwaited := false
	for _, comment := range thread.Comments {
		switch {
		case comment.Mine:
			isConcerned = true
			isAwaited = false
		case !comment.Bot:
			isAwaited = isAwaited || isConcerned || Mentions(comment.Body, login)
		}
	}
	isAnsweredInCode := thread.IsMine() && thread.Outdated && !d.Mine
	return isAwaited || isAnsweredInCode
}

// RankedThread is a thread with what it asks of the user.
type RankedThread struct {
	*pr.Thread
	Rank ThreadRank
}

// RankThreads lists the threads by how much they ask of the user, and then by file and line.
func RankThreads(d *pr.Detail, login string) []RankedThread {
	ranked := make([]RankedThread, len(d.Threads))
	for i := range d.Threads {
		ranked[i] = RankedThread{&d.Threads[i], rankOf(d, &d.Threads[i], login)}
	}
	slices.SortStableFunc(ranked, func(a, b RankedThread) int {
		return cmp.Or(
			cmp.Compare(a.Rank, b.Rank),
			cmp.Compare(a.Anchor.Path, b.Anchor.Path),
			cmp.Compare(a.Anchor.Line, b.Anchor.Line),
		)
	})
	return ranked
}
