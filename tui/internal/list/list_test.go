package list_test

import (
	"slices"
	"testing"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/service/inbox"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
	"revq/tui/internal/list"
	"revq/tui/internal/uitest"
)

// refresher notes what the screen says it shows.
type refresher struct {
	*inbox.Refresher
	host  *uitest.Host
	focus inbox.Focus
}

func (k *refresher) SetFocus(focus inbox.Focus) {
	k.host.NotInDraw("Look")
	k.focus = focus
}

// user has an inbox of Apples, Bread and Cheese, in that order, and a second query with no rows.
type user struct {
	*uitest.Host
	rig       *Rig
	screen    *list.Screen
	refresher *refresher
	opened    []string
	saved     []query.Saved
}

func openInbox(t *testing.T, arrangeBread ...func(*fakehub.Pull)) *user {
	hub := fakehub.New("me")
	repo := hub.Repo("a/b", nil)
	for i, title := range []string{"Apples", "Bread", "Cheese"} {
		hub.Ago(time.Duration(i+1) * time.Hour)
		pull := repo.Open(fakehub.Pull{Number: i + 1, Title: title, Body: "About " + title}, fakehub.Files{"a.py": title})
		for _, arrange := range arrangeBread {
			if title == "Bread" {
				arrange(pull)
			}
		}
	}
	hub.Ago(0)
	rig := New(t, hub)
	queries := []query.Query{rig.Query("", "a/b"), rig.Query("author:nobody", "a/b")}
	for _, q := range queries {
		rig.Inbox.Fetch(t.Context(), q, 0, inbox.Signals)
	}
	rig.Read("a/b", 2)

	u := &user{Host: uitest.New(t), rig: rig}
	u.refresher = &refresher{Refresher: rig.Inbox.NewRefresher(nil, time.Hour), host: u.Host}
	options := list.Options{
		Inbox:   u.refresher,
		Pulls:   rig.Pulls,
		Related: rig.Related,
		Open:    func(row *pr.Pull, _ *keys.Press) { u.opened = append(u.opened, row.Title) },
		Save:    func(saved query.Saved) { u.saved = append(u.saved, saved) },
	}
	u.screen = list.New(u.Host, options, queries, nil, time.Hour, rig.Inbox.CachedTop(queries[0]))
	u.Push(u.screen)
	return u
}

func TestEnterOpensTheRowUnderTheCursor(t *testing.T) {
	u := openInbox(t)
	u.Press(keys.Down, keys.Open)
	if !slices.Equal(u.opened, []string{"Bread"}) {
		t.Errorf("it opened %v", u.opened)
	}
}

func TestThePreviewFollowsTheCursorUntilItIsHidden(t *testing.T) {
	u := openInbox(t)
	u.Press(keys.Down)
	u.Shows("About Bread")
	u.Press(keys.Preview)
	u.Hides("About Bread")
}

func TestTheRowUnderTheCursorIsReadFirst(t *testing.T) {
	u := openInbox(t)
	u.Press(keys.Bottom)
	if rows := u.refresher.focus.Rows; len(rows) != 3 || rows[0].Number != 3 {
		t.Errorf("the inbox was told of %v", rows)
	}
}

func TestAFilterNarrowsTheRowsUntilItIsCleared(t *testing.T) {
	u := openInbox(t)
	u.Press(keys.Search)
	u.Answer("cheese")
	u.Hides("Apples")
	u.IsOn("Cheese")
	u.Press(keys.Back)
	u.Shows("Apples")
}

func TestOnlyAFilterOrASearchCanBeSaved(t *testing.T) {
	u := openInbox(t)
	u.Press(keys.SaveQuery)
	u.Shows("nothing new to save")
	u.Press(keys.Search)
	u.Answer("cheese")
	u.Press(keys.SaveQuery)
	u.Answer("Dairy")
	if len(u.saved) != 1 || u.saved[0].Name != "Dairy" {
		t.Errorf("it saved %+v", u.saved)
	}
}

func TestSelectedRowsAreTheTargets(t *testing.T) {
	u := openInbox(t)
	u.Press(keys.Select, keys.Select)
	u.Shows("2 selected")
	if targets := u.screen.Targets(); len(targets) != 2 || targets[1].Pull.Title != "Bread" {
		t.Errorf("the targets are %+v", targets)
	}
}

func TestARowThatHasLeftIsNotCountedAsSelected(t *testing.T) {
	var bread *fakehub.Pull
	u := openInbox(t, func(p *fakehub.Pull) { bread = p })
	u.Press(keys.Select, keys.Select)
	bread.Close()
	u.rig.Read("a/b", 2)
	u.screen.Changed(inbox.Change{})
	u.Shows("1 selected")
}

func TestAnEmptyQuerySaysWhyNothingOpens(t *testing.T) {
	u := openInbox(t)
	u.Press(keys.NextTab, keys.Open)
	u.Shows("there is no pull request here")
}

func TestThePreviewQuotesWhatMadeItMyTurn(t *testing.T) {
	u := openInbox(t, func(p *fakehub.Pull) {
		p.Comment("dev", "> old\n\n@me can you **merge** this today?").Comment("dev", "Unrelated")
	})
	u.Press(keys.Down)
	u.Shows("│ @me can you merge this today?")
	u.Press(keys.Down)
	u.Hides("this today")
}
