package turn

import (
	"slices"
	"strings"
	"time"

	"revq/internal/rules/pr"
)

// Digest reduces a conversation to what its row keeps for the user with this login. Of the details it
// reads the Brief, Body, Events and Threads. Bots are told apart later, since the config may change.
func Digest(d *pr.Detail, login string) pr.Talk {
	r := reader{Detail: d, login: login}
	r.talk = pr.Talk{
		AsOf:       d.Updated,
		Head:       d.Head,
		ReadAt:     d.ReadAt,
		Partial:    d.Talk.Partial,
		Unresolved: d.Unresolved(),
	}
	acts := r.acts()
	unanswered := 0
	for i, a := range acts {
		switch {
		case !r.isMe(a.Actor):
			r.talk.OthersAt = later(r.talk.OthersAt, a.At)
		case a.isRemark():
			r.talk.ISpokeAt = a.At
			unanswered = i + 1
		}
	}
	for _, a := range acts[unanswered:] {
		if cause, calls := r.causeOf(a); calls {
			r.add(pr.Call{Cause: cause, Actor: a.Actor, At: a.At})
		}
	}
	r.readPushes()
	return r.talk
}

type reader struct {
	*pr.Detail
	login string
	talk  pr.Talk
}

func (r *reader) isMe(actor string) bool { return strings.EqualFold(actor, r.login) }

// act is an event, the description, or a comment in a thread. The last two are of the kind IssueCommented.
type act struct {
	pr.Event
	answersMe bool // the user wrote earlier in its thread
}

func (a act) isRemark() bool { return a.Kind == pr.IssueCommented || a.Kind == pr.Reviewed }

// notable are the kinds of event that count as someone acting. Commits are apart: their dates are not a push's.
var notable = []pr.Kind{
	pr.IssueCommented, pr.Reviewed, pr.Dismissed, pr.ReviewRequested, pr.ForcePushed, pr.BaseForcePushed,
	pr.Retargeted, pr.Retitled, pr.StateChanged, pr.Landed,
}

// acts lists what was said and done, oldest first. Within a second, the timeline's order holds.
func (r *reader) acts() []act {
	acts := []act{{Event: pr.Event{Kind: pr.IssueCommented, Actor: r.Author, At: r.Created, Text: r.Body}}}
	comments := r.threadComments()
	byReview := map[pr.ID][]act{}
	for _, comment := range comments {
		byReview[comment.Review] = append(byReview[comment.Review], comment)
	}
	for _, event := range r.Events {
		if !slices.Contains(notable, event.Kind) {
			continue
		}
		acts = append(acts, act{Event: event})
		if event.Kind != pr.Reviewed {
			continue
		}
		for _, comment := range byReview[event.Review] {
			comment.At = later(comment.At, event.At) // it was a draft until then
			acts = append(acts, comment)
		}
		delete(byReview, event.Review)
	}
	for _, comment := range comments {
		if _, isUnplaced := byReview[comment.Review]; isUnplaced {
			acts = append(acts, comment)
		}
	}
	slices.SortStableFunc(acts, func(a, b act) int { return a.At.Compare(b.At) })
	return acts
}

func (r *reader) threadComments() (acts []act) {
	for _, thread := range r.Threads {
		iWrote := false
		for _, c := range thread.Comments {
			if c.Pending {
				continue
			}
			event := pr.Event{
				Kind: pr.IssueCommented, Actor: c.Author, At: c.At,
				Text: c.Body, Review: c.Review, Minimized: c.Minimized,
			}
			acts = append(acts, act{Event: event, answersMe: iWrote})
			iWrote = iWrote || r.isMe(c.Author)
		}
	}
	return acts
}

