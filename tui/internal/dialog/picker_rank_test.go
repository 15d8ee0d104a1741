package dialog_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

func pickAmongMany(t *testing.T) (host *uitest.Host, chosen *string) {
	host = uitest.New(t)
	chosen = new(string)
	load := func(context.Context) (list dialog.List, err error) {
		for n := range 5000 {
			list.Items = append(list.Items, dialog.Item{Text: fmt.Sprintf("file_%d.py", n)})
		}
		return list, nil
	}
	dialog.LoadAndPick(host, "Files", load, func(_ int, item dialog.Item) { *chosen = item.Text })
	return host, chosen
}

func TestALongListIsRankedAfterTheKey(t *testing.T) {
	host, _ := pickAmongMany(t)
	host.Type("4321")
	if !strings.Contains(host.Text(), "5000 of 5000") {
		t.Errorf("the key waited for the ranking:\n%s", host.Text())
	}
	host.IsOn("file_4321.py")
}

func TestAChoiceThatOutrunsTheRankingIsOfWhatWasTyped(t *testing.T) {
	host, chosen := pickAmongMany(t)
	host.Type("4321")
	host.PressAhead(keys.Accept)
	if *chosen != "file_4321.py" {
		t.Errorf("chose %q", *chosen)
	}
}
