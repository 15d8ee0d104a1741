package list

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/inbox"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// tableTop is the number of lines above the first row: the tabs, a notice, and the headings.
const tableTop = 3

// Draw implements ui.Screen.
func (s *Screen) Draw(width, height int) []ui.Line {
	t := s.tab()
	lines := []ui.Line{s.tabBar, s.drawNotice(width)}
	if len(t.shown) == 0 {
		return append(lines, s.drawNoRows(width, height-len(lines))...)
	}
	lines = append(lines, ui.Fill(s.drawTable(t.pager.Shown(), width), s.tableRows+1)...)
	if len(lines) < height {
		lines = append(lines, s.drawPreview(width, height-len(lines))...)
	}
	return lines
}

func (t *tab) label(isCurrent bool) ui.Line {
	const longestName = 28
	nameStyle := ui.Faint
	countStyle := ui.Faint
	if isCurrent {
		nameStyle = ui.Style{Foreground: ui.Title.Foreground, Bold: true, Underline: true}
		countStyle = ui.Bold
	}
	count := ui.Text(countStyle, fmt.Sprint(" ", t.view.Count))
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
	return ui.Join(ui.Text(nameStyle, t.query.Name).Clip(longestName), count)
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
	chosen := len(s.chosenTargets()) // without those that have left the query, as a merge makes them
	add(chosen > 0, ui.Accent, "%d selected", chosen)
	if t.order.departed != "" {
		parts = append(parts, ui.Text(ui.Faint, t.selected().Ref.String()+" has left this list"))
	}
	failure := s.Inbox.Progress().Failure
	if err := cmp.Or(t.view.Err, failure.Err); err != nil && len(t.view.Rows) > 0 {
		retry := retryNote(failure, " (next try at %s)")
		parts = append(parts, ui.Text(ui.Bad, "Not all is up to date"+retry+": "+oneLine(err)))
	}
	if s.cacheProblem != nil {
		parts = append(parts, ui.Text(ui.Warn, s.cacheProblem.Error()))
	}
	add(t.view.Cut, ui.Warn, "cut: GitHub found %d", t.view.Total)
	const capped = "a query with no repo, org or person stops at %d"
	add(t.view.Cut && t.query.Unbounded(), ui.Warn, capped, inbox.UnboundedCap)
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
	t := s.tab()
	name := t.query.Name
	key := s.host.Key
	notice := func(style ui.Style, what, next string) []ui.Line { return ui.Notice(style, what, next, width, height) }
	retry := key(keys.Refresh) + " tries again" + retryNote(s.Inbox.Progress().Failure, " now; revq does at %s") + "."
	switch view := t.view; {
	case t.query.Refusal != nil:
		what := name + " cannot be searched for: " + oneLine(t.query.Refusal) + "."
		return notice(ui.Bad, what, key(keys.EditConfig)+" edits the config.")
	case t.filter != "" && len(view.Rows) > 0:
		return notice(ui.Plain, "No match for '"+t.filter+"'.", key(keys.Back)+" clears the filter.")
	case view.Offline():
		return notice(ui.Warn, "You are offline, and nothing is stored for "+name+".", oneLine(view.Err)+". "+retry)
	case view.Err != nil:
		return notice(ui.Bad, name+" failed to load: "+oneLine(view.Err)+".", retry)
	case view.SyncedAt.IsZero():
		return notice(ui.Faint, "Loading "+name+"…", "")
	case view.Unjudged > 0:
		return notice(ui.Faint, "None so far; "+pr.Plural(view.Unjudged, "pull request")+" not judged yet…", "")
	}
	next := key(keys.NextTab) + " shows the next query, and " + key(keys.NewSearch) + " searches GitHub."
	return notice(ui.Good, "✓ Nothing in "+name+".", next)
}
