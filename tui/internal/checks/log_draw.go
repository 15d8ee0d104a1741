package checks

import (
	"fmt"

	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

func (s *logScreen) Layout(width, height int) {
	s.width = width
	if len(s.pages) > keptPages+2*height {
		clear(s.pages)
	}
	s.pager.Layout(height - 1)
}

func (s *logScreen) Draw(width, height int) []ui.Line {
	lines := []ui.Line{ui.Rule(s.drawTitle(width), width)}
	switch {
	case s.err != nil:
		return append(lines, ui.Notice(ui.Bad, s.err.Error()+".", s.nextStep(), width, height-1)...)
	case s.log == nil:
		return append(lines, ui.Notice(ui.Faint, "Reading the log…", "", width, height-1)...)
	}
	for _, at := range s.pager.Shown() {
		isMarked := at == s.pager.Cursor || s.isSelected(s.lineOf(at.Item))
		lines = append(lines, ui.Cursor(s.drawRow(at.Item)[at.Line], isMarked, width))
	}
	return lines
}

func (s *logScreen) nextStep() string {
	next := s.host.Key(keys.Open) + " opens it in the browser: " + s.job.URL
	for _, a := range s.detail.Annotations { // a lost runner may leave nothing else
		if a.Job == s.job.Name {
			next = a.Message + " " + next
		}
	}
	return next
}

// drawTitle tells of the part that the cursor is in. The job's name gives way to that.
func (s *logScreen) drawTitle(width int) ui.Line {
	const leastForName = 20
	var about ui.Line
	if s.log != nil {
		part := s.log.PartAt(s.cursorLine())
		var cause ui.Line
		if part.Cause != "" {
			cause = ui.Text(ui.Bad, fmt.Sprintf("%s at line %d", part.Cause, part.Error+1))
		} else if s.job.State.Red() {
			cause = ui.Text(ui.Faint, "no error that revq knows; this is where it ended")
		}
		var count ui.Line
		if len(s.errors) > 1 {
			count = ui.Text(ui.Faint, pr.Plural(len(s.errors), "error"))
		}
		about = ui.JoinWith("  ", ui.Text(ui.Bold, part.Name), cause, count)
	}
	name := ui.Text(ui.Title, s.job.Title()).Clip(max(width-about.Width()-6, leastForName))
	return ui.JoinWith("  ", name.Linked(s.job.URL), about)
}

// drawRow numbers a line within its own job, and puts the job's name above its first.
func (s *logScreen) drawRow(row int) []ui.Line {
	number := s.lineOf(row)
	part := s.log.PartAt(number)
	gutter := ui.Text(ui.Faint, fmt.Sprintf("%*d ", len(fmt.Sprint(s.log.Lines)), number-part.Start+1))
	rows := s.drawLine(number).Highlight(s.needle).Break(s.width - gutter.Width() - 1)
	if s.isError(number) {
		gutter = ui.Text(ui.Alarm, gutter.String())
		rows[0] = rows[0].On(theme.Deleted)
	}
	rows = append([]ui.Line{ui.Join(gutter, rows[0])}, ui.Prefix(ui.Space(gutter.Width()), rows[1:])...)
	if number == part.Start && len(s.log.Parts) > 1 {
		heading := ui.Rule(ui.Text(ui.Bad, "✗ ").Add(ui.Bold, part.Name), s.width-1)
		return append([]ui.Line{heading}, rows...)
	}
	return rows
}

func (s *logScreen) drawLine(number int) ui.Line {
	text := s.text(number)
	fold, inside := s.foldAround(number)
	title, opens := s.log.System.Opens(text)
	switch {
	case opens && inside && s.unfolded[fold.Start]:
		return ui.Join(ui.Text(ui.Faint, "▾ "), ui.Coloured(title))
	case opens && inside:
		size := pr.Plural(fold.End-fold.Start-1, "line")
		return ui.Join(ui.Text(ui.Faint, "▸ "), ui.Coloured(title)).Add(ui.Faint, "  "+size)
	case s.log.System.Closes(text):
		return ui.Line{}
	}
	return drawLogText(text)
}
