package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

// onFirstLine opens a pull request that adds one file, with the cursor on its first line.
func onFirstLine(t *testing.T, path, content string) (driver, *strings.Builder) {
	hub := fakehub.New("you")
	hub.Repo("a/b", nil).Open(fakehub.Pull{Number: 1}, fakehub.Files{path: content})
	rig := testrig.New(t, hub)
	d := drive(t, rig, &rig.Read("a/b", 1).Ref)
	terminal := &strings.Builder{}
	d.painter.terminal = terminal
	d.press('d')
	d.until("@@")
	d.press('j')
	d.press('j')
	return d, terminal
}

func TestCodeIsCopiedExactlyAndItsHiddenCharactersAreToldOf(t *testing.T) {
	d, terminal := onFirstLine(t, "a.py", "\tone\u202e\ntwo\n")
	for _, key := range "VjY" {
		d.press(key)
	}
	if !strings.Contains(terminal.String(), ansi.SetSystemClipboard("\tone\u202e\ntwo")) {
		t.Error("the lines were not copied")
	}
	if status := d.status.String(); !strings.Contains(status, "2 lines of a.py, with hidden characters") {
		t.Errorf("the status is %q", status)
	}
}

func TestAPathIsCopiedWithNoLineBreak(t *testing.T) {
	d, _ := onFirstLine(t, "a.py", "one\n")
	var terminal strings.Builder
	d.painter.terminal = &terminal
	locator, _ := d.locator()
	location, err := locator.Location()
	testrig.Must(t, err)
	location.Path = "a\nb"
	testrig.Must(t, d.copyPath(location))
	if terminal.Len() == 0 || terminal.String() == ansi.SetSystemClipboard("a\nb") {
		t.Errorf("%q was sent", &terminal)
	}
}

func TestMoreThanATerminalTakesIsNotCopied(t *testing.T) {
	d, _ := onFirstLine(t, "a.txt", strings.Repeat("x", 600<<10)+"\n")
	d.press('Y')
	if status := d.status.String(); !strings.Contains(status, "nothing was copied") {
		t.Errorf("the status is %q", status)
	}
}

func TestTheEditorDoesNotOpenUnderTheKeysOfAUserWhoHasMovedOn(t *testing.T) {
	d, _ := onFirstLine(t, "a.py", "one\ntwo\n")
	d.Update(tea.KeyMsg{Type: tea.KeyCtrlO})
	d.press('j')
	for !d.terminalIsLent && !strings.Contains(d.status.String(), "is ready") {
		d.Update(<-d.messages)
	}
	if d.terminalIsLent {
		t.Fatal("the editor was opened")
	}
	d.Update(tea.KeyMsg{Type: tea.KeyCtrlO})
	for !d.terminalIsLent {
		d.Update(<-d.messages)
	}
}
