package checks

import (
	"fmt"
	"strings"

	"revq/internal/rules/ci"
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
	title := ui.Text(ui.Title, s.job.Title()).Linked(s.job.URL)
	switch {
	case s.err != nil:
		next := s.host.Key(keys.Open) + " opens it in the browser."
		for _, a := range s.annotations { // a lost runner may leave nothing else
			if a.Job == s.job.Name {
				next = a.Message + " " + next
			}
		}
		return append([]ui.Line{ui.Rule(title, width)}, ui.Notice(ui.Bad, s.err.Error()+".", next, width, height-1)...)
	case s.log == nil:
		return append([]ui.Line{ui.Rule(title, width)}, ui.Notice(ui.Faint, "Reading the log…", "", width, height-1)...)
	case s.log.Cause != "":
		title = title.Add(ui.Bad, fmt.Sprintf("  %s at line %d", s.log.Cause, s.log.Error+1))
	case s.job.State.Red():
		title = title.Add(ui.Faint, "  no error that revq knows; this is where it ended")
	}
	lines := []ui.Line{ui.Rule(title, width)}
	for _, at := range s.pager.Shown() {
		lines = append(lines, ui.Cursor(s.drawRow(at.Item)[at.Line], at == s.pager.Cursor, width))
	}
	return lines
}

func (s *logScreen) drawRow(row int) []ui.Line {
	number := s.lineOf(row)
	text := s.text(number)
	line := ui.Coloured(text)
	fold, inside := s.foldAround(number)
	if title, opens := (ci.LogLine{Text: text}).Group(); opens && inside && s.unfolded[fold.Start] {
		line = ui.Join(ui.Text(ui.Faint, "▾ "), ui.Coloured(title))
	} else if opens {
		size := pr.Plural(max(fold.End-fold.Start-2, 0), "line")
		line = ui.Join(ui.Text(ui.Faint, "▸ "), ui.Coloured(title)).Add(ui.Faint, "  "+size)
	} else if message, isError := strings.CutPrefix(text, "##[error]"); isError {
		line = ui.Text(ui.Bad, "Error: "+ui.Coloured(message).String())
	} else if (ci.LogLine{Text: text}).EndsGroup() {
		line = ui.Line{}
	}
	gutter := ui.Text(ui.Faint, fmt.Sprintf("%*d ", len(fmt.Sprint(s.log.Lines)), number+1))
	rows := line.Highlight(s.needle).Break(s.width - gutter.Width() - 1)
	if number == s.log.Error && s.log.Cause != "" {
		gutter = ui.Text(ui.Alarm, gutter.String())
		rows[0] = rows[0].On(theme.Deleted)
	}
	return append([]ui.Line{ui.Join(gutter, rows[0])}, ui.Prefix(ui.Space(gutter.Width()), rows[1:])...)
}
