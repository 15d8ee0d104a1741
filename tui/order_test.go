package tui

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"revq/internal/rules/query"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func addErrand(repo *fakehub.Repo, number int) {
	title := fmt.Sprint("Errand ", number)
	errand := fakehub.Pull{Number: number, Title: title, Author: "amy", Requested: []string{"you"}}
	repo.Open(errand, fakehub.Files{"a.py": fmt.Sprintln(number)})
}

func driveQuery(t *testing.T, rig *testrig.Rig, search string) driver {
	d := driver{modelOn(t, rig, nil), make(chan tea.Msg, 1<<16)}
	d.Settings.Queries = []query.Query{rig.Query(search, "fleet/b")}
	d.start(func(msg tea.Msg) { d.messages <- msg })
	d.Init()
	t.Cleanup(func() { d.stop(io.Discard) })
	return d
}

// openErrands shows an inbox of pull requests 1 to 5, in that order.
func openErrands(t *testing.T, search string) (driver, *testrig.Rig, *fakehub.Repo) {
	hub := fakehub.New("you")
	repo := hub.Repo("fleet/b", nil)
	for number := 1; number <= 5; number++ {
		hub.Ago(time.Duration(number) * time.Hour)
		addErrand(repo, number)
	}
	hub.Ago(time.Minute)
	rig := testrig.New(t, hub)
	return driveQuery(t, rig, search).lists(t, "12345").shows(t, "synced"), rig, repo
}

var errandRow = regexp.MustCompile(`(?m)^.{3}b#(\d) `)

func (d driver) lists(t *testing.T, want string) driver {
	t.Helper()
	return d.awaits(t, "the rows "+want, func() bool {
		got := ""
		for _, row := range errandRow.FindAllStringSubmatch(ansi.Strip(d.frame), -1) {
			got += row[1]
		}
		return got == want
	})
}

func TestABurstStillMoves(t *testing.T) {
	d, _, _ := openErrands(t, "")
	d.pastes("jj").Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("jjk")})
	d.shows(t, " 4/5 ")
}

func TestTheInboxKeepsItsOrderUntilItIsSortedAfresh(t *testing.T) {
	for _, sortAfresh := range []string{"r", "g", "\t", "=\r"} {
		d, rig, repo := openErrands(t, "")
		d.types("jj")
		rig.Hub.Do(func() { addErrand(repo, 6) })
		d.refresher.Refresh()
		d.lists(t, "612345").shows(t, "fleet/b#3  Errand")
		rig.Hub.Do(func() { rig.Hub.Ago(0) })
		d.types("a").shows(t, "y send").types("y").shows(t, `b#3 .*✓ approved`).lists(t, "612345")
		d.types("j").shows(t, "fleet/b#4  Errand")
		d.types(sortAfresh).lists(t, "361245")
	}
}

func TestOthersDoNotMoveRowsWhileTheUserWorks(t *testing.T) {
	d, rig, _ := openErrands(t, "")
	d.types("j")
	other := rig.Read("fleet/b", 4)
	testrig.Must(t, rig.GitHub.SetDraft(t.Context(), other.ID, true))
	d.refresher.Refresh()
	d.shows(t, "draft Errand 4").lists(t, "12345")
}

func TestAStepAfterARowHasLeftLeadsToTheNext(t *testing.T) {
	d, _, _ := openErrands(t, "review-requested:@me")
	d.types("ja").shows(t, "y send").types("y").shows(t, "You approved")
	d.refresher.Refresh()
	d.shows(t, "b#2 has left").types("j").lists(t, "1345").shows(t, "fleet/b#3  Errand")

	d.types("\ra").shows(t, "y send").types("y").shows(t, "You approved fleet/b#3")
	d.refresher.Refresh()
	d.awaits(t, "the row to leave", func() bool {
		d.list.Layout(160, 40)
		notice := d.list.Draw(160, 40)[1]
		return strings.Contains(notice.String(), "has left")
	})
	d.types("J").shows(t, "fleet/b#4  Errand").types("q").lists(t, "145")
}

func TestAFirstListingEndsInTrueOrder(t *testing.T) {
	d, rig, _ := openErrands(t, "")
	d.stop(io.Discard)
	last := d.types("G").list.Targets()[0].Pull
	testrig.Must(t, rig.GitHub.SetDraft(t.Context(), last.ID, true))

	again := rig.Again()
	release := stall(t, again, "Search")
	d = driveQuery(t, again, "").lists(t, "12345").types("jj")
	d.refresher.Refresh()
	release()
	d.shows(t, "draft Errand 5").lists(t, "51234").shows(t, "fleet/b#3  Errand")
}

func TestARowApprovedDuringTheFirstListingStays(t *testing.T) {
	d, rig, _ := openErrands(t, "")
	d.stop(io.Discard)
	again := rig.Again()
	stall(t, again, "Search")
	d = driveQuery(t, again, "").lists(t, "12345")
	d.types("jja").shows(t, "y send").types("y").shows(t, `b#3 .*✓ approved`).lists(t, "12345")
}
