// Package list is the inbox: a tab for each query, a table, and a preview.
package list

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"revq/internal/inbox"
	"revq/internal/pr"
	"revq/internal/query"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Inbox is where the rows come from.
type Inbox interface {
	View(query.Query) inbox.View
	Marks() (inbox.Marks, error)
	CacheProblem() error
	Progress() inbox.Progress
	Delay() inbox.Delay
	Use([]query.Query, time.Duration)
	Look(inbox.Focus)
	Refresh()
}

// Pulls gives the preview its details.
type Pulls interface {
	Login() string
	Stored(pr.Ref) (*pr.Detail, bool)
	Row(pr.Ref) *pr.Pull
}

// Options are the screen's services, and what it does with the user's choices.
type Options struct {
	Inbox Inbox
	Pulls Pulls
	// Open shows a pull request, and passes it a key that was meant for it.
	Open func(*pr.Pull, *keys.Press)
	Save func(query.Saved)
}

type tab struct {
	query     query.Query
	unsaved   bool
	view      inbox.View
	haystacks []string
	shown     []*pr.Pull
	unjudged  int // by the filter
	pager     ui.Pager
	filter    string
	settled   bool // the cursor stays on its row; until then, it stays at the top
	order     order
	storedAt  *time.Time // the SyncedAt of its first view, which is of an earlier run
}

// Screen is the inbox.
type Screen struct {
	Options
	host         ui.Host
	every        time.Duration
	repos        []string
	tabs         []*tab
	at           int
	typing       *ui.Input
	chosen       map[pr.ID]bool
	marks        inbox.Marks
	cacheProblem error
	preview      preview
	looking      inbox.Focus

	reloading, stale bool
	tabEdges         []tabEdge
	tableRows        int
	mostTableRows    int // if there were rows enough
}

// New starts on the front of the first query, which is all that the first frame waits for.
func New(host ui.Host, options Options, queries []query.Query, repos []string, every time.Duration, front inbox.View) *Screen {
	s := &Screen{Options: options, host: host, chosen: map[pr.ID]bool{}}
	s.Use(queries, repos, every)
	s.show(s.tabs[0], front, haystacks(front.Rows), nil)
	return s
}

// Use replaces the queries. A tab that stays keeps its place.
func (s *Screen) Use(queries []query.Query, repos []string, every time.Duration) {
	old, current := s.tabs, ""
	if len(old) > 0 {
		current = s.tab().query.Identity()
	}
	s.tabs, s.at, s.repos, s.every = nil, 0, repos, every
	for i, q := range queries {
		t := &tab{view: inbox.View{Loading: true}}
		if at := slices.IndexFunc(old, func(t *tab) bool { return t.query.Identity() == q.Identity() }); at >= 0 {
			*t = *old[at]
		}
		if t.query, t.unsaved, s.tabs = q, false, append(s.tabs, t); q.Identity() == current {
			s.at = i
		}
	}
	s.keep()
}

// Show goes to the query with this name.
func (s *Screen) Show(name string) {
	s.at = max(slices.IndexFunc(s.tabs, func(t *tab) bool { return t.query.Name == name }), 0)
}

func (s *Screen) queries() []query.Query {
	queries := make([]query.Query, len(s.tabs))
	for i, t := range s.tabs {
		queries[i] = t.query
	}
	return queries
}

func (s *Screen) keep() {
	s.Inbox.Use(s.queries(), s.every)
	s.reload()
}

func (s *Screen) tab() *tab { return s.tabs[s.at] }

func (t *tab) selected() *pr.Pull {
	if len(t.shown) == 0 {
		return nil
	}
	return t.shown[min(t.pager.Cursor.Item, len(t.shown)-1)]
}

func haystacks(rows []*pr.Pull) []string {
	all := make([]string, len(rows))
	for i, row := range rows {
		all[i] = query.Haystack(row)
	}
	return all
}

