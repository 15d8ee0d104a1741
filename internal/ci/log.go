package ci

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"revq/internal/safetext"
)

// longestLogLine is where a line is cut. Real ones reach 150 kB.
const longestLogLine = 256 << 10

// LogLine is one line of a job's log, without its timestamp. It may hold colours.
type LogLine struct {
	Text string
	Next int64 // the offset of the line after it
}

const (
	groupMark    = "##[group]"
	groupEndMark = "##[endgroup]"
	errorMark    = "##[error]"
)

// LogLines streams a log in constant memory.
func LogLines(log io.Reader) iter.Seq2[LogLine, error] {
	return func(yield func(LogLine, error) bool) {
		reader := bufio.NewReaderSize(log, longestLogLine)
		for offset := int64(0); ; {
			raw, err := reader.ReadSlice('\n')
			text := string(raw)
			offset += int64(len(raw))
			if errors.Is(err, bufio.ErrBufferFull) {
				text = strings.ToValidUTF8(text, "") + " [line cut]"
			}
			for errors.Is(err, bufio.ErrBufferFull) {
				raw, err = reader.ReadSlice('\n')
				offset += int64(len(raw))
			}
			if text != "" && !yield(LogLine{tidy(text), offset}, nil) {
				return
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(LogLine{}, err)
				}
				return
			}
		}
	}
}

func tidy(line string) string {
	const stamp = len("2026-07-30T13:29:28.1941597Z")
	line = strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n")
	if len(line) >= stamp && line[4] == '-' && line[10] == 'T' && line[stamp-1] == 'Z' {
		line = strings.TrimPrefix(line[stamp:], " ")
	}
	// A progress bar redraws itself after each CR; only its last state was ever meant to be read.
	return line[strings.LastIndexByte(line, '\r')+1:]
}

// Group returns the title of the fold that this line opens.
func (l LogLine) Group() (title string, ok bool) { return strings.CutPrefix(l.Text, groupMark) }

// EndsGroup reports whether the line closes a fold.
func (l LogLine) EndsGroup() bool { return strings.HasPrefix(l.Text, groupEndMark) }

// tier recognises one kind of error. The needles spare most lines the regular expression.
type tier struct {
	cause   string
	needles []string
	pattern *regexp.Regexp
}

// errorTiers is ordered by how well a line explains a failure: a lost runner explains the tests
// that broke with it, and a test's report explains the summary that names it.
func errorTiers() []tier {
	literal := func(cause string, needles ...string) tier { return tier{cause: cause, needles: needles} }
	matching := func(cause, pattern string, needles ...string) tier {
		return tier{cause, needles, regexp.MustCompile(pattern)}
	}
	return []tier{
		literal("the runner was lost", "received a shutdown signal", "lost communication with", "pod failed to come online", "has timed out after", "No space left on"),
		literal("GPU error", "CUDA out of memory", "CUDA error: ", "Watchdog caught collective operation timeout"),
		matching("build error", `:\d+(:\d+)?: (fatal )?error: |\(\d+\): (fatal )?error|undefined reference to`, " error", "undefined reference"),
		matching("test failure", `^FAILED .*::|^ERROR \S+\.py|^(FAIL|ERROR): test`, "FAIL", "ERROR"),
		matching("test failure", `^\S+:\d+: Failure$|^\[  FAILED  \] `, ": Failure", "[  FAILED  ]"),
		matching("test failure", `^\s+\d+ - \S+ \((Failed|Timeout|SEGFAULT)`, "(Failed", "(Timeout", "(SEGFAULT"),
		matching("exception", `^(E +)?[\w.]*(Error|Exception): |Check failed: `, "Error: ", "Exception: ", "Check failed"),
		matching("error", `^FAILED: |^CMake Error|^\s*(ERROR|error): `, "FAILED: ", "CMake Error", "ERROR: ", "error: "),
		matching("error", `^##\[error\]`, errorMark),
	}
}

func (t tier) matches(line string) bool {
	if len(t.needles) > 0 && !slices.ContainsFunc(t.needles, func(needle string) bool { return strings.Contains(line, needle) }) {
		return false
	}
	return t.pattern == nil || t.pattern.MatchString(line)
}

