package landing_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func showNothing(landing.Plan) {}

// stackScene has #2 on top of the scene's own pull request.
type stackScene struct {
	*Scene
	t   *testing.T
	top *fakehub.Pull
}

func newBranchStack(t *testing.T) stackScene {
	t.Parallel() // a merge in the background is polled after a second
	s := NewScene(t, "acme/lib")
	top := s.Repo.Open(fakehub.Pull{Number: 2, Author: "dev", Base: "topic"}, fakehub.Files{"b.py": "b\n"})
	return stackScene{Scene: s, t: t, top: top}
}

func newGitHubStack(t *testing.T) stackScene {
	s := newBranchStack(t)
	s.Repo.Stack(s.Pull, s.top)
	return s
}

func (s stackScene) mergeTop(options landing.MergeOptions) (landing.Plan, error) {
	ref := pr.Ref{Repo: s.Ref.Repo, Number: s.top.Number}
	plan, _, err := s.Landing.MergeUnattended(s.t.Context(), ref, "", false, options, showNothing)
	return plan, err
}

var wholeStack = landing.MergeOptions{Stack: true}

func TestALayerOfBranchesSaysWhatItWouldMergeInto(t *testing.T) {
	s := newBranchStack(t)
	const want = "it would merge into topic, whose own pull request #1 is still open"
	if got := s.Read(s.Ref.Repo, 2).Next("me").String(); got != want {
		t.Errorf("the next step is %q", got)
	}
	plan, err := s.mergeTop(wholeStack)
	Must(t, err)
	s.Wrote("merge")
	if !strings.Contains(strings.Join(plan.Warnings, "\n"), want) {
		t.Errorf("the warnings are %q", plan.Warnings)
	}
}

func TestGitHubsStackLandsWithOneRequest(t *testing.T) {
	s := newGitHubStack(t)
	plan, err := s.mergeTop(wholeStack)
	Must(t, err)
	s.Wrote("merge-async")
	if s.Detail().State != pr.Merged || !strings.HasPrefix(plan.Warnings[0], "GitHub pins only #2") {
		t.Errorf("#1 is %s, and the warnings are %q", s.Detail().State, plan.Warnings)
	}
}

func TestTheLowestOpenLayerNeedsNoFlag(t *testing.T) {
	s := newGitHubStack(t)
	s.Pull.MarkMerged("other")
	_, err := s.mergeTop(landing.MergeOptions{})
	Must(t, err)
	s.Wrote("merge-async")
}

func TestAStackJoinsItsTargetsQueue(t *testing.T) {
	s := newGitHubStack(t)
	s.Repo.Queue = true
	_, err := s.mergeTop(wholeStack)
	Must(t, err)
	if !s.Detail().Queued {
		t.Error("#1 is not queued")
	}
}

func TestEveryLayerPassesTheGuards(t *testing.T) {
	for want, spoil := range map[string]func(stackScene){
		"acme/lib#1 is a draft":             func(s stackScene) { s.Pull.Draft = true },
		"acme/lib#1 conflicts":              func(s stackScene) { s.Pull.Conflict = true },
		"acme/lib#1 would be merged too":    func(s stackScene) { s.PushHidden() },
		"the scan for hidden Unicode is no": func(s stackScene) { s.PushUnscannable() },
		"the head of acme/lib#1 moved": func(s stackScene) {
			s.See()
			s.Push()
		},
		"acme/lib#1 is blocked": func(s stackScene) {
			s.Repo.NeedsApproval = true
			s.top.Review("other", "APPROVED", "")
		},
	} {
		t.Run(want, func(t *testing.T) {
			s := newGitHubStack(t)
			spoil(s)
			_, err := s.mergeTop(wholeStack)
			s.Refused(err, want)
		})
	}
}

func TestTheLayersBelowLandOnlyIfAskedFor(t *testing.T) {
	s := newGitHubStack(t)
	_, err := s.mergeTop(landing.MergeOptions{})
	s.Refused(err, "also merges #1; pass --stack")
}

func TestALowerLayerIsHeldToWhatWasShown(t *testing.T) {
	for want, change := range map[string]func(stackScene){
		"the head of acme/lib#1 moved": func(s stackScene) { s.Push() },
		"hidden Unicode at the title":  func(s stackScene) { s.Pull.Title = "a\u202eb" },
		"the stack under acme/lib#2":   func(s stackScene) { s.Pull.MarkMerged("other") },
	} {
		t.Run(want, func(t *testing.T) {
			s := newGitHubStack(t)
			plan, err := s.Landing.Merge(t.Context(), s.Read(s.Ref.Repo, 2), wholeStack)
			Must(t, err)
			change(s)
			_, err = s.Landing.Run(t.Context(), plan)
			s.Refused(err, want)
		})
	}
}

func TestAStackThatFailsInTheBackgroundSaysWhy(t *testing.T) {
	s := newGitHubStack(t)
	s.Network.Break(OnWrites(func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		s.Hub.Do(func() { s.top.Push("More", fakehub.Files{"c.py": "c\n"}) })
		return forward()
	}))
	_, err := s.mergeTop(wholeStack)
	Says(t, err, "GitHub merged no layer of the stack: Head branch was modified")
}

func TestAStackIsNotSentAgainIfItsPollFails(t *testing.T) {
	s := newGitHubStack(t)
	s.Network.Break(On("merge-async/", 99, Answer(http.StatusNotFound, "{}")))
	_, err := s.mergeTop(wholeStack)
	Must(t, err) // the pull request itself shows that it was merged
	s.Wrote("merge-async")
}

func TestTheLayersBelowAreStoredAsMerged(t *testing.T) {
	s := newGitHubStack(t)
	_, err := s.mergeTop(wholeStack)
	Must(t, err)
	if state := s.Pulls.Row(s.Ref).State; state != pr.Merged {
		t.Errorf("the row of #1 is %s", state)
	}
}

func TestALowerLayersOutdatedApprovalIsTold(t *testing.T) {
	s := newGitHubStack(t)
	s.Pull.Review("other", "APPROVED", "")
	s.Push()
	plan, err := s.Landing.Merge(t.Context(), s.Read(s.Ref.Repo, 2), wholeStack)
	Must(t, err)
	if !slices.Contains(plan.Warnings, "#1: the approval by other is of an earlier version") {
		t.Errorf("the warnings are %q", plan.Warnings)
	}
}