// Changed reads the store again.
func (s *Screen) Changed(change inbox.Change) {
	s.preview.changed(change)
	s.reload()
}

// reload runs one at a time, the tab on screen first, and rests in proportion to its cost.
func (s *Screen) reload() {
	if s.stale = s.reloading; s.reloading {
		return
	}
	s.reloading = true
	tabs, queries, at := slices.Clone(s.tabs), s.queries(), s.at
	selected := s.tab().selected()
	read := func(i int) func() {
		view := s.Inbox.View(queries[i])
		texts := haystacks(view.Rows)
		var latest *pr.Pull
		if i == at && selected != nil {
			latest = s.Pulls.Row(selected.Ref)
		}
		return func() {
			if tabs[i].query.Identity() == queries[i].Identity() {
				s.show(tabs[i], view, texts, latest)
			}
		}
	}
	s.host.Go(func(context.Context) func() {
		start, first := time.Now(), read(at)
		return func() {
			first()
			s.host.Go(func(context.Context) func() { return s.reloadRest(read, len(tabs), at, start) })
		}
	})
}

func (s *Screen) reloadRest(read func(int) func(), count, done int, start time.Time) func() {
	var shows []func()
	for i := range count {
		if i != done {
			shows = append(shows, read(i))
		}
	}
	marks, _ := s.Inbox.Marks() // a state file that cannot be read is reported by whatever needs it
	cacheProblem := s.Inbox.CacheProblem()
	rest := min(time.Since(start), time.Second)
	return func() {
		for _, show := range shows {
			show()
		}
		s.marks = marks
		s.cacheProblem = cacheProblem
		s.host.Go(func(context.Context) func() {
			time.Sleep(rest)
			return func() {
				if s.reloading = false; s.stale {
					s.reload()
				}
			}
		})
	}
}

// show takes in a new view. Latest is the selected row as it is stored, in case it has left the query.
func (s *Screen) show(t *tab, view inbox.View, texts []string, latest *pr.Pull) {
	was := t.selected()
	following := t.shown[min(t.pager.Cursor.Item+1, len(t.shown)):]
	t.view, t.haystacks = view, texts
	if len(t.order.placed) > 0 {
		t.arrange()
	}
	t.hold()
	s.applyFilter(t)
	if was != nil && latest != nil && latest.ID == was.ID {
		was = latest
	}
	t.keepDeparted(was, following)
	t.follow(was)
	t.settled = t.settled || len(t.shown) > 0 && !view.SyncedAt.IsZero() && view.Unjudged == 0
}

func (s *Screen) applyFilter(t *tab) {
	t.shown, t.unjudged = t.view.Rows, 0
	t.order.departed = ""
	if t.filter != "" {
		var matches []int
		matches, t.unjudged = query.ParseFilter(t.filter).Apply(t.view.Rows, t.haystacks, query.Viewpoint{Login: s.Pulls.Login(), Now: time.Now()})
		t.shown = make([]*pr.Pull, len(matches))
		for i, at := range matches {
			t.shown[i] = t.view.Rows[at]
		}
	}
	t.pager.Count = len(t.shown)
}

func (s *Screen) setFilter(text string) {
	t := s.tab()
	t.filter, t.pager = strings.TrimSpace(text), ui.Pager{}
	s.applyFilter(t)
}

// Scopes implements ui.Screen.
func (s *Screen) Scopes() []keys.Scope {
	if s.typing != nil {
		return []keys.Scope{keys.Prompt}
	}
	return []keys.Scope{keys.Inbox, keys.AnyPull, keys.Everywhere}
}

