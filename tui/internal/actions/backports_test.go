package actions_test

import (
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/actions"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
	"revq/tui/internal/uitest"
)

func TestOnlyAProvedBackportIsApprovedAhead(t *testing.T) {
	for _, test := range []struct {
		slipped, says string
		writes        int
	}{
		{says: "same change as #1, which you approved", writes: 1},
		{slipped: "more()\n", says: "differs from #1, which you approved: a.py"},
	} {
		hub := fakehub.New("me")
		repo := hub.Repo("a/b", nil)
		repo.Open(fakehub.Pull{Number: 1}, fakehub.Files{"a.py": "fix()\n"}).Review("me", "APPROVED", "").MarkMerged("me")
		backport := fakehub.Pull{Number: 2, Title: "Backport #1", Author: "dev", Base: "v1"}
		repo.Open(backport, fakehub.Files{"a.py": "fix()\n" + test.slipped})
		rig := New(t, hub)
		d := rig.Read("a/b", 2)
		Must(t, rig.Marks.MarkSeen(d.Brief))
		host := uitest.New(t)
		a := actions.Actions{
			Host: host, Pulls: rig.Pulls, Marks: rig.Marks, Related: rig.Related,
			Reviews: rig.Reviews, Landing: rig.Landing, Outbox: rig.Outbox,
		}
		ask := func(action keys.Action) {
			a.Handlers([]ui.Target{{Pull: &d.Pull, Detail: d}}).Dispatch(host, keys.Press{Action: action})
		}
		for _, action := range []keys.Action{keys.Merge, keys.Approve} {
			ask(action)
			host.Settle()
			host.Shows(test.says)
			host.Press(keys.Cancel)
		}

		ask(keys.Approve)
		host.PressAhead(keys.Yes)
		host.Settle()
		if got := len(hub.Writes()); got != test.writes {
			t.Errorf("where it says %q, a yes that was typed ahead made %d writes", test.says, got)
		}
	}
}
