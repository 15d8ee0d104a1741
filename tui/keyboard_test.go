package tui

import (
	"context"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"revq/internal/support/demo"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

func keyFor(r rune) tea.KeyMsg {
	if r < ' ' {
		return tea.KeyMsg{Type: tea.KeyType(r)}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}
}

// types presses each key by itself.
func (d driver) types(text string) driver {
	for _, r := range text {
		d.Update(keyFor(r))
	}
	return d
}

// pastes delivers keys one by one with no pause, as Windows does.
func (d driver) pastes(text string) driver {
	for _, r := range text {
		d.model.Update(keyFor(r))
	}
	d.pause()
	return d
}

func (d driver) awaits(t *testing.T, what string, isSo func() bool) driver {
	t.Helper()
	deadline := time.After(15 * time.Second)
	for !isSo() {
		select {
		case msg := <-d.messages:
			d.Update(msg)
		case <-deadline:
			t.Fatalf("waited for %s; the screen:\n%s", what, ansi.Strip(d.frame))
		}
	}
	return d
}

func (d driver) shows(t *testing.T, pattern string) driver {
	t.Helper()
	matcher := regexp.MustCompile(pattern)
	return d.awaits(t, pattern, func() bool { return matcher.MatchString(ansi.Strip(d.frame)) })
}

// wroteNothing waits for any write that has been started.
func (d driver) wroteNothing(t *testing.T, rig *testrig.Rig) {
	t.Helper()
	d.writing.Wait()
	if writes := rig.Hub.Writes(); len(writes) > 0 {
		t.Fatalf("GitHub received %+v", writes)
	}
}

func (d driver) isIn(t *testing.T, scope keys.Scope) driver {
	t.Helper()
	if got := d.top().Scopes()[0]; got != scope {
		t.Fatalf("the keyboard is with %q, want %q:\n%s", got, scope, ansi.Strip(d.frame))
	}
	return d
}

// openTune opens a pull request that is ready to merge, and has a thread.
func openTune(t *testing.T) (driver, *testrig.Rig) {
	hub := fakehub.New("you")
	tune := fakehub.Pull{Number: 1, Title: "Tune", Author: "amy", Message: "Faster\r\n\r\nSigned-off-by: Amy"}
	p := hub.Repo("fleet/b", nil).Open(tune, fakehub.Files{"a.py": "x\n"})
	p.Review("bob", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "why x"})
	rig := testrig.New(t, hub)
	ref := rig.Read("fleet/b", 1).Ref
	return drive(t, rig, &ref).shows(t, "opened this"), rig
}

// stall holds the requests with this in their name until it is released.
func stall(t *testing.T, rig *testrig.Rig, name string) (release func()) {
	gate := make(chan struct{})
	wait := func(_ testrig.Request, forward func() (*http.Response, error)) (*http.Response, error) {
		<-gate
		return forward()
	}
	rig.Network.Break(testrig.On(name, 100, wait))
	release = sync.OnceFunc(func() { close(gate) })
	t.Cleanup(release)
	return release
}

func TestNoKeyOfABurstCommits(t *testing.T) {
	for name, story := range map[string]struct{ before, sees, key string }{
		"approve": {"a", "y send", "y"},
		"merge":   {"m", "Y send", "Y"},
		"post":    {"chello", "hello", "\x13"},
		"label":   {"Lnew", `Edit labels +\d`, "\r"},
		"viewed":  {"d", "why x", "v"},
		"resolve": {"d)", "X resolve", "X"},
	} {
		t.Run(name, func(t *testing.T) {
			d, rig := openTune(t)
			d.types(story.before).shows(t, story.sees)
			const idle = "\x1e" // ctrl+^ does nothing anywhere
			for _, burst := range []string{story.key + idle, idle + story.key, story.key + story.key} {
				d.pastes(burst).catchUp()
				d.wroteNothing(t, rig)
			}
			d.types(story.key).awaits(t, "the key by itself to write", func() bool { return len(rig.Hub.Writes()) > 0 })
		})
	}
}

func TestABurstChangesNothingInTheOutbox(t *testing.T) {
	d, rig := openTune(t)
	rig.Network.Break(testrig.Offline)
	d.types("clater\x13").shows(t, "1 unsent").types("O").shows(t, "│ later")
	d.pastes("De\r").wroteNothing(t, rig)
	d.catchUp()
	d.isIn(t, keys.Outbox)
	if unsent, err := rig.Outbox.List(); err != nil || len(unsent) != 1 {
		t.Errorf("the outbox holds %v, %v", unsent, err)
	}
}