// Hints implements ui.Screen.
func (s *Screen) Hints() []ui.Hint {
	filter := ui.Hint{Action: keys.Search, Word: "filter"}
	switch t := s.tab(); {
	case s.typing != nil:
		return ui.Hints(keys.Accept, keys.Dismiss)
	case len(s.chosen) > 0:
		return []ui.Hint{{Action: keys.Approve, Word: "approve the rebased"}, {Action: keys.Rerun}, {Action: keys.Labels}, {Action: keys.Back, Word: "clear"}}
	case t.filter != "" || t.unsaved:
		return append(ui.Hints(keys.Open, keys.SaveQuery, keys.Approve), ui.Hint{Action: keys.Back, Word: "clear"}, filter)
	case len(t.shown) == 0:
		return ui.Hints(keys.NextTab, keys.Refresh, keys.NewSearch, keys.Quit)
	}
	return append(append(ui.Hints(keys.Open, keys.Approve, keys.Reject, keys.Comment), filter), ui.Hints(keys.Rerun, keys.Merge, keys.SinceReview, keys.Sort, keys.Quit)...)
}

// Type implements ui.Typist.
func (s *Screen) Type(key tea.KeyMsg) {
	s.typing.Type(key)
	s.setFilter(s.typing.Value())
}

// Targets implements ui.Targeter.
func (s *Screen) Targets() (targets []ui.Target) {
	for _, row := range s.tab().view.Rows {
		if s.chosen[row.ID] {
			targets = append(targets, ui.Target{Pull: row, URL: row.URL, Selected: true})
		}
	}
	if row := s.tab().selected(); len(targets) == 0 && row != nil {
		clear(s.chosen) // any that were marked have left the query
		return []ui.Target{{Pull: row, URL: row.URL}}
	}
	return targets
}

// Step moves to the next or the previous row, and returns it, or nil at an end.
func (s *Screen) Step(by int) *pr.Pull {
	t := s.tab()
	was := t.selected()
	if t.pager.Move(by); t.selected() == was {
		return nil
	}
	t.dropDeparted()
	return t.selected()
}

// StepFrom is Step from a pull request that may have left the list, whose successor then has the cursor.
func (s *Screen) StepFrom(id pr.ID, by int) *pr.Pull {
	defer s.tab().placeSelected()
	if row := s.tab().selected(); row != nil && row.ID != id && by > 0 {
		return row
	}
	return s.Step(by)
}

// Act implements ui.Screen.
func (s *Screen) Act(press keys.Press) bool {
	t := s.tab()
	t.settled = t.settled || len(t.shown) > 0
	t.startWork()
	defer t.dropDeparted()
	switch press.Action {
	case keys.NextTab, keys.Right:
		s.switchTo((s.at + 1) % len(s.tabs))
	case keys.PreviousTab, keys.Left:
		s.switchTo((s.at + len(s.tabs) - 1) % len(s.tabs))
	case keys.GoToTab:
		s.switchTo(press.Index)
	case keys.NextPull, keys.NextItem:
		s.Step(1)
	case keys.PreviousPull, keys.PrevItem:
		s.Step(-1)
	case keys.Open:
		s.open(nil)
	case keys.ShowFiles, keys.ShowChecks, keys.SinceReview, keys.NextHidden, keys.ChooseRange:
		s.open(&press)
	case keys.Select:
		s.choose()
	case keys.Refresh:
		s.resort(t)
		s.Inbox.Refresh()
	case keys.Top:
		s.resort(t)
		t.pager.Act(press)
	case keys.Preview, keys.PreviewDown, keys.PreviewUp:
		s.preview.act(press.Action)
	case keys.Back:
		s.clear()
	default:
		if s.actOnQuery(press) || t.pager.Act(press) {
			return true
		}
		t.placeSelected() // the action may be one on the row
		return false
	}
	return true
}

func (s *Screen) actOnQuery(press keys.Press) bool {
	t := s.tab()
	switch press.Action {
	case keys.Search:
		s.typing = ui.NewInput(t.filter)
	case keys.Dismiss:
		s.typing = nil
		s.setFilter("")
	case keys.Accept:
		s.typing = nil
		s.acceptFilter()
	case keys.NewSearch:
		dialog.Ask(s.host, "Search GitHub:", "", func(text string) { s.search(query.Saved{Search: text, Repos: s.repos}) })
	case keys.Sort:
		s.pickSort()
	case keys.SaveQuery:
		s.save()
	default:
		return false
	}
	return true
}

