package landing_test

import (
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestABaseThatCannotBeTakenIsRefused(t *testing.T) {
	holdsAll := func(s *Scene) { s.Repo.Open(fakehub.Pull{Number: 2, Base: "topic", Branch: "later"}, nil) }
	for _, c := range []struct {
		arrange    func(*Scene)
		base, want string
	}{
		{closeIt, "stable", "its base cannot change"},
		{asAReader, "stable", "needs write access"},
		{asItIs, "", "name the branch"},
		{asItIs, "main", "is main already"},
		{asItIs, "topic", "own branch"},
		{asItIs, "missing", "has no branch missing"},
		{holdsAll, "later", "nothing to merge"},
	} {
		s := NewScene(t, "a/b")
		s.Repo.Branch("stable", nil)
		c.arrange(s)
		_, err := s.Landing.ChangeBase(t.Context(), s.Detail(), c.base)
		s.Refused(err, c.want)
	}
}

func TestWhatMayLetAutoMergeGoNeedsForce(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Repo.Branch("stable", nil)
	s.Pull.Review("ana", "CHANGES_REQUESTED", "No")
	for _, isOn := range []bool{false, true} {
		s.Pull.AutoMerge = isOn
		d := s.Detail()
		newBase, err := s.Landing.ChangeBase(t.Context(), d, "stable")
		Must(t, err)
		dismissal, err := s.Landing.Dismiss(t.Context(), d, d.Reviews[0], "Settled")
		Must(t, err)
		if newBase.NeedsForce != isOn || dismissal.NeedsForce != isOn {
			t.Errorf("with auto-merge %v, force is %v and %v", isOn, newBase.NeedsForce, dismissal.NeedsForce)
		}
	}
}

func TestADismissalHasItsGuards(t *testing.T) {
	for want, change := range map[string]func(*Scene){
		"its reviews stay":   closeIt,
		"needs write access": asAReader,
		"or replaced":        func(s *Scene) { s.Pull.Review("ana", "APPROVED", "") },
	} {
		s := NewScene(t, "a/b")
		s.Pull.Review("ana", "CHANGES_REQUESTED", "No")
		shown := s.Detail().Reviews[0]
		change(s)
		_, err := s.Landing.Dismiss(t.Context(), s.Detail(), shown, "Settled")
		s.Refused(err, want)
	}
}

func TestADismissalNeedsAVerdictAndAMessage(t *testing.T) {
	s := NewScene(t, "a/b")
	d := s.Detail()
	s.Refused(landing.MayDismiss(&pr.Pull{Brief: d.Brief}), "have not been read")
	s.Refused(landing.MayDismiss(&d.Pull), "has no approval")

	s.Pull.Review("ana", "APPROVED", "")
	d = s.Detail()
	plan, err := s.Landing.Dismiss(t.Context(), d, d.Reviews[0], " ")
	Must(t, err)
	_, err = s.Landing.Run(t.Context(), plan)
	s.Refused(err, "needs a message")
}

func TestClosingWithAMessageHasItsGuards(t *testing.T) {
	for want, arrange := range map[string]func(*Scene){"is closed": closeIt, "access": asAReader} {
		s := NewScene(t, "a/b")
		arrange(s)
		_, err := s.Landing.CloseWith(t.Context(), s.Detail(), "Thanks")
		s.Refused(err, want)
	}
}

func TestAClosingMessageIsNotPostedTwice(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Comment("me", "Thanks")
	plan, err := s.Landing.CloseWith(t.Context(), s.Detail(), "Thanks")
	Must(t, err)
	if len(plan.Steps) != 1 || plan.Steps[0].What != "close it without merging" {
		t.Errorf("the steps are %+v", plan.Steps)
	}
}

func TestAnApprovalIsNotSupposedToLiftOtherBlocks(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Repo.NeedsApproval = true
	s.Repo.Required = []string{"test"}
	s.Pull.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"})
	_, err := s.Landing.MergeOnceApproved(t.Context(), s.Detail())
	s.Refused(err, "is blocked")
}

func TestAnApprovalThatHasMergedItLeavesNothingToDo(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Repo.NeedsApproval = true
	plan, err := s.Landing.MergeOnceApproved(t.Context(), s.Detail())
	Must(t, err)
	s.Pull.MarkMerged("me")
	Must(t, s.Landing.RunOnceApproved(t.Context(), plan))
	s.Wrote()
}

func TestAMergeThatWasShownAsScannedStopsIfItNoLongerCanBe(t *testing.T) {
	s := NewScene(t, "a/b")
	s.PushUnscannable()
	plan, err := s.Landing.Merge(t.Context(), s.Detail(), landing.MergeOptions{})
	Must(t, err)
	plan.Scan = &pr.Scan{Status: pr.Complete}
	_, err = s.Landing.Run(t.Context(), plan)
	s.Refused(err, "could not be scanned for hidden Unicode again")
}
