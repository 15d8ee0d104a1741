package checks

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/joblog"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

const (
	pageLines   = 128
	keptPages   = 64
	longestLine = 4096
)

// logScreen holds only the pages near the screen; the log itself stays on disk.
type logScreen struct {
	host    ui.Host
	options Options
	detail  *pr.Detail
	job     ci.Job
	cancel  func()
	log     *joblog.Log
	err     error
	closed  bool

	sections []ci.Fold // of all the log's parts
	errors   []int
	anchor   int          // the line at which a selection began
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

// openLog shows a job's log, and tells onRead what failed in it.
func openLog(host ui.Host, options Options, d *pr.Detail, job ci.Job, onRead func(finding)) {
	abandoned, cancel := context.WithCancel(context.Background())
	s := &logScreen{
		host:     host,
		options:  options,
		detail:   d,
		job:      job,
		cancel:   cancel,
		anchor:   noAnchor,
		unfolded: map[int]bool{},
		pages:    map[int][]string{},
		width:    80,
	}
	s.pager.HeightOf = s.measure
	host.Push(s)
	ui.Load(host, func(ctx context.Context) (*joblog.Log, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		context.AfterFunc(abandoned, stop)
		return options.Logs.Log(ctx, subjectOf(d, job))
	}, func(log *joblog.Log, err error) {
		s.log = log
		s.err = err
		if s.closed {
			s.Close()
		} else if err == nil {
			s.begin()
			onRead(newFinding(log.Diagnosis, nil))
		}
	})
}

// begin goes to the first real error.
func (s *logScreen) begin() {
	for _, part := range s.log.Parts {
		for _, fold := range part.Folds {
			s.sections = append(s.sections, fold.From(part.Start))
		}
		for _, line := range part.Errors {
			s.errors = append(s.errors, part.Start+line)
		}
		s.unfoldAround(part.Start + part.Error)
	}
	main := s.log.Main()
	s.show(main.Start + main.Error)
	if gaps := s.log.Diagnosis.Gaps; len(gaps) > 0 {
		s.host.SetStatus(ui.Warn, "? "+strings.Join(gaps, "; "))
	}
}

func (s *logScreen) Close() {
	s.cancel()
	s.closed = true
	if log := s.log; log != nil {
		s.host.Save(func(context.Context) func() {
			log.Close() // removes its file
			return nil
		})
	}
}

func (s *logScreen) refold() {
	s.folds = s.folds[:0]
	hidden := 0
	for _, fold := range s.sections {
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
	at := sort.Search(len(s.sections), func(i int) bool { return s.sections[i].End > line })
	if at == len(s.sections) || s.sections[at].Start > line {
		return ci.Fold{}, false
	}
	return s.sections[at], true
}

func (s *logScreen) rowOf(line int) int {
	return sort.Search(s.pager.Count, func(row int) bool { return s.lineOf(row) >= line })
}

func (s *logScreen) unfoldAround(line int) {
	if fold, inside := s.foldAround(line); inside {
		s.unfolded[fold.Start] = true
	}
}

func (s *logScreen) show(line int) {
	s.unfoldAround(line)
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

// measure gives a row's height as it is now, and starts to read its page if that is missing.
func (s *logScreen) measure(row int) int {
	page := s.lineOf(row) / pageLines
	if _, asked := s.pages[page]; !asked {
		s.pages[page] = nil
		s.host.Go(func(context.Context) func() {
			lines := readPage(s.log, page)
			return func() { s.loaded(page, lines) }
		})
	}
	return len(s.drawRow(row))
}

func readPage(log *joblog.Log, page int) (lines []string) {
	for _, text := range log.Read(ci.Fold{End: pageLines}.From(page * pageLines)) {
		if len(text) > longestLine {
			text = strings.ToValidUTF8(text[:longestLine], "") + "… (revq logs --all prints the rest)"
		}
		lines = append(lines, text)
	}
	return lines
}

// text is empty until the line's page has been read.
func (s *logScreen) text(line int) string {
	page := s.pages[line/pageLines]
	if line%pageLines >= len(page) {
		return ""
	}
	return page[line%pageLines]
}

func (s *logScreen) Scopes() []keys.Scope {
	return []keys.Scope{keys.Log, keys.Reading, keys.Everywhere}
}

func (s *logScreen) Hints() []ui.Hint {
	open := ui.Hint{Action: keys.Open, Word: "fold or unfold"}
	switch {
	case s.err != nil:
		return []ui.Hint{{Action: keys.Open, Word: "browser"}, {Action: keys.Back}}
	case s.log == nil:
		return ui.Hints(keys.BrowseLog, keys.Back)
	case s.anchor != noAnchor:
		return []ui.Hint{{Action: keys.CopyLog}, {Action: keys.Back, Word: "cancel"}}
	}
	if place, ok := s.placeAtCursor(); ok {
		open.Word = "go to " + withoutFolders(place.String())
	}
	rest := ui.Hints(keys.NextError, keys.Search, keys.SelectLog, keys.CopyLog, keys.BrowseLog, keys.Back)
	return append([]ui.Hint{open}, rest...)
}

func (s *logScreen) HandleMouse(mouse ui.Mouse) {
	mouse.Y-- // the title
	if s.log != nil && s.pager.HandleMouse(mouse) {
		s.toggleFold()
	}
}

func (s *logScreen) Handlers() ui.Handlers {
	const noErrors = "this log has no error that revq knows"
	browse := ui.On(keys.BrowseLog, s.browse).OffIf(s.job.URL == "", "this job has no link")
	switch {
	case s.err != nil:
		return ui.Handlers{browse, ui.On(keys.Open, s.browse)}
	case s.log == nil:
		return ui.Handlers{browse}
	}
	handlers := append(s.pager.Handlers(),
		browse,
		s.openHandler(),
		ui.On(keys.NextError, func() { s.stepError(1) }).OffIf(len(s.errors) == 0, noErrors),
		ui.On(keys.PrevError, func() { s.stepError(-1) }).OffIf(len(s.errors) == 0, noErrors),
		ui.On(keys.SelectLog, s.toggleSelection),
		ui.On(keys.CopyLog, s.copySelection),
		ui.On(keys.Search, func() { dialog.Ask(s.host, "Search:", "", s.search) }),
		ui.On(keys.NextMatch, func() { s.showMatch(s.firstMatchFrom(s.cursorLine() + 1)) }),
		ui.On(keys.PrevMatch, func() { s.showMatch(s.firstMatchFrom(s.cursorLine()) - 1) }),
	)
	if s.anchor != noAnchor {
		return append(handlers, ui.On(keys.Back, s.toggleSelection))
	}
	return handlers
}

func (s *logScreen) openHandler() ui.Handler {
	if place, ok := s.placeAtCursor(); ok {
		return ui.On(keys.Open, func() { s.options.GoTo(s.detail, place, func() { s.host.Pop(s) }) })
	}
	_, isInFold := s.foldAround(s.cursorLine())
	return ui.On(keys.Open, s.toggleFold).OffIf(!isInFold, "this line names no file, and is in no group that folds")
}

// browse opens the job that the cursor is in, if the log is of several.
func (s *logScreen) browse() {
	if s.log == nil {
		s.options.Browse(s.job.URL)
		return
	}
	s.options.Browse(s.log.PartAt(s.cursorLine()).URL)
}

func (s *logScreen) cursorLine() int { return s.lineOf(s.pager.Cursor.Item) }

func (s *logScreen) toggleFold() {
	if fold, inside := s.foldAround(s.cursorLine()); inside {
		s.unfolded[fold.Start] = !s.unfolded[fold.Start]
		s.refold()
		s.pager.Cursor = ui.Position{Item: s.rowOf(fold.Start)}
	}
}

func (s *logScreen) firstMatchFrom(line int) int {
	at, _ := slices.BinarySearch(s.matches, line)
	return at
}

func (s *logScreen) search(needle string) {
	s.host.Go(func(context.Context) func() {
		matches := s.log.Search(needle)
		return func() {
			s.needle = strings.ToLower(needle)
			s.matches = matches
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