func (r *reader) causeOf(a act) (cause pr.Cause, calls bool) {
	switch {
	case r.isMe(a.Actor), a.Minimized != "":
		return "", false
	case a.Kind == pr.Dismissed:
		return pr.CauseDismissal, a.Verdict == pr.Approved && r.isMe(a.From)
	case !a.isRemark():
		return "", false
	case Mentions(a.Text, r.login):
		return pr.CauseMention, true
	case a.answersMe:
		return pr.CauseAnswer, true
	case a.Verdict == pr.Approved:
		return pr.CauseApproval, r.isMe(r.Author)
	case a.Verdict == pr.ChangesRequested:
		return pr.CauseObjection, r.isMe(r.Author)
	}
	return pr.CauseFeedback, r.isMe(r.Author)
}

// add keeps the last call of each actor for each cause.
func (r *reader) add(call pr.Call) {
	isEarlier := func(other pr.Call) bool { return other.Cause == call.Cause && other.Actor == call.Actor }
	r.talk.Calls = append(slices.DeleteFunc(r.talk.Calls, isEarlier), call)
}

// readPushes notes who may have altered the change since the user's review. Whether they did takes the diffs.
func (r *reader) readPushes() {
	pushes, rewritten := r.pushes()
	if len(pushes) > 0 {
		r.talk.IPushed = r.isMe(pushes[len(pushes)-1].Actor)
	}
	review, hasReviewed := r.myLastReview()
	if !hasReviewed || r.isMe(r.Author) {
		return
	}
	for _, commit := range rewritten {
		if commit.Authored.After(r.talk.ISpokeAt) && !r.isMe(commit.Actor) {
			r.add(pr.Call{Cause: pr.CauseChange, Actor: commit.Actor, At: commit.Authored})
		}
	}
	// What follows the reviewed commit came after the review, whatever its date.
	reviewed := slices.IndexFunc(pushes, func(e pr.Event) bool { return e.Commit == review.Commit })
	reviewIsLastWord := reviewed >= 0 && !r.talk.ISpokeAt.After(review.At)
	for i, push := range pushes {
		isNew := push.At.After(r.talk.ISpokeAt) || (reviewIsLastWord && i > reviewed)
		if !isNew || r.isMe(push.Actor) {
			continue
		}
		call := pr.Call{Cause: pr.CauseChange, Actor: push.Actor, At: push.At}
		if push.Kind == pr.Committed {
			call.Commit = push.Commit
		}
		r.add(call)
	}
	for _, event := range r.Events {
		if event.Kind == pr.Retargeted && event.At.After(r.talk.ISpokeAt) && !r.isMe(event.Actor) {
			r.add(pr.Call{Cause: pr.CauseChange, Actor: event.Actor, At: event.At})
		}
	}
	if review.Verdict == pr.Commented && slices.ContainsFunc(r.talk.Calls, isChange) {
		plain := pr.Review{ID: review.Review, Author: review.Actor, Verdict: pr.Commented, At: review.At}
		plain.Of.Head = review.Commit
		r.talk.PlainReview = new(plain.WithHead(r.Head))
	}
}

// pushes lists the force-pushes, and then the commits that were added to the last of them. Those that it
// brought are apart: whoever pushed them gave them a new date, and need not be their author.
func (r *reader) pushes() (pushes, rewritten []pr.Event) {
	commits := r.Commits()
	for _, event := range r.Events {
		if event.Kind == pr.ForcePushed {
			pushes = append(pushes, event)
		}
	}
	if len(pushes) > 0 {
		last := pushes[len(pushes)-1]
		brought := slices.IndexFunc(commits, func(commit pr.Event) bool { return commit.Commit == last.Commit })
		rewritten = commits[:brought+1]
		commits = commits[brought+1:]
	}
	return append(pushes, commits...), rewritten
}

func (r *reader) myLastReview() (last pr.Event, found bool) {
	for _, event := range r.Events {
		if event.Kind == pr.Reviewed && r.isMe(event.Actor) && !event.At.Before(last.At) {
			last = event
			found = true
		}
	}
	return last, found
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
