package turn

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
)

// story is a pull request as it happens, a minute at a time. The user is "me", of the team a/core.
type story struct {
	pr.Detail
	viewer    Viewer
	freshness pr.Freshness // what comparing the user's review with the head would say
}

func opened(by string) *story {
	s := &story{freshness: pr.Rebased}
	s.viewer = Viewer{
		Person: owners.Person{Login: "me", Teams: []string{"a/core"}, Orgs: []string{"a"}, AllTeams: true},
		IsBot:  func(_, login string) bool { return strings.HasSuffix(login, "[bot]") || login == "ci-robot" },
		Done:   map[pr.ID]Mark{},
	}
	s.Brief = pr.Brief{ID: "PR", Ref: pr.Ref{Repo: "a/b", Number: 1}, Author: by, State: pr.Open, Base: "main"}
	s.Created = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	s.Updated = s.Created
	s.ReadAt = s.Created
	s.Mine = by == "me"
	s.Merge = pr.MergeReady
	s.CI.State = ci.Passing
	return s.push(by)
}

func (s *story) happen(event pr.Event) *story {
	s.Updated = s.Updated.Add(time.Minute)
	event.At = s.Updated
	s.Events = append(s.Events, event)
	return s
}

func (s *story) with(change func(*story)) *story {
	change(s)
	return s
}

func (s *story) comment(by, text string) *story {
	return s.happen(pr.Event{Kind: pr.IssueCommented, Actor: by, Text: text})
}

func (s *story) review(by string, verdict pr.Verdict) *story {
	s.Requests = slices.DeleteFunc(s.Requests, func(r pr.Request) bool { return r.Reviewer == by })
	id := pr.ID(fmt.Sprint("R", len(s.Events)))
	return s.happen(pr.Event{Kind: pr.Reviewed, Actor: by, Verdict: verdict, Review: id, Commit: s.Head})
}

// inThread writes in the first thread, or starts it.
func (s *story) inThread(by, text string) *story {
	s.review(by, pr.Commented)
	if len(s.Threads) == 0 {
		s.Threads = []pr.Thread{{}}
	}
	comment := pr.Comment{Author: by, Body: text, At: s.Updated, Review: s.Events[len(s.Events)-1].Review}
	s.Threads[0].Comments = append(s.Threads[0].Comments, comment)
	return s
}

func (s *story) request(by, reviewer string) *story {
	s.happen(pr.Event{Kind: pr.ReviewRequested, Actor: by, Text: reviewer})
	s.Requests = append(s.Requests, pr.Request{Reviewer: reviewer, Since: s.Updated, By: by})
	return s
}

func (s *story) dismiss(by string) *story {
	return s.happen(pr.Event{Kind: pr.Dismissed, Actor: by, From: "me", Verdict: pr.Approved})
}

func (s *story) push(by string) *story {
	s.Head = diff.OID(fmt.Sprint("c", len(s.Events)))
	return s.happen(pr.Event{Kind: pr.Committed, Actor: by, Commit: s.Head, Authored: s.Updated.Add(time.Minute)})
}

func (s *story) change(by string) *story {
	s.freshness = pr.Changed
	return s.push(by)
}

// forcePush rewrites the commits, which keep their authors and get new ids and dates.
func (s *story) forcePush(by string) *story {
	for i, event := range s.Events {
		if event.Kind == pr.Committed {
			s.Head = event.Commit + "'"
			s.Events[i].Commit = s.Head
			s.Events[i].At = s.Updated.Add(time.Minute)
		}
	}
	return s.happen(pr.Event{Kind: pr.ForcePushed, Actor: by, Commit: s.Head})
}

func (s *story) row() *pr.Pull {
	row := s.Pull
	row.Reviews = pr.LatestReviews(s.Events, s.Head)
	row.Talk = Digest(&s.Detail, "me")
	for i, review := range row.Reviews {
		if review.Stale() {
			row.Reviews[i].Freshness = s.freshness
		}
	}
	if review := row.Talk.PlainReview; review != nil && review.Stale() {
		review.Freshness = s.freshness
	}
	return &row
}

func (s *story) done() *story {
	s.viewer.Done[s.ID] = s.viewer.MarkOf(s.row())
	return s
}

func (s *story) attention() pr.Attention { return s.viewer.Attention(s.row()) }

func (s *story) outcome() string {
	a := s.attention()
	words := map[pr.AttentionState]string{pr.AttentionUnknown: "unknown", pr.NotWanted: "no", pr.Done: "done: "}
	return words[a.State] + a.Reason
}

