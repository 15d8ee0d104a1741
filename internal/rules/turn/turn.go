// Package turn says whether a pull request waits for the user, and why.
//
// Digest reduces a conversation to the calls that others have made since the user last spoke, and a
// row keeps only those. Viewer.Attention then judges a row from them and from its signals.
package turn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
)

// Viewer is the user, with all that the rules need to know beside a row. The zero value judges nothing.
type Viewer struct {
	owners.Person
	IsBot func(repo, login string) bool
	Done  map[pr.ID]Mark
}

// Mark is what called for the user when they marked a pull request done. The zero value covers nothing.
type Mark struct {
	AsOf time.Time `json:"as_of"` // by GitHub's clock
	Keys []string  `json:"keys"`  // for the calls of that very second, and those that GitHub does not date
}

func (m Mark) covers(c claim) bool {
	// A rebase gives a commit a new key, so for a change the very second counts as earlier.
	isEarlier := c.At.Before(m.AsOf) || (c.Cause == pr.CauseChange && c.At.Equal(m.AsOf))
	return (isEarlier && c.Commit == "") || (len(m.Keys) > 0 && slices.Contains(m.Keys, c.key()))
}

// claim is a reason for it to be the user's turn, which may rest on something that is not known yet.
type claim struct {
	pr.Call
	isSure bool
	team   string // that was asked for a review, if it was not the user
}

func (c claim) key() string {
	return fmt.Sprintf("%s %s %d %s", c.Cause, c.Actor, c.At.Unix(), c.Commit)
}

// Attention judges a row. A call that was read stands until a later read says otherwise, but it takes
// the whole of the present conversation to say that there is none.
func (v Viewer) Attention(p *pr.Pull) pr.Attention {
	switch {
	case p.State != pr.Open || p.Archived:
		return pr.Attention{State: pr.NotWanted}
	case v.Login == "" || p.Talk.AsOf.IsZero():
		return pr.Attention{}
	}
	isKnown := p.Loaded() && p.HasTalk() && !p.Talk.Partial
	otherwise := pr.Attention{State: pr.NotWanted}
	for _, c := range v.claims(p) {
		isDone := v.Done[p.ID].covers(c)
		switch {
		case c.isSure && !isDone:
			return c.attention(pr.Wanted, p)
		case !isDone:
			isKnown = false
		case c.isSure && otherwise.State != pr.Done:
			otherwise = c.attention(pr.Done, p)
		}
	}
	if !isKnown {
		return pr.Attention{}
	}
	return otherwise
}

// MarkOf is the mark that covers all that calls for the user now.
func (v Viewer) MarkOf(p *pr.Pull) Mark {
	mark := Mark{AsOf: p.Talk.AsOf}
	for _, c := range v.claims(p) {
		isState := c.Actor == ""
		if c.isSure || !isState { // CI that is not known yet may still fail
			mark.Keys = append(mark.Keys, c.key())
		}
	}
	return mark
}

// byUrgency is the order in which causes are told: people's words first.
var byUrgency = []pr.Cause{
	pr.CauseMention, pr.CauseAnswer, pr.CauseObjection, pr.CauseFeedback, pr.CauseChange, pr.CauseDismissal,
	pr.CauseRequest, pr.CauseRedCI, pr.CauseConflict, pr.CauseReady, pr.CauseApproval,
}

// claims lists the reasons, the most urgent first, and of those the latest.
func (v Viewer) claims(p *pr.Pull) []claim {
	claims := slices.Concat(v.calls(p), v.requests(p), v.states(p))
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(slices.Index(byUrgency, a.Cause)-slices.Index(byUrgency, b.Cause), b.At.Compare(a.At))
	})
	return claims
}

func (v Viewer) isAnotherPerson(p *pr.Pull, login string) bool {
	return !strings.EqualFold(login, v.Login) && !v.IsBot(p.Ref.Repo, login)
}

func (v Viewer) calls(p *pr.Pull) (claims []claim) {
	for _, call := range p.Talk.Calls {
		if !v.isAnotherPerson(p, call.Actor) {
			continue
		}
		if call.Cause != pr.CauseChange {
			claims = append(claims, claim{Call: call, isSure: true})
			continue
		}
		review, hasReview := lastReview(p, v.Login)
		if hasReview && (review.Freshness == pr.Changed || review.Freshness == pr.Unknown) {
			claims = append(claims, claim{Call: call, isSure: review.Freshness == pr.Changed})
		}
	}
	return claims
}

// lastReview is the user's review that the change is compared with.
func lastReview(p *pr.Pull, login string) (pr.Review, bool) {
	if p.Talk.PlainReview != nil {
		return *p.Talk.PlainReview, true
	}
	return p.ReviewBy(login)
}

func isChange(call pr.Call) bool { return call.Cause == pr.CauseChange }

