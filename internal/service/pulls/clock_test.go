package pulls_test

import (
	"testing"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/store"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestAClockThatIsSetBackLeavesNoRowGreen(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Pass("CI", "test")
	green := s.Detail()
	green.ReadAt = time.Now().Add(3 * time.Hour)
	store.Table[*pr.Detail]{Name: "detail"}.Put(s.Store, s.Ref.Key(), green)
	s.Store.UpdateRows([]pr.Ref{s.Ref}, func(int, *pr.Pull) *pr.Pull { return &green.Pull })

	s.Pull.Run(fakehub.Job{Workflow: "CI", Name: "test", State: "FAILURE"})
	s.Detail()
	stored := s.Pulls.Snapshot(s.Ref).Detail
	if row := s.Pulls.Row(s.Ref); row.CI.State != ci.Failing || stored.CI.State != ci.Failing {
		t.Errorf("the row is %s, and the details are %s", row.CI.State, stored.CI.State)
	}
}
