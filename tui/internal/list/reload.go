package list

import (
	"context"
	"slices"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/rules/related"
	"revq/internal/service/inbox"
)

// Changed reads the store again.
func (s *Screen) Changed(change inbox.Change) {
	s.preview.changed(change)
	s.reload()
}

// reload runs one at a time, the tab on screen first, and rests in proportion to its cost.
func (s *Screen) reload() {
	if s.reloading {
		s.reloadAgain = true
		return
	}
	s.reloadAgain = false
	s.reloading = true
	tabs := slices.Clone(s.tabs)
	queries := s.queries()
	at := s.at
	selected := s.tab().selected()
	var everyRow []*pr.Pull // of the tabs that have been read
	read := func(i int) func() {
		view := s.Inbox.View(queries[i])
		everyRow = append(everyRow, view.Rows...)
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
		start := time.Now()
		viewer := s.Pulls.Viewer()
		showFirst := read(at)
		return func() {
			s.viewer = viewer
			showFirst()
			s.host.Go(func(context.Context) func() { return s.reloadRest(read, &everyRow, len(tabs), at, start) })
		}
	})
}

func (s *Screen) reloadRest(read func(int) func(), everyRow *[]*pr.Pull, count, done int, start time.Time) func() {
	var shows []func()
	for i := range count {
		if i != done {
			shows = append(shows, read(i))
		}
	}
	marks, _ := s.Inbox.Marks() // a state file that cannot be read is reported by whatever needs it
	relatedMarks := s.Related.Marks(*everyRow)
	cacheProblem := s.Inbox.CacheProblem()
	rest := min(time.Since(start), time.Second)
	return func() {
		for _, show := range shows {
			show()
		}
		s.marks = marks
		s.related = relatedMarks
		s.cacheProblem = cacheProblem
		s.host.Go(func(context.Context) func() {
			time.Sleep(rest)
			return func() {
				s.reloading = false
				if s.reloadAgain {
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
	t.view = view
	t.haystacks = texts
	t.stacks = related.StacksAmong(view.Rows)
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
	if len(t.shown) > 0 && !view.SyncedAt.IsZero() && view.Unjudged == 0 {
		t.settled = true
	}
}

func haystacks(rows []*pr.Pull) []string {
	all := make([]string, len(rows))
	for i, row := range rows {
		all[i] = query.SearchText(row)
	}
	return all
}
