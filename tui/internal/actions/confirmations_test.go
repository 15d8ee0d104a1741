package actions_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/actions"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

func TestWhatCanRunIsReadBeforeAnApproval(t *testing.T) {
	u := newUser(t)
	u.Pull.Push("Install", fakehub.Files{"setup.py": "run()\n"}).Pass("CI", "test")
	u.act(keys.Approve, u.row())
	u.PressAhead(keys.ForceYes)
	u.Shows("something to read first")
	u.Wrote()
}

func TestABackportThatCouldNotBeComparedIsReadBeforeAnApproval(t *testing.T) {
	u := newUser(t)
	backport := fakehub.Pull{Number: 2, Title: "Backport #1", Author: "dev", Base: "v1"}
	u.Repo.Open(backport, fakehub.Files{"a.py": "1\n"}).Pass("CI", "test")
	row := ui.Target{Pull: &u.Read("a/b", 2).Pull}
	u.Network.Break(On("Items", 1, Answer(http.StatusForbidden, `{"message": "no"}`)))
	u.act(keys.Approve, row)
	u.PressAhead(keys.ForceYes)
	u.Shows("what it backports could not be read")
	u.Wrote()
}

// stack puts layers on the scene's pull request, in a stack of GitHub's own, and gives the top one.
func (u user) stack(height int) ui.Target {
	layers := []*fakehub.Pull{u.Pull}
	for number := 2; number <= height; number++ {
		layer := fakehub.Pull{Number: number, Author: "dev", Base: layers[len(layers)-1].Branch}
		layers = append(layers, u.Repo.Open(layer, fakehub.Files{fmt.Sprint(number, ".py"): "1\n"}))
	}
	u.Repo.Stack(layers...)
	return ui.Target{Pull: &u.Read("a/b", height).Pull}
}

func TestAStacksConfirmationTellsOfEachLayer(t *testing.T) {
	u := newUser(t)
	u.See()
	pushHidden(u)
	u.act(keys.Merge, u.stack(2))
	u.Shows("U+202E")
	u.Shows("since you opened it")
}

func TestAStackTallerThanTheScreenMustBeReadToItsEnd(t *testing.T) {
	u := newUser(t)
	u.act(keys.Merge, u.stack(30))
	u.Press(keys.ForceYes)
	u.Shows("more to read below")
	u.Wrote()
}

func TestABatchTallerThanTheScreenMustBeReadToItsEnd(t *testing.T) {
	u := newUser(t)
	u.bump(2)
	u.open(2)
	targets := append(u.selected(2), slices.Repeat(u.selected(1), 60)...)
	u.act(keys.Approve, targets...)
	u.Press(keys.ForceYes)
	u.Shows("more to read below")
	u.Wrote()
}

func TestOnlyBumpsAreMergedTogether(t *testing.T) {
	u := newUser(t)
	u.Repo.Open(fakehub.Pull{Number: 2, Author: "dev"}, fakehub.Files{"b.py": "1\n"})
	u.act(keys.Merge, u.selected(1, 2)...)
	u.Shows("only a bot's dependency bumps are merged together")
}

func TestWhatItCanRunIsListedForOnePullRequest(t *testing.T) {
	u := newUser(t)
	u.act(keys.ShowRisks, u.selected(1, 1)...)
	u.Shows("this is for one pull request")
}

func TestAGapInWhatItCanRunLeadsNowhere(t *testing.T) {
	u := newUser(t)
	row := u.row()
	row.Pull.Head = diff.OID(strings.Repeat("f", 40))
	u.Network.Break(Answer(http.StatusForbidden, `{"message": "no"}`))
	a := actions.Actions{Host: u.Host, Landing: u.Landing, Analysis: u.Analysis}
	a.ShowLine = func(_ *pr.Pull, path string, _ pr.Side, _ int) { t.Errorf("it went to %q", path) }
	a.Handlers([]ui.Target{row}).Dispatch(u.Host, keys.Press{Action: keys.ShowRisks})
	u.Shows("there may be more")
	u.Press(keys.Accept)
}

func TestASelectedRowWithNoVerdictHasNoneToDismiss(t *testing.T) {
	u := newUser(t)
	u.act(keys.DismissReview, u.selected(1)...)
	u.Shows("has no approval or request for changes")
}

func TestADismissalsMessageIsNoLongerThanGitHubTakes(t *testing.T) {
	u := newUser(t)
	u.Pull.Review("ana", "APPROVED", "")
	d := u.Detail()
	draft := review.NewDraft(d.ID, pr.DismissDraft, d.Reviews[0].ID)
	draft.Body = strings.Repeat("x", review.LongestBody+1)
	Must(t, u.Reviews.Save(draft))
	u.act(keys.DismissReview, u.row())
	u.Press(keys.Yes)
	u.Shows("shorten it")
	u.Wrote()
}