// Fold is a range of lines, the last one excluded.
type Fold struct{ Start, End int }

// LogIndex is what one pass over a log finds.
type LogIndex struct {
	Lines   int
	Folds   []Fold
	Error   int     // the line of the first real error; with no Cause, the best place to start
	Cause   string  // the kind of error
	strides []int64 // the offset of every logStride-th line
}

const logStride = 128

// Seek gives the offset of a line at or before the wanted one, and how many lines to skip from there.
func (x *LogIndex) Seek(line int) (offset int64, skip int) {
	return x.strides[line/logStride], line % logStride
}

// IndexLog reads a log once. The repo's own patterns are tried before the usual ones.
func IndexLog(log io.Reader, patterns []*regexp.Regexp) (*LogIndex, error) {
	index, finder := &LogIndex{strides: []int64{0}}, newErrorFinder(patterns)
	open, script := -1, false
	for line, err := range LogLines(log) {
		if err != nil {
			return nil, err
		}
		if title, ok := line.Group(); ok {
			open, script = index.Lines, strings.HasPrefix(title, "Run ")
		} else if line.EndsGroup() && open >= 0 {
			index.Folds = append(index.Folds, Fold{open, index.Lines + 1})
			open, script = -1, false
		} else if !script { // a step's first group echoes its script, not its output
			finder.see(index.Lines, line.Text)
		}
		if index.Lines++; index.Lines%logStride == 0 {
			index.strides = append(index.strides, line.Next)
		}
	}
	index.Error, index.Cause = finder.result(index.Lines)
	return index, nil
}

type errorFinder struct {
	tiers          []tier
	best, line     int
	exit           int // the last "Process completed" line
	failures       int // pytest's FAILURES heading
	assertion      int // the first E line under it
	workerPrefixes *regexp.Regexp
}

func newErrorFinder(patterns []*regexp.Regexp) *errorFinder {
	f := &errorFinder{exit: -1, failures: -1, assertion: -1, workerPrefixes: regexp.MustCompile(`^(\[rank\d+\]: ?|\(\w+ pid=\d+\) )+`)}
	for _, pattern := range patterns {
		f.tiers = append(f.tiers, tier{cause: "error", pattern: pattern})
	}
	f.tiers = append(f.tiers, errorTiers()...)
	f.best = len(f.tiers)
	return f
}

func (f *errorFinder) see(number int, line string) {
	const longestJudged = 4096
	line = safetext.Uncoloured(line[:min(len(line), longestJudged)])
	if strings.HasPrefix(line, "[rank") || strings.HasPrefix(line, "(") {
		line = f.workerPrefixes.ReplaceAllString(line, "")
	}
	switch {
	case strings.HasPrefix(line, errorMark+"Process completed with exit code"):
		f.exit = number
		return
	case f.failures < 0 && (strings.Contains(line, "= FAILURES =") || strings.Contains(line, "= ERRORS =")):
		f.failures = number
	case f.failures >= 0 && f.assertion < 0 && strings.HasPrefix(line, "E  "):
		f.assertion = number
	}
	if i := slices.IndexFunc(f.tiers[:f.best], func(t tier) bool { return t.matches(line) }); i >= 0 {
		f.best, f.line = i, number
	}
}

func (f *errorFinder) result(lines int) (line int, cause string) {
	const pytestRank = 6 // from the end of the tiers
	switch {
	case f.assertion >= 0 && f.best >= len(f.tiers)-pytestRank:
		return f.assertion, "test failure"
	case f.best < len(f.tiers):
		return f.line, f.tiers[f.best].cause
	case f.exit >= 0:
		return f.exit, ""
	}
	return max(lines-1, 0), ""
}

// Excerpt is the range of lines worth reading around the error.
func (x *LogIndex) Excerpt() Fold {
	const before, length = 40, 80
	end := min(max(x.Error-before, 0)+length, x.Lines)
	if x.Cause == "" {
		end = min(x.Error+1, x.Lines)
	}
	return Fold{max(end-length, 0), end}
}
