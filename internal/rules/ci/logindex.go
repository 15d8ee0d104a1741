package ci

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/safetext"
)

const (
	logStride   = 128
	mostFolds   = 100_000 // later sections are shown open
	longestEcho = 2000    // lines of a step's script
)

// Fold is a range of lines, the last one excluded.
type Fold struct{ Start, End int }

// LogIndex is what one pass over a log finds.
type LogIndex struct {
	Findings
	Lines   int
	IsBlank bool
	Folds   []Fold
	strides []int64 // the offset of every logStride-th line
}

// LogOptions say how to read a log.
type LogOptions struct {
	System   System
	Patterns []*regexp.Regexp // the repo's own for an error, tried before the usual ones
	Passed   []string         // the sections that are known to have passed
	TimedOut bool             // the CI system says that it stopped the job, which the log may not
}

// Seek gives the offset of a line at or before the wanted one, and how many lines to skip from there.
func (x *LogIndex) Seek(line int) (offset int64, skip int) {
	return x.strides[line/logStride], line % logStride
}

// IndexLog reads a log once.
func IndexLog(log io.Reader, options LogOptions) (*LogIndex, error) {
	x := &indexer{
		LogOptions: options,
		index:      &LogIndex{strides: []int64{0}, IsBlank: true},
		likely:     newErrorFinder(options.Patterns),
		unlikely:   newErrorFinder(options.Patterns),
		start:      -1,
	}
	for line, err := range LogLines(log) {
		if err != nil {
			return nil, err
		}
		x.see(line)
	}
	return x.finish(), nil
}

// indexer folds a log's sections, and shows their lines to a finder. In Actions, a step's first group is
// called "Run …" and echoes its script, whose text is no error. But a script may give its own groups
// such names too. So those groups go to a second finder, which is used if the first finds little,
// and which never sees a group that a "shell:" line proves to be an echo.
type indexer struct {
	LogOptions
	index            *LogIndex
	likely, unlikely *errorFinder
	steps            stepList

	start      int // of the open section, or -1
	hasPassed  bool
	isUnlikely bool
	mayBeEcho  bool
	held       []string // the section's lines, while it may be an echo
}

func (x *indexer) see(line LogLine) {
	number := x.index.Lines
	switch title, opens := x.System.Opens(line.Text); {
	case opens:
		x.closeSection(number)
		x.start = number
		x.mayBeEcho = x.System == GitHubActions && strings.HasPrefix(title, "Run ")
		x.isUnlikely = x.mayBeEcho
		x.hasPassed = slices.Contains(x.Passed, title)
	case x.start >= 0 && x.System.Closes(line.Text):
		x.closeSection(number + 1)
	case x.hasPassed: // its errors were tolerated
	case x.mayBeEcho:
		x.hold(line.Text)
	case x.isUnlikely:
		x.unlikely.see(number, line.Text)
	default:
		x.likely.see(number, line.Text)
	}
	if strings.HasPrefix(line.Text, errorMark) {
		x.steps.fail()
	}
	x.index.IsBlank = x.index.IsBlank && strings.TrimSpace(safetext.Uncoloured(line.Text)) == ""
	x.index.Lines++
	if x.index.Lines%logStride == 0 {
		x.index.strides = append(x.index.strides, line.Next)
	}
}

func (x *indexer) hold(text string) {
	if strings.HasPrefix(text, "shell: ") {
		x.steps.start(x.start)
		x.held = nil
		x.mayBeEcho = false
		return
	}
	x.held = append(x.held, strings.Clone(text[:min(len(text), longestJudged)]))
	if len(x.held) == longestEcho {
		x.release()
	}
}

// release judges the lines that were held, which were no echo after all.
func (x *indexer) release() {
	for i, text := range x.held {
		x.unlikely.see(x.start+1+i, text)
	}
	x.held = nil
	x.mayBeEcho = false
}

func (x *indexer) closeSection(end int) {
	x.release()
	if x.start >= 0 && len(x.index.Folds) < mostFolds {
		x.index.Folds = append(x.index.Folds, Fold{x.start, end})
	}
	x.start = -1
	x.isUnlikely = false
	x.hasPassed = false
}

func (x *indexer) finish() *LogIndex {
	x.closeSection(x.index.Lines)
	lastLine := max(x.index.Lines-1, 0)
	likely := x.likely.result(lastLine, &x.steps)
	unlikely := x.unlikely.result(lastLine, &x.steps)
	hasOnlyErrors := likely.Cause == "" && unlikely.Cause != ""
	hasOnlyFailures := likely.Cause == OtherError && len(likely.Failures) == 0 && len(unlikely.Failures) > 0
	x.index.Findings = likely
	if hasOnlyErrors || hasOnlyFailures {
		x.index.Findings = unlikely
	}
	if x.TimedOut && len(x.index.Failures) == 0 {
		x.index.Cause = TimedOut
		x.index.Error = lastLine
	}
	return x.index
}

// Excerpt is the range of at most so many lines that is best worth reading.
func (x *LogIndex) Excerpt(length int) Fold {
	end := min(max(x.Error-length/2, 0)+length, x.Lines)
	if x.Cause == "" {
		end = min(x.Error+1, x.Lines)
	}
	return Fold{max(end-length, 0), end}
}

// From is the range in a text in which its own starts at a line.
func (f Fold) From(start int) Fold { return Fold{f.Start + start, f.End + start} }
