package actions

import (
	"context"
	"fmt"

	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// toggleDone puts aside those that wait for the user. If none does, it takes back those that are done.
func (a *Actions) toggleDone(targets []ui.Target) {
	undoKey := a.Host.Key(keys.MarkDone)
	a.Host.Save(func(context.Context) func() {
		said, err := a.saveDone(targets, undoKey)
		return func() {
			if err != nil {
				a.Host.Fail(err)
				return
			}
			a.Host.Flash(said)
		}
	})
}

func (a *Actions) saveDone(targets []ui.Target, undoKey string) (said string, err error) {
	viewer := a.Pulls.Viewer()
	byState := map[pr.AttentionState][]*pr.Pull{}
	for _, target := range targets {
		state := viewer.Attention(target.Pull).State
		byState[state] = append(byState[state], target.Pull)
	}
	markAll := func(pulls []*pr.Pull, markOf func(*pr.Pull) turn.Mark) error {
		for _, p := range pulls {
			if err := a.Marks.MarkDone(p.Brief, markOf(p)); err != nil {
				return err
			}
		}
		return nil
	}
	switch wanted, done := byState[pr.Wanted], byState[pr.Done]; {
	case len(wanted) > 0:
		said = fmt.Sprintf("✓ Done with %s. %s takes it back.", nameOrCount(wanted), undoKey)
		return said, markAll(wanted, viewer.MarkOf)
	case len(done) > 0:
		noMark := func(*pr.Pull) turn.Mark { return turn.Mark{} }
		return "It is your turn again on " + nameOrCount(done) + ".", markAll(done, noMark)
	case len(byState[pr.AttentionUnknown]) > 0:
		return "Whose turn it is on " + nameOrCount(byState[pr.AttentionUnknown]) + " is not known yet.", nil
	}
	return "It is not your turn on " + nameOrCount(byState[pr.NotWanted]) + ".", nil
}

func nameOrCount(pulls []*pr.Pull) string {
	if len(pulls) == 1 {
		return pulls[0].Ref.String()
	}
	return pr.Plural(len(pulls), "pull request")
}