func TestNoPasteWritesAnything(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 11))
	rig := testrig.New(t, demo.New())
	d := drive(t, rig, nil).shows(t, "PULL REQUEST")
	var letters []rune
	for _, binding := range d.keys {
		for _, key := range binding.Keys {
			if len(key) == 1 {
				letters = append(letters, rune(key[0]))
			}
		}
	}
	letters = append(letters, []rune("yyyYYY \r\r\r\t\x13\x13\x1b\x1b\x1b\x1b\x1b\x1b")...)
	for range 400 {
		burst := make([]rune, 2+r.IntN(4))
		for i := range burst {
			burst[i] = letters[r.IntN(len(letters))]
		}
		d.pastes(string(burst)).catchUp()
		if d.terminalIsLent {
			t.Fatalf("%q started a program", string(burst))
		}
	}
	d.wroteNothing(t, rig)
}

func TestABurstDoesNotQuit(t *testing.T) {
	d, _ := openTune(t)
	d.pastes("jq").shows(t, "q was not taken")
}

func TestABurstOpensNoLinks(t *testing.T) {
	d, _ := openTune(t)
	d.model.Update(keyFor('j'))
	d.browse("https://github.example/")
	if said := d.status.String(); said != "" {
		t.Errorf("revq said %q", said)
	}
}

func TestABurstIsTextWhereTextIsTaken(t *testing.T) {
	d, rig := openTune(t)
	d.pastes("/\rend\tof\r").isIn(t, keys.Prompt).shows(t, "Search:  end of")
	d.types("\x1b")
	d.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("chome")})
	d.pastes("\r\n\ta\nb\r\rc").types("\x13").shows(t, "Commented")
	if got := rig.Hub.Writes()[0].Body; got != "home\n\ta\nb\n\nc" {
		t.Errorf("%q was posted", got)
	}
}

func TestAltIsEscapeOrAltGrOrAWordKey(t *testing.T) {
	alt := func(r rune) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: true} }
	d, _ := openTune(t)
	d.keyboard.escapeReadsAsAlt = true
	d.types("/one two").Update(alt('b'))
	d.types("x").shows(t, "one xtwo").Update(alt('2'))
	d.isIn(t, keys.Files)

	d.keyboard.escapeReadsAsAlt = false
	d.types("/")
	for _, r := range "\x00@{ą€" {
		d.Update(alt(r))
	}
	d.shows(t, `Search: @\{ą€ `).types("\x1b").Update(alt('@'))
	d.shows(t, "Edit assignees")
}

func TestAPickerOpensAtOnceAndNeverLater(t *testing.T) {
	d, rig := openTune(t)
	release := stall(t, rig, "/labels")
	d.types("L").isIn(t, keys.Prompt).types("bug\t\r").isIn(t, keys.Prompt).shows(t, "> bug(?s).*Loading")
	d.wroteNothing(t, rig)
	release()
	d.shows(t, `Edit labels +\d`).types("\r").shows(t, "add the label bug")

	rig.Network.Break(testrig.On("/assignees", 1, testrig.Answer(http.StatusNotFound, `{"message":"Not Found"}`)))
	d.types("@amy").shows(t, "> amy(?s).*✗").types("\r").isIn(t, keys.Prompt)
}

func TestALateScreenOpensOnlyIfTheUserStillWaits(t *testing.T) {
	d, _ := openTune(t)
	d.types("z").shows(t, "All changes").types("\x1b")
	d.types("za").Update(finished(func() { dialog.Show(d.model, "Late", func(int) []ui.Line { return nil }) }))
	d.isIn(t, keys.Confirmation).shows(t, "y send").isIn(t, keys.Confirmation)

	rig := testrig.New(t, demo.New())
	drive(t, rig, nil).shows(t, "PULL REQUEST").types("z").shows(t, "All changes")
}

func TestTheResultsOfSeveralNeverCoverAnEditor(t *testing.T) {
	d, rig, _ := openErrands(t, "")
	d.types("  Lbug").shows(t, `Edit labels +\d`).types("\r").shows(t, "y send")
	rig.Network.Break(testrig.On("issues/2/labels", 1, testrig.Answer(http.StatusForbidden, `{"message":"No"}`)))
	d.types("y").shows(t, "Add labels(?s).*Sending").types("\x1b\x1bc").isIn(t, keys.Editor)
	d.shows(t, "Done for 1 of 2. fleet/b#2: ").isIn(t, keys.Editor)
	if slices.ContainsFunc(rig.Hub.Writes(), func(w fakehub.Write) bool { return w.Number != 1 }) {
		t.Errorf("GitHub received %+v", rig.Hub.Writes())
	}
}

func TestAConfirmationWaitsForWhatWasSavedBeforeIt(t *testing.T) {
	d, rig := openTune(t)
	d.types("d").shows(t, "why x")
	slowDisk := make(chan struct{})
	release := sync.OnceFunc(func() { close(slowDisk) })
	t.Cleanup(release)
	d.Save(func(context.Context) func() {
		<-slowDisk
		return nil
	})
	d.types("va")
	rig.Read("fleet/b", 1) // this gives a read that does not wait the time to end
	release()
	d.shows(t, "you have viewed every file")
}
