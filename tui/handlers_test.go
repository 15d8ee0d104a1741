package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"revq/internal/rules/settings"
	"revq/tui/internal/keys"
)

func TestAKeyWithNoHandlerSaysSo(t *testing.T) {
	d, _ := openTune(t)
	d.types(" ").shows(t, `space \(select\) does nothing here`)
}

func TestAMoveWithNoHandlerLeavesAnError(t *testing.T) {
	d, _ := openTune(t)
	d.types("Jl").shows(t, "not opened from a list")
}

func TestTheFooterThePaletteAndTheHelpAgreeOnWhatIsOff(t *testing.T) {
	d, _ := openTune(t)
	d.Update(tea.WindowSizeMsg{Width: 250, Height: 45})
	if footer := d.drawFooter().String(); strings.Contains(footer, "next PR") || !strings.Contains(footer, "merge") {
		t.Errorf("the footer is %q", footer)
	}
	d.types(":next-pr").shows(t, `next-pr +off +this pull request was not opened from a list`)
	d.types("\x1b?").shows(t, `J +next pull request \(off: this pull request`)
}

func TestACommandCommitsAndIsKnownByItsPlace(t *testing.T) {
	commands := []settings.Command{{Name: "test", Key: "T"}, {Name: "test", Key: "Q"}}
	table, err := keyMap(settings.Settings{Commands: commands})
	if err != nil {
		t.Fatal(err)
	}
	second := table.Of(keys.Command(1))
	if second.Key() != "Q" || second.Effect != keys.Commits || second.Name() != "command-2 test" {
		t.Errorf("the second command is %+v", second)
	}
}
