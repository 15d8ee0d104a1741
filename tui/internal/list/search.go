package list

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/service/inbox"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Type implements ui.TextInput.
func (s *Screen) Type(key tea.KeyMsg) {
	s.typing.Type(key)
	s.setFilter(s.typing.Value())
}

func (s *Screen) setFilter(text string) {
	t := s.tab()
	t.filter = strings.TrimSpace(text)
	t.pager = ui.Pager{}
	s.applyFilter(t)
}

func (s *Screen) applyFilter(t *tab) {
	t.shown = t.view.Rows
	t.unjudged = 0
	t.order.departed = ""
	if t.filter != "" {
		var matches []int
		viewpoint := query.EvalContext{Login: s.Pulls.Login(), Now: time.Now(), Viewer: s.viewer}
		matches, t.unjudged = query.ParseFilter(t.filter).Apply(t.view.Rows, t.haystacks, viewpoint)
		t.shown = make([]*pr.Pull, len(matches))
		for i, at := range matches {
			t.shown[i] = t.view.Rows[at]
		}
	}
	t.shown = t.stacks.Gather(t.shown)
	t.pager.Count = len(t.shown)
}

func (s *Screen) cancelFilter() {
	s.typing = nil
	s.setFilter("")
}

// acceptFilter hands to GitHub a filter that the rows here cannot answer.
func (s *Screen) acceptFilter() {
	s.typing = nil
	t := s.tab()
	switch filter := query.ParseFilter(t.filter); {
	case filter.Qualified() && len(t.shown) == 0 && t.unjudged == 0:
		s.search(query.Saved{Search: t.filter, Repos: t.query.Repos})
	case filter.Remote:
		s.search(t.query.Refine(t.filter, t.shown))
	}
}

// askSearch asks for the text of a search, and starts on the one that it has.
func (s *Screen) askSearch(saved query.Saved) {
	dialog.Ask(s.host, "Search GitHub:", saved.Search, func(text string) {
		if s.openTyped(text) {
			return
		}
		saved.Search = text
		s.search(saved)
	})
}

func (s *Screen) search(saved query.Saved) {
	saved.Name = "Search"
	q, err := query.Parse(saved)
	if err != nil {
		s.host.Fail(err)
		s.askSearch(saved)
		return
	}
	s.setFilter("")
	s.tabs = slices.DeleteFunc(s.tabs, func(t *tab) bool { return t.unsaved })
	s.tabs = append(s.tabs, &tab{query: q, unsaved: true, view: inbox.View{Loading: true}})
	s.switchTo(len(s.tabs) - 1)
	s.syncQueries()
}

func (s *Screen) pickSort() {
	t := s.tab()
	meanings := map[query.Sort]string{
		query.ByUpdated: "last updated first",
		query.ByCreated: "newest first",
		query.ByOldest:  "oldest first",
		query.ByWaiting: "longest wait for a review first",
		query.BySize:    "smallest first",
		query.ByReading: "least left to read first, of the diffs that are stored",
		query.ByRepo:    "by repository",
	}
	items := make([]dialog.Item, len(query.Sorts))
	for i, sort := range query.Sorts {
		items[i] = dialog.Item{Text: string(sort), Detail: meanings[sort], Marked: sort == t.query.Sort}
	}
	dialog.Pick(s.host, "Sort", items, func(i int) {
		t.order = order{}
		t.query.Sort = query.Sorts[i]
		t.pager = ui.Pager{Count: len(t.shown)}
		t.settled = false
		s.reload()
	})
}

func (s *Screen) whyNoSave() error {
	if t := s.tab(); t.filter != "" || t.unsaved {
		return nil
	}
	const problem = "there is nothing new to save: filter with %s, or search with %s"
	return fmt.Errorf(problem, s.host.Key(keys.Search), s.host.Key(keys.NewSearch))
}

func (s *Screen) save() {
	t := s.tab()
	saved := t.query.Refine(t.filter, t.shown)
	if query.ParseFilter(t.filter).HasWords() {
		const caveat = "GitHub matches whole words, also in bodies, so the rows may differ."
		s.host.SetStatus(ui.Warn, "Saved, it searches GitHub for: "+saved.Search+". "+caveat)
	}
	dialog.Ask(s.host, "Save it as:", "", func(name string) {
		saved.Name = strings.TrimSpace(name)
		s.Save(saved)
	})
}

// Saved clears the filter that has become a query.
func (s *Screen) Saved() { s.setFilter("") }
