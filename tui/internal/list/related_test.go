package list_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"revq/internal/rules/query"
	"revq/internal/rules/related"
	"revq/internal/service/inbox"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
	"revq/tui/internal/list"
	"revq/tui/internal/uitest"
)

func TestRowsSayWhatTheyAreToEachOther(t *testing.T) {
	hub := fakehub.New("me")
	hub.Ago(time.Hour)
	repo := hub.Repo("a/b", fakehub.Files{"a.py": "value = load(path)\n"})
	fix := fakehub.Files{"a.py": "value = read(path)\n"}
	repo.Open(fakehub.Pull{Number: 1, Title: "Lower", Branch: "lower"}, fakehub.Files{"b": "b\n"})
	repo.Open(fakehub.Pull{Number: 2, Title: "Fix", Author: "amy"}, fix)
	repo.Open(fakehub.Pull{Number: 3, Title: "Mend", Author: "bob"}, fix)
	repo.Open(fakehub.Pull{Number: 4, Title: "Port", Body: "Of #2", Base: "v1"}, fix)
	repo.Open(fakehub.Pull{Number: 5, Title: "Upper", Base: "lower"}, fakehub.Files{"c": "c\n"})
	rig := New(t, hub)
	q := rig.Query("", "a/b")
	rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals)
	for number := 1; number <= 5; number++ {
		rig.Pulls.Analyze(t.Context(), &rig.Read("a/b", number).Pull)
	}

	host := uitest.New(t)
	var opened []string
	options := list.Options{
		Inbox:    rig.Inbox.NewRefresher(nil, time.Hour),
		Pulls:    rig.Pulls,
		Related:  rig.Related,
		OpenItem: func(item related.Item) { opened = append(opened, item.Ref.String()) },
	}
	screen := list.New(host, options, []query.Query{q}, nil, time.Hour, rig.Inbox.View(q))
	host.Push(screen)
	host.Shows("Port") // which starts its replay
	host.Settle()
	screen.Changed(inbox.Change{})
	host.Settle()
	rows := regexp.MustCompile(`┌ Lower.*\n.*└ Upper.*\n.*Port +same.*\n.*Mend +1 rival.*\n.*Fix +1 rival`)
	if !rows.MatchString(host.Text()) {
		t.Errorf("the rows are\n%s", host.Text())
	}

	host.Press(keys.Top, keys.LayerUp)
	host.IsOn("Upper")
	host.Press(keys.LayerDown)
	host.IsOn("Lower")

	host.Press(keys.NewSearch)
	host.Answer("#77")
	if !slices.Equal(opened, []string{"a/b#77"}) {
		t.Errorf("a typed reference opened %v", opened)
	}
}
