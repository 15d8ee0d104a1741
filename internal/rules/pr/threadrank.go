package pr

import (
	"cmp"
	"slices"
	"strings"
)

// ThreadRank is how much a thread asks of the user. The lower, the more.
type ThreadRank uint8

// The ranks.
const (
	WaitsForMe ThreadRank = iota
	OfPeople
	OfBots
	Settled
)

// IsBotsOnly reports whether no person has written in the thread.
func (t *Thread) IsBotsOnly() bool {
	return !slices.ContainsFunc(t.Comments, func(c Comment) bool { return !c.Bot })
}

// IsMine reports whether the user began the thread.
func (t *Thread) IsMine() bool { return t.Comments[0].Mine }

// RankOf says how much a thread asks of the user, whose login this is.
func (d *Detail) RankOf(thread *Thread, login string) ThreadRank {
	switch {
	case thread.Resolved:
		return Settled
	case thread.IsBotsOnly():
		return OfBots
	case d.waitsFor(thread, login):
		return WaitsForMe
	}
	return OfPeople
}

// waitsFor reports whether a person has spoken since the user did, and has reason to expect an answer.
// So too if the user's own request has no answer but its lines have changed, which may be the answer.
func (d *Detail) waitsFor(thread *Thread, login string) bool {
	isConcerned := d.Mine
	isAwaited := false
	for _, comment := range thread.Comments {
		switch {
		case comment.Mine:
			isConcerned = true
			isAwaited = false
		case !comment.Bot:
			isAwaited = isAwaited || isConcerned || mentionsLogin(comment.Body, login)
		}
	}
	isAnsweredInCode := thread.IsMine() && thread.Outdated && !d.Mine
	return isAwaited || isAnsweredInCode
}

func mentionsLogin(text, login string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return !isInMention(r) })
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, "@"+login) })
}

func isInMention(r rune) bool {
	return strings.ContainsRune("@-_/0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", r)
}

// RankedThread is a thread with what it asks of the user.
type RankedThread struct {
	*Thread
	Rank ThreadRank
}

// RankThreads lists the threads by how much they ask of the user, and then by file and line.
func (d *Detail) RankThreads(login string) []RankedThread {
	ranked := make([]RankedThread, len(d.Threads))
	for i := range d.Threads {
		ranked[i] = RankedThread{&d.Threads[i], d.RankOf(&d.Threads[i], login)}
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

// MyOpenThreads lists the published threads that the user began, and that are not resolved.
func (d *Detail) MyOpenThreads() []Thread {
	return slices.DeleteFunc(slices.Clone(d.Threads), func(t Thread) bool {
		return t.Resolved || !t.IsMine() || t.Comments[0].Pending
	})
}