func TestWhoseTurn(t *testing.T) {
	theirs := func() *story { return opened("dev") }
	approved := func() *story { return theirs().review("me", pr.Approved) }
	mine := func() *story { return opened("me") }
	failCI := func(s *story) { s.CI = ci.Summary{State: ci.Failing, RedAt: s.Updated} }
	conflict := func(s *story) { s.Merge = pr.MergeConflict }
	unjudged := func(s *story) { s.freshness = pr.Unknown }
	changed := func(s *story) { s.freshness = pr.Changed }
	hideTeams := func(s *story) { s.viewer.Person = owners.Person{Login: "me"} }
	backdate := func(s *story) { s.Events[len(s.Events)-1].At = s.Created }
	minimize := func(s *story) { s.Events[len(s.Events)-1].Minimized = "spam" }
	sameSecond := func(s *story) { s.Updated = s.Updated.Add(-time.Minute) }
	draftEarly := func(s *story) { s.Threads[0].Comments[1].At = s.Threads[0].Comments[0].At }
	const hasChanged = "dev changed it since your review"
	for name, test := range map[string]struct {
		story *story
		want  string
	}{
		"nothing":              {theirs(), "no"},
		"a request":            {theirs().request("dev", "me"), "dev requested your review"},
		"of my team":           {theirs().request("dev", "a/core"), "dev requested a review from a/core"},
		"of another team":      {theirs().request("dev", "a/docs"), "no"},
		"of an unnamed team":   {theirs().request("dev", "a team"), "unknown"},
		"with my teams hidden": {theirs().request("dev", "a/core").with(hideTeams), "unknown"},
		"then my comment":      {theirs().request("dev", "me").comment("me", "Later."), "no"},
		"a dismissal":          {approved().dismiss("dev"), "dev dismissed your approval"},

		"a mention":           {approved().comment("dev", "@me merge?"), "dev mentioned you"},
		"in the description":  {theirs().with(func(s *story) { s.Body = "cc @me" }), "dev mentioned you"},
		"in a thread":         {theirs().inThread("ann", "@me look"), "ann mentioned you"},
		"that I answered":     {theirs().comment("dev", "@me hi").comment("me", "Hi."), "no"},
		"in the same second":  {theirs().comment("me", "Hi.").with(sameSecond).comment("dev", "@me"), "dev mentioned you"},
		"that is minimised":   {theirs().comment("dev", "@me buy").with(minimize), "no"},
		"once it is merged":   {theirs().comment("dev", "@me").with(func(s *story) { s.State = pr.Merged }), "no"},
		"an answer":           {theirs().inThread("me", "Why?").inThread("dev", "So."), "dev answered in your thread"},
		"in another's thread": {approved().inThread("ann", "Why?").inThread("dev", "So."), "no"},
		"drafted before I spoke": {
			theirs().inThread("me", "Why?").comment("me", "Well?").inThread("dev", "So.").with(draftEarly),
			"dev answered in your thread",
		},

		"a change":              {approved().change("dev"), hasChanged},
		"after a plain review":  {theirs().review("me", pr.Commented).change("dev"), hasChanged},
		"committed before that": {approved().change("dev").with(backdate), hasChanged},
		"by a force-push":       {approved().forcePush("dev").with(changed), hasChanged},
		"that a bot rebased":    {approved().change("dev").forcePush("ci-robot"), hasChanged},
		"that I commented on":   {approved().change("dev").comment("me", "Seen."), "no"},
		"with no review":        {theirs().comment("me", "Hi.").change("dev"), "no"},
		"a pure rebase":         {approved().forcePush("dev"), "no"},
		"a bot's force-push":    {approved().forcePush("ci-robot").with(changed), "no"},
		"a push not compared":   {approved().push("dev").with(unjudged), "unknown"},

		"mine":                   {mine(), "no"},
		"mine, with feedback":    {mine().comment("ann", "Rename it."), "ann commented"},
		"mine, objected to":      {mine().review("ann", pr.ChangesRequested), "ann requested changes"},
		"mine, red":              {mine().comment("me", "Go.").push("me").with(failCI), "CI fails"},
		"mine, red before I say": {mine().with(failCI).comment("me", "A flake."), "no"},
		"mine, conflicting":      {mine().with(conflict), "it conflicts with main"},
		"mine, ready":            {mine().review("ann", pr.Approved), "it is ready to merge"},
		"mine, ready for another branch": {
			mine().review("ann", pr.Approved).with(func(s *story) { s.DefaultBranch = "trunk" }),
			"it is ready to merge into main",
		},
		"mine, CI unread": {mine().with(func(s *story) { s.CI.State = ci.Unknown }), "unknown"},
		"another's, red":  {approved().with(failCI).with(conflict), "no"},

		"done":                  {theirs().comment("dev", "@me").done(), "done: dev mentioned you"},
		"done, then small talk": {theirs().comment("dev", "@me").done().comment("ann", "+1"), "done: dev mentioned you"},
		"done, then a mention":  {theirs().comment("dev", "@me").done().comment("dev", "@me"), "dev mentioned you"},
		"done, then a change":   {approved().change("dev").done().change("dev"), hasChanged},
		"done, then red":        {mine().comment("ann", "Hm.").done().with(failCI), "CI fails"},
	} {
		if got := test.story.outcome(); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

// act has someone do one thing of any kind.
func (s *story) act(random *rand.Rand, by string) {
	text := []string{"@me look", "Fine."}[random.IntN(2)]
	verdict := []pr.Verdict{pr.Approved, pr.ChangesRequested, pr.Commented}[random.IntN(3)]
	reviewer := []string{"me", "a/core", "a/docs"}[random.IntN(3)]
	acts := []func(){
		func() { s.comment(by, text) },
		func() { s.inThread(by, text) },
		func() { s.review(by, verdict) },
		func() { s.request(by, reviewer) },
		func() { s.dismiss(by) },
		func() { s.change(by) },
		func() { s.forcePush(by) },
	}
	acts[random.IntN(len(acts))]()
}

func randomStory(random *rand.Rand) *story {
	everyone := []string{"me", "dev", "ann", "helper[bot]", "ci-robot"}
	s := opened(everyone[random.IntN(2)])
	s.freshness = pr.Changed
	s.Merge = pr.MergeBlocked // being ready is a state, and nobody's action
	for range random.IntN(12) {
		s.act(random, everyone[random.IntN(len(everyone))])
	}
	return s
}

const seeds = 2000

func TestMyOwnActionsAndBotsNeverMakeItMyTurn(t *testing.T) {
	wanted := 0
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := randomStory(random)
		if s.attention().State == pr.Wanted {
			wanted++
			s.done()
		}
		for range 6 {
			s.act(random, []string{"me", "helper[bot]", "ci-robot"}[random.IntN(3)])
			if a := s.attention(); a.State == pr.Wanted {
				t.Fatalf("seed %d: %s, after %+v", seed, a.Reason, s.Events[len(s.Events)-1])
			}
		}
	}
	if wanted < seeds/4 {
		t.Errorf("only %d stories came to my turn", wanted)
	}
}

func TestAPersonsMentionAlwaysMakesItMyTurn(t *testing.T) {
	for seed := range uint64(seeds) {
		s := randomStory(rand.New(rand.NewPCG(seed, 0))).done().comment("ann", "@me")
		if got := s.outcome(); got != "ann mentioned you" {
			t.Fatalf("seed %d: %s", seed, got)
		}
	}
}

func TestLackingAFactNeverGivesTheOppositeAnswer(t *testing.T) {
	lacks := map[string]func(*pr.Pull, *Viewer){
		"the conversation": func(p *pr.Pull, _ *Viewer) { p.Talk = pr.Talk{} },
		"a part of it": func(p *pr.Pull, _ *Viewer) {
			p.Talk.Calls = nil
			p.Talk.Partial = true
		},
		"its latest": func(p *pr.Pull, _ *Viewer) {
			p.Talk.Calls = nil
			p.Talk.AsOf = p.Created
		},
		"the signals": func(p *pr.Pull, _ *Viewer) { *p = pr.Pull{Brief: p.Brief, Talk: p.Talk} },
		"my teams":    func(_ *pr.Pull, v *Viewer) { v.Person = owners.Person{Login: "me"} },
		"the diffs": func(p *pr.Pull, _ *Viewer) {
			for i, review := range p.Reviews {
				p.Reviews[i] = review.WithHead(p.Head)
			}
		},
	}
	for seed := range uint64(seeds) {
		s := randomStory(rand.New(rand.NewPCG(seed, 0)))
		truth := s.attention().State
		for name, lack := range lacks {
			row, viewer := s.row(), s.viewer
			lack(row, &viewer)
			if got := viewer.Attention(row).State; got != truth && got != pr.AttentionUnknown {
				t.Fatalf("seed %d, without %s: the state is %d, and truly %d", seed, name, got, truth)
			}
		}
	}
}

func BenchmarkAttention(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		random := rand.New(rand.NewPCG(1, 0))
		rows := make([]*pr.Pull, count)
		for i := range rows {
			rows[i] = randomStory(random).row()
		}
		viewer := opened("dev").viewer
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				for _, row := range rows {
					viewer.Attention(row)
				}
			}
		})
	}
}