// AwaitsFreshness reports whether judging the row takes comparing its change with the one that the user reviewed.
func AwaitsFreshness(p *pr.Pull, login string) bool {
	if !p.HasTalk() || !slices.ContainsFunc(p.Talk.Calls, isChange) {
		return false
	}
	review, hasReview := lastReview(p, login)
	return hasReview && review.NeedsFreshness()
}

func (v Viewer) requests(p *pr.Pull) (claims []claim) {
	for _, request := range p.Requests {
		asker := cmp.Or(request.By, p.Author)
		if p.Mine || request.Since.Before(p.Talk.ISpokeAt) || !v.isAnotherPerson(p, asker) {
			continue
		}
		answer := v.isAsked(p, request)
		if answer == owners.No {
			continue
		}
		c := claim{Call: pr.Call{Cause: pr.CauseRequest, Actor: asker, At: request.Since}, isSure: answer == owners.Yes}
		if isOfTeam(request) {
			c.team = request.Reviewer
		}
		claims = append(claims, c)
	}
	return claims
}

// isOfTeam is true of org/team, and of a description, which has a space in it.
func isOfTeam(request pr.Request) bool { return strings.ContainsAny(request.Reviewer, "/ ") }

// AsksATeam reports whether judging the row takes knowing the user's teams.
func AsksATeam(p *pr.Pull) bool { return !p.Mine && slices.ContainsFunc(p.Requests, isOfTeam) }

func (v Viewer) isAsked(p *pr.Pull, request pr.Request) owners.Answer {
	if !strings.Contains(request.Reviewer, " ") {
		return v.IsAmong([]string{"@" + request.Reviewer})
	}
	// GitHub did not name the team. It may be any of the user's in that organization.
	org, _, _ := strings.Cut(p.Ref.Repo, "/")
	isInOrg := slices.ContainsFunc(v.Orgs, func(other string) bool { return strings.EqualFold(other, org) })
	if v.AllTeams && !isInOrg {
		return owners.No
	}
	return owners.Maybe
}

// states are what the user's own pull request asks of them. GitHub dates a failure, but neither a conflict
// nor being ready, so those stand for as long as they hold.
func (v Viewer) states(p *pr.Pull) (claims []claim) {
	if !p.Mine {
		return nil
	}
	add := func(cause pr.Cause, holds, isKnown bool) {
		if holds || !isKnown {
			claims = append(claims, claim{Call: pr.Call{Cause: cause, Commit: p.Head}, isSure: holds})
		}
	}
	isAnswered := !p.CI.RedAt.IsZero() && p.CI.RedAt.Before(p.Talk.ISpokeAt)
	add(pr.CauseRedCI, p.CI.State == ci.Failing && !isAnswered, p.CI.State != ci.Unknown)
	add(pr.CauseConflict, p.Merge == pr.MergeConflict, p.Merge != pr.MergeUnknown)
	add(pr.CauseReady, v.isReady(p), true)
	return claims
}

// isReady asks for a person's approval. Without one, a branch with no rules is ready from the start.
func (v Viewer) isReady(p *pr.Pull) bool {
	isApproved := slices.ContainsFunc(p.Reviews, func(r pr.Review) bool {
		return r.Verdict == pr.Approved && r.Counts() && v.isAnotherPerson(p, r.Author)
	})
	isGreen := p.CI.State == ci.Passing || p.CI.State == ci.None
	isHeldBack := p.Draft || slices.ContainsFunc(p.Reviews, pr.Review.Blocks)
	mergesItself := p.AutoMerge || p.Queued
	return p.Merge == pr.MergeReady && isApproved && isGreen && !isHeldBack && !mergesItself
}

var deeds = map[pr.Cause]string{
	pr.CauseMention:   "mentioned you",
	pr.CauseAnswer:    "answered in your thread",
	pr.CauseObjection: "requested changes",
	pr.CauseFeedback:  "commented",
	pr.CauseApproval:  "approved",
	pr.CauseChange:    "changed it since your review",
	pr.CauseDismissal: "dismissed your approval",
	pr.CauseRequest:   "requested your review",
}

func (c claim) attention(state pr.AttentionState, p *pr.Pull) pr.Attention {
	a := pr.Attention{State: state, Cause: c.Cause, At: c.At, Actor: c.Actor}
	switch {
	case c.team != "":
		a.Reason = c.Actor + " requested a review from " + c.team
	case c.Cause == pr.CauseRedCI:
		a.Reason = "CI fails"
	case c.Cause == pr.CauseConflict:
		a.Reason = "it conflicts with " + p.Base
	case c.Cause == pr.CauseReady && p.DefaultBranch != "" && p.Base != p.DefaultBranch:
		a.Reason = "it is ready to merge into " + p.Base // which may be another layer of its stack
	case c.Cause == pr.CauseReady:
		a.Reason = "it is ready to merge"
	default:
		a.Reason = c.Actor + " " + deeds[c.Cause]
	}
	return a
}
