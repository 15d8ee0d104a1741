package checks

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"revq/internal/ci"
	"revq/internal/landing"
	"revq/internal/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

const (
	pageLines   = 128
	keptPages   = 64
	longestLine = 4096
)

// logScreen holds only the pages near the screen; the log itself stays on disk.
type logScreen struct {
	host        ui.Host
	job         ci.Job
	annotations []ci.Annotation
	browse      func(string)
	cancel      func()
	log         *landing.Log
	err         error
	closed      bool

	unfolded map[int]bool // by first line
	folds    []hiddenLines
	pages    map[int][]string // nil while it is being read
	pager    ui.Pager
	sought   int // the line last jumped to
	width    int
	needle   string
	matches  []int
}

// hiddenLines is a closed fold, with the row that stands for it.
type hiddenLines struct {
	ci.Fold
	row int
}

func openLog(host ui.Host, job ci.Job, annotations []ci.Annotation, browse func(string), fetch func(context.Context) (*landing.Log, error)) {
	abandoned, cancel := context.WithCancel(context.Background())
	s := &logScreen{host: host, job: job, annotations: annotations, browse: browse, cancel: cancel, unfolded: map[int]bool{}, pages: map[int][]string{}, width: 80}
	s.pager.HeightOf = func(row int) int { return len(s.drawRow(row)) }
	host.Push(s)
	ui.Load(host, func(ctx context.Context) (*landing.Log, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		context.AfterFunc(abandoned, stop)
		return fetch(ctx)
	}, func(log *landing.Log, err error) {
		if s.log, s.err = log, err; s.closed {
			s.Close()
		} else if err == nil {
			s.show(log.Error)
		}
	})
}

func (s *logScreen) Close() {
	s.cancel()
	if s.closed = true; s.log != nil {
		s.log.Close()
	}
}

func (s *logScreen) refold() {
	s.folds = s.folds[:0]
	hidden := 0
	for _, fold := range s.log.Folds {
		if !s.unfolded[fold.Start] {
			s.folds = append(s.folds, hiddenLines{fold, fold.Start - hidden})
			hidden += fold.End - fold.Start - 1
		}
	}
	s.pager.Count = s.log.Lines - hidden
}

func (s *logScreen) lineOf(row int) int {
	at := sort.Search(len(s.folds), func(i int) bool { return s.folds[i].row >= row })
	if at == 0 {
		return row
	}
	return s.folds[at-1].End + row - s.folds[at-1].row - 1
}

func (s *logScreen) foldAround(line int) (ci.Fold, bool) {
	at := sort.Search(len(s.log.Folds), func(i int) bool { return s.log.Folds[i].End > line })
	if at == len(s.log.Folds) || s.log.Folds[at].Start > line {
		return ci.Fold{}, false
	}
	return s.log.Folds[at], true
}

func (s *logScreen) rowOf(line int) int {
	return sort.Search(s.pager.Count, func(row int) bool { return s.lineOf(row) >= line })
}

func (s *logScreen) show(line int) {
	if fold, inside := s.foldAround(line); inside {
		s.unfolded[fold.Start] = true
	}
	s.refold()
	s.sought = line
	s.pager.Show(s.rowOf(line))
}

// loaded keeps room below the line that was jumped to, which long lines above it push down as they arrive.
func (s *logScreen) loaded(page int, lines []string) {
	s.pages[page] = lines
	if row := s.rowOf(s.sought); s.pager.Cursor == (ui.Position{Item: row}) {
		s.pager.Show(row)
	}
}

func (s *logScreen) text(line int) (string, bool) {
	number := line / pageLines
	page, asked := s.pages[number]
	if !asked {
		s.pages[number] = nil
		s.host.Go(func(context.Context) func() {
			var lines []string
			for _, line := range s.log.From(number * pageLines) {
				if len(line.Text) > longestLine {
					line.Text = strings.Clone(strings.ToValidUTF8(line.Text[:longestLine], "")) + "… (revq logs --all prints the rest)"
				}
				if lines = append(lines, line.Text); len(lines) == pageLines {
					break
				}
			}
			return func() { s.loaded(number, lines) }
		})
	}
	if line%pageLines >= len(page) {
		return "", false
	}
	return page[line%pageLines], true
}

func (s *logScreen) drawRow(row int) []ui.Line {
	number := s.lineOf(row)
	text, _ := s.text(number)
	line := ui.Coloured(text)
	fold, inside := s.foldAround(number)
	if title, opens := (ci.LogLine{Text: text}).Group(); opens && inside && s.unfolded[fold.Start] {
		line = ui.Join(ui.Text(ui.Faint, "▾ "), ui.Coloured(title))
	} else if opens {
		line = ui.Join(ui.Text(ui.Faint, "▸ "), ui.Coloured(title)).Add(ui.Faint, "  "+pr.Plural(max(fold.End-fold.Start-2, 0), "line"))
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

func (s *logScreen) Scopes() []keys.Scope { return []keys.Scope{keys.Reading, keys.Everywhere} }

func (s *logScreen) Hints() []ui.Hint {
	return append([]ui.Hint{{Action: keys.Open, Word: "fold or unfold"}}, ui.Hints(keys.Search, keys.NextMatch, keys.Back)...)
}

func (s *logScreen) HandleMouse(mouse ui.Mouse) {
	if mouse.Y--; s.log != nil && s.pager.HandleMouse(mouse) {
		s.Act(keys.Press{Action: keys.Open})
	}
}

func (s *logScreen) Act(press keys.Press) bool {
	if s.log == nil {
		if press.Action == keys.Open && s.err != nil {
			s.browse(s.job.URL)
		}
		return press.Action == keys.Open
	}
	here := s.lineOf(s.pager.Cursor.Item)
	switch press.Action {
	case keys.Open:
		if fold, inside := s.foldAround(here); inside {
			s.unfolded[fold.Start] = !s.unfolded[fold.Start]
			s.refold()
			s.pager.Cursor = ui.Position{Item: s.rowOf(fold.Start)}
		}
	case keys.Search:
		dialog.Ask(s.host, "Search:", "", s.search)
	case keys.NextMatch:
		at, _ := slices.BinarySearch(s.matches, here+1)
		s.showMatch(at)
	case keys.PrevMatch:
		at, _ := slices.BinarySearch(s.matches, here)
		s.showMatch(at - 1)
	default:
		return s.pager.Act(press)
	}
	return true
}

func (s *logScreen) search(needle string) {
	s.host.Go(func(context.Context) func() {
		matches := s.log.Search(needle)
		return func() {
			s.needle, s.matches = strings.ToLower(needle), matches
			s.showMatch(0)
		}
	})
}

func (s *logScreen) showMatch(at int) {
	if len(s.matches) == 0 {
		s.host.Flash("No match for '" + s.needle + "'.")
		return
	}
	at = (at + len(s.matches)) % len(s.matches)
	s.show(s.matches[at])
	s.host.Flash(fmt.Sprintf("Match %d of %d.", at+1, len(s.matches)))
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
	if s.width = width; len(s.pages) > keptPages+2*height {
		clear(s.pages)
	}
	lines := []ui.Line{ui.Rule(title, width)}
	for _, at := range s.pager.Visible(height - 1) {
		lines = append(lines, ui.Cursor(s.drawRow(at.Item)[at.Line], at == s.pager.Cursor, width))
	}
	return lines
}