func (s *Screen) switchTo(at int) {
	if at < len(s.tabs) {
		s.resort(s.tab())
		s.at = at
		clear(s.chosen)
	}
}

func (s *Screen) open(press *keys.Press) {
	if row := s.tab().selected(); row != nil {
		s.tab().placeSelected()
		s.Open(row, press)
	}
}

func (s *Screen) choose() {
	switch row := s.tab().selected(); {
	case row == nil:
	case s.chosen[row.ID]:
		delete(s.chosen, row.ID)
	default:
		s.chosen[row.ID] = true
		s.tab().placeSelected()
	}
	s.Step(1)
}

func (s *Screen) clear() {
	switch t := s.tab(); {
	case len(s.chosen) > 0:
		clear(s.chosen)
	case t.filter != "":
		s.setFilter("")
	case t.unsaved:
		s.tabs, s.at = s.tabs[:s.at], s.at-1
		s.keep()
	}
}

// acceptFilter hands to GitHub a filter that the rows here cannot answer.
func (s *Screen) acceptFilter() {
	t := s.tab()
	switch filter := query.ParseFilter(t.filter); {
	case filter.Qualified() && len(t.shown) == 0 && t.unjudged == 0:
		s.search(query.Saved{Search: t.filter, Repos: t.query.Repos})
	case filter.Remote:
		s.search(t.query.Refine(t.filter, t.shown))
	}
}

func (s *Screen) search(saved query.Saved) {
	saved.Name = "Search"
	q, err := query.Parse(saved)
	if err != nil {
		s.host.Fail(err)
		dialog.Ask(s.host, "Search GitHub:", saved.Search, func(text string) { saved.Search = text; s.search(saved) })
		return
	}
	s.setFilter("")
	s.tabs = append(slices.DeleteFunc(s.tabs, func(t *tab) bool { return t.unsaved }), &tab{query: q, unsaved: true, view: inbox.View{Loading: true}})
	s.switchTo(len(s.tabs) - 1)
	s.keep()
}

func (s *Screen) pickSort() {
	t := s.tab()
	meanings := map[query.Sort]string{
		query.ByUpdated: "last updated first", query.ByCreated: "newest first", query.ByOldest: "oldest first",
		query.ByWaiting: "longest wait for a review first", query.BySize: "smallest first", query.ByRepo: "by repository",
	}
	items := make([]dialog.Item, len(query.Sorts))
	for i, sort := range query.Sorts {
		items[i] = dialog.Item{Text: string(sort), Detail: meanings[sort], Marked: sort == t.query.Sort}
	}
	dialog.Pick(s.host, "Sort", items, func(i int) {
		t.order = order{}
		t.query.Sort, t.pager, t.settled = query.Sorts[i], ui.Pager{Count: len(t.shown)}, false
		s.reload()
	})
}

func (s *Screen) save() {
	t := s.tab()
	if t.filter == "" && !t.unsaved {
		s.host.Fail(errors.New("there is nothing new to save: filter with " + s.host.Key(keys.Search) + ", or search with " + s.host.Key(keys.NewSearch)))
		return
	}
	saved := t.query.Refine(t.filter, t.shown)
	if query.ParseFilter(t.filter).HasWords() {
		s.host.SetStatus(ui.Warn, "Saved, it searches GitHub for: "+saved.Search+". GitHub matches whole words, also in bodies, so the rows may differ.")
	}
	dialog.Ask(s.host, "Save it as:", "", func(name string) {
		saved.Name = strings.TrimSpace(name)
		s.Save(saved)
	})
}

// Saved clears the filter that has become a query.
func (s *Screen) Saved() { s.setFilter("") }
