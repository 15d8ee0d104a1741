package list

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/inbox"
	"revq/internal/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// tableTop is the number of lines above the first row: the tabs, a notice, and the headings.
const tableTop = 3

// Draw implements ui.Screen.
func (s *Screen) Draw(width, height int) []ui.Line {
	t := s.tab()
	lines := []ui.Line{s.drawTabs(width), s.drawNotice(width)}
	s.tableRows = height - tableTop
	s.mostTableRows = s.tableRows
	const leastForPreview = 12
	if !s.preview.hidden && s.tableRows >= leastForPreview {
		s.mostTableRows = s.tableRows * 3 / 5
		s.tableRows = min(s.mostTableRows, max(len(t.view.Rows)+1, s.tableRows/3))
	}
	if len(t.shown) == 0 {
		s.look(nil)
		return append(lines, s.drawNoRows(width, height-len(lines))...)
	}
	visible := t.pager.Visible(s.tableRows)
	s.look(visible)
	lines = append(lines, ui.Fill(s.drawTable(visible, width), s.tableRows+1)...)
	if len(lines) < height {
		lines = append(lines, s.drawPreview(width, height-len(lines))...)
	}
	return lines
}

// look tells the inbox what to work on first.
func (s *Screen) look(visible []ui.Position) {
	t := s.tab()
	focus := inbox.Focus{Query: s.at, Cursor: t.pager.Cursor.Item, Reach: s.mostTableRows}
	if len(visible) > 0 {
		focus.Reach += visible[0].Item
	}
	items := make([]int, len(visible))
	for i, at := range visible {
		items[i] = at.Item
	}
	distance := func(item int) int { return max(2*(item-t.pager.Cursor.Item)-1, 3*(t.pager.Cursor.Item-item)) }
	slices.SortFunc(items, func(a, b int) int { return distance(a) - distance(b) })
	for _, item := range items {
		focus.Rows = append(focus.Rows, t.shown[item].Ref)
	}
	if !focus.Equal(s.looking) {
		s.looking = focus
		s.Inbox.Look(focus)
	}
}

// LookAt puts an opened pull request ahead of the rows.
func (s *Screen) LookAt(ref pr.Ref) {
	if !s.looking.Opened || s.looking.Rows[0] != ref {
		t := s.tab()
		s.look(t.pager.Visible(s.tableRows))
		others := slices.DeleteFunc(slices.Clone(s.looking.Rows), func(other pr.Ref) bool { return other == ref })
		s.looking.Rows = append([]pr.Ref{ref}, others...)
		s.looking.Opened = true
		s.Inbox.Look(s.looking)
	}
}

type tabEdge struct{ end, tab int }

func (t *tab) label(current bool) ui.Line {
	name, count := ui.Text(ui.Faint, t.query.Name), ui.Text(ui.Faint, fmt.Sprint(" ", t.view.Count))
	if current {
		name, count = ui.Text(ui.Style{Foreground: ui.Title.Foreground, Bold: true, Underline: true}, t.query.Name), ui.Text(ui.Bold, count.String())
	}
	switch unknown := t.view.SyncedAt.IsZero() && t.view.Count == 0; {
	case unknown && t.view.Err == nil:
		count = ui.Text(ui.Faint, " …")
	case unknown:
		count = ui.Line{}
	case t.view.Cut || t.view.Unjudged > 0 || t.view.SyncedAt.IsZero():
		count = count.Add(ui.Faint, "+")
	}
	if t.view.Err != nil {
		count = count.Add(ui.Bad, " !")
	}
	return ui.Join(name.Clip(28), count)
}

func (s *Screen) drawTabs(width int) ui.Line {
	age := s.drawAge()
	room := width - age.Width() - 1
	var line ui.Line
	for first := 0; first <= s.at; first++ {
		line, s.tabEdges = ui.Text(ui.Bold, " revq  "), nil
		if first > 0 || width < 100 {
			line = ui.Text(ui.Faint, strings.Repeat(" …", min(first, 1))+" ")
		}
		for i := first; i < len(s.tabs); i++ {
			if i > first {
				line = line.Add(ui.Border, " │ ")
			}
			line = ui.Join(line, s.tabs[i].label(i == s.at))
			s.tabEdges = append(s.tabEdges, tabEdge{line.Width() + 1, i})
		}
		if s.tabEdges[s.at-first].end <= room {
			break
		}
	}
	return ui.Spread(line.Clip(room), age, width)
}

func (s *Screen) drawAge() ui.Line {
	progress := s.Inbox.Progress()
	switch view := s.tab().view; {
	case view.SyncedAt.IsZero() && view.Loading:
		return ui.Text(ui.Faint, "loading… ")
	case view.SyncedAt.IsZero():
		return ui.Line{}
	case view.Offline():
		return ui.Text(ui.Warn, "offline, "+pr.Age(time.Since(view.SyncedAt))+" old ")
	case view.Err != nil && time.Since(view.SyncedAt) > time.Minute:
		return ui.Text(ui.Warn, pr.Age(time.Since(view.SyncedAt))+" old ")
	case progress.Err != nil:
		return ui.Text(ui.Warn, "not all read ")
	case progress.Reading:
		return ui.Text(ui.Faint, "reading rows… ")
	case view.Loading:
		return ui.Text(ui.Faint, "syncing, "+pr.Age(time.Since(view.SyncedAt))+" old ")
	default:
		return ui.Text(ui.Faint, "synced "+present.Ago(view.SyncedAt)+" ")
	}
}

