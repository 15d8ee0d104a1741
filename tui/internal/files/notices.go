package files

import (
	"fmt"
	"strings"

	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// banner goes above the diff, and says what is shown if that is not everything.
func (l *loader) banner() []ui.Line {
	var lines []ui.Line
	if !l.span.isAll() {
		wayBack := ui.Text(ui.Faint, " · "+l.host.Key(keys.ShowFiles)+" shows all changes")
		lines = append(lines, ui.Join(l.spanTitle(), wayBack))
	}
	if l.span.isReplayed() {
		if alarms := l.doc.scan.Alarms(); len(alarms) > 0 {
			style := present.LevelStyle(l.doc.scan.Level())
			lines = append(lines, ui.Text(style, " ⚠ Hidden character added "+l.span.whereAdded()+": "+alarms[0].String()))
		}
	}
	if l.doc.isCut {
		text := fmt.Sprintf(" ! This list is cut: GitHub gives only these %d files.", len(l.doc.all))
		lines = append(lines, ui.Text(ui.Warn, text))
	}
	if l.err != nil {
		lines = append(lines, ui.Text(ui.Warn, " ! Some files could not be read: "+l.err.Error()))
	}
	return lines
}

func (s span) whereAdded() string {
	if s.isSince() {
		return "since"
	}
	return "here alone"
}

func (l *loader) spanTitle() ui.Line {
	s := l.span
	if s.kind == someCommits {
		return s.commitsTitle(l.discussion.commits)
	}
	if s.kind == againstAnother {
		return l.againstTitle()
	}
	title := ui.Text(ui.Accent, " Since "+s.start()+" ("+s.from.Head.Short()+"): ")
	return title.Add(ui.Plain, pr.Plural(len(l.doc.all), "file")+" changed")
}

// notice stands in place of a diff that has no rows.
type notice struct {
	style    ui.Style
	text     string
	nextStep string
}

func (l *loader) emptyNotice() notice {
	s := l.span
	key := l.host.Key
	wayBack := key(keys.ShowFiles) + " shows all changes."
	switch {
	case l.isLoading && s.kind == someCommits:
		title := strings.TrimSpace(l.spanTitle().String())
		return notice{ui.Faint, title + " is loading…", pr.FirstLine(s.commits[0].Text)}
	case l.isLoading:
		return notice{ui.Faint, "Loading the diff…", ""}
	case s.kind == againstAnother:
		return l.againstNotice()
	case l.err != nil && s.isSince():
		return notice{ui.Warn, "What changed since " + s.start() + " is unknown: " + l.err.Error() + ".", wayBack}
	case l.err != nil:
		return notice{ui.Bad, "The diff could not be read: " + l.err.Error() + ".", key(keys.Refresh) + " tries again."}
	case !s.isSince():
		return notice{ui.Plain, "No files are changed.", ""}
	case s.from.Head == l.discussion.detail.Head:
		return notice{ui.Good, "✓ Nothing has been pushed since " + s.start() + ".", wayBack}
	}
	rebased := notice{ui.Accent, "↻ Only rebased since " + s.start() + ": the change itself is the same.", wayBack}
	mine, _ := l.discussion.detail.ReviewBy(l.Pulls.Login())
	if mine.Verdict == pr.Approved && mine.Of == s.from {
		rebased.nextStep = key(keys.Approve) + " then " + key(keys.Yes) + " approves it again. " + wayBack
	}
	return rebased
}