func oneLine(err error) string { return strings.ReplaceAll(err.Error(), "\n", "; ") }

// drawNotice is the filter, and all that keeps the rows from being the whole truth.
func (s *Screen) drawNotice(width int) ui.Line {
	t := s.tab()
	var parts []ui.Line
	add := func(when bool, style ui.Style, format string, count int) {
		if when {
			parts = append(parts, ui.Text(style, fmt.Sprintf(format, count)))
		}
	}
	switch {
	case s.typing != nil:
		parts = append(parts, ui.Join(ui.Text(ui.Title, "/"), s.typing.Draw(width*2/3)))
	case t.filter != "":
		parts = append(parts, ui.Text(ui.Accent, "/"+t.filter))
	case t.unsaved:
		parts = append(parts, ui.Text(ui.Accent, t.query.Search))
	}
	add(t.filter != "", ui.Faint, "%d shown", len(t.shown))
	add(len(s.chosen) > 0, ui.Accent, "%d selected", len(s.chosen))
	if t.order.departed != "" {
		parts = append(parts, ui.Text(ui.Faint, t.selected().Ref.String()+" has left this list"))
	}
	failure := s.Inbox.Progress().Failure
	if err := cmp.Or(t.view.Err, failure.Err); err != nil && len(t.view.Rows) > 0 {
		parts = append(parts, ui.Text(ui.Bad, "Not all is up to date"+retryNote(failure, " (next try at %s)")+": "+oneLine(err)))
	}
	if s.cacheProblem != nil {
		parts = append(parts, ui.Text(ui.Warn, s.cacheProblem.Error()))
	}
	add(t.view.Cut, ui.Warn, "cut: GitHub found %d", t.view.Total)
	add(t.view.Cut && t.query.Unbounded(), ui.Warn, "a query with no repo, org or person stops at %d", inbox.UnboundedCap)
	add(t.view.Unjudged+t.unjudged > 0, ui.Faint, "%d more not judged yet", t.view.Unjudged+t.unjudged)
	if delay := s.Inbox.Delay(); delay.Background {
		parts = append(parts, ui.Text(ui.Faint, delay.String()))
	}
	return ui.Join(ui.Space(1), ui.JoinWith(" · ", parts...))
}

// retryNote puts the time of the next try in a format, and is empty if none is due.
func retryNote(failure inbox.Failure, format string) string {
	if failure.RetryAt.IsZero() {
		return ""
	}
	return fmt.Sprintf(format, failure.RetryAt.Local().Format(time.TimeOnly))
}

func (s *Screen) drawNoRows(width, height int) []ui.Line {
	t, key := s.tab(), s.host.Key
	retry := key(keys.Refresh) + " tries again" + retryNote(s.Inbox.Progress().Failure, " now; revq does at %s") + "."
	switch view := t.view; {
	case t.query.Refusal != nil:
		return ui.Notice(ui.Bad, t.query.Name+" cannot be searched for: "+oneLine(t.query.Refusal)+".", key(keys.EditConfig)+" edits the config.", width, height)
	case t.filter != "" && len(view.Rows) > 0:
		return ui.Notice(ui.Plain, "No match for '"+t.filter+"'.", key(keys.Back)+" clears the filter.", width, height)
	case view.Offline():
		return ui.Notice(ui.Warn, "You are offline, and nothing is stored for "+t.query.Name+".", oneLine(view.Err)+". "+retry, width, height)
	case view.Err != nil:
		return ui.Notice(ui.Bad, t.query.Name+" failed to load: "+oneLine(view.Err)+".", retry, width, height)
	case view.SyncedAt.IsZero():
		return ui.Notice(ui.Faint, "Loading "+t.query.Name+"…", "", width, height)
	case view.Unjudged > 0:
		return ui.Notice(ui.Faint, "None so far; "+pr.Plural(view.Unjudged, "pull request")+" not judged yet…", "", width, height)
	}
	return ui.Notice(ui.Good, "✓ Nothing in "+t.query.Name+".", key(keys.NextTab)+" shows the next query, and "+key(keys.NewSearch)+" searches GitHub.", width, height)
}

// HandleMouse implements ui.Pointer.
func (s *Screen) HandleMouse(mouse ui.Mouse) {
	t := s.tab()
	t.settled = true
	t.startWork()
	defer t.dropDeparted()
	switch {
	case mouse.Y == 0 && mouse.Wheel == 0:
		if at := slices.IndexFunc(s.tabEdges, func(e tabEdge) bool { return mouse.X <= e.end }); at >= 0 {
			s.switchTo(s.tabEdges[at].tab)
		}
	case mouse.Y >= tableTop+s.tableRows:
		s.preview.scroll += mouse.Wheel
	default:
		if mouse.Y -= tableTop; t.pager.HandleMouse(mouse) {
			s.open(nil)
		}
	}
}
