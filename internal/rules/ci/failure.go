package ci

import (
	"cmp"
	"slices"
	"strings"

	"revq/internal/rules/safetext"
)

// Limits on what is kept of a log's failures.
const (
	mostFailures = 1000
	mostMentions = 10_000 // a log that repeats its failures more often than this is not parsed further
	longestText  = 400    // bytes of a name or a message
)

// Failure is a failed test, or an error of a compiler or a linker.
type Failure struct {
	Cause   Cause  // TestFailure or BuildError
	Name    string // the test's, or the error's place
	Message string `json:",omitempty"`
	Place   Place  `json:",omitzero"`
	Line    int    // of the log: the one that best explains it
}

func (f Failure) String() string {
	if f.Message == "" {
		return f.Name
	}
	return f.Name + ": " + f.Message
}

// Identity is the same for two mentions of one failure.
func (f Failure) Identity() string {
	if f.Cause == TestFailure {
		return f.Name
	}
	return f.String()
}

// copyStart copies the start of a text, so that a long line is not held for the sake of a few words.
func copyStart(text string) string {
	return strings.Clone(safetext.Truncate(strings.TrimSpace(text), longestText))
}

// extractorWords are in every line that the extractor must see outside a report.
var extractorWords = []string{
	"====", "=== ", "___ ", "FAIL", "ERROR", "[ RUN", ": Failure", "***F", "***E", "***T", "***N", "100% tests",
	" error", "fatal", "undefined reference", "multiple definition", "ld: c", "ld: l", "ld: s", "ld: U",
}

// reportStyle is whose account of a failure is being read.
type reportStyle int

const (
	noReport      reportStyle = iota
	pytestReports             // FAILURES or ERRORS, with a heading for each test
	looseReports              // such headings by themselves, which may be anything until an E line follows
	pythonReport              // a traceback of unittest's
	gtestRun                  // from a test's RUN to its result
	ctestSummary              // "The following tests FAILED"
)

// extractor lists a log's failures. A runner tells of each test twice, far apart: in a report,
// which says why, and in a summary, which has its whole name. So they are kept apart, and joined at the end.
type extractor struct {
	named    []Failure
	indexOf  map[string]int // into named
	reports  []Failure      // under the short names of their headings; with no Cause while in doubt
	mentions int
	isCut    bool

	// CTest may repeat a test until it passes, so its results count only if its summary has them too.
	ctestResults map[string]Failure // since the last summary
	summarized   map[string]Failure // those before the last summary

	style     reportStyle
	report    *Failure // the one being read, if any
	running   string   // gtest's present test
	wanted    int      // how many more lines belong to the report's message
	afterRule bool     // the line before was a row of equals signs
}

func (e *extractor) isInReport() bool { return e.style != noReport || e.afterRule }

func (e *extractor) isSpent() bool { return e.mentions >= mostMentions }

func (e *extractor) mention() {
	e.mentions++
	e.isCut = e.isCut || e.isSpent()
}

func (e *extractor) see(number int, line string) {
	line = strings.TrimPrefix(line, errorMark)
	isTaken := e.seeUnittest(number, line) || e.seePytest(number, line) ||
		e.seeGtest(number, line) || e.seeCtest(number, line)
	if isTaken {
		return
	}
	if failure, ok := parseBuildError(line); ok {
		failure.Line = number
		e.add(failure)
	}
}

// add records a failure once, and lets a later mention supply the message.
func (e *extractor) add(failure Failure) {
	e.mention()
	key := failure.Identity()
	if at, isKnown := e.indexOf[key]; isKnown {
		if known := &e.named[at]; known.Message == "" && failure.Message != "" {
			known.Message = copyStart(failure.Message)
			known.Line = failure.Line
		}
		return
	}
	if len(e.named) == mostFailures {
		e.isCut = true
		return
	}
	if e.indexOf == nil {
		e.indexOf = map[string]int{}
	}
	failure.Name = copyStart(failure.Name)
	failure.Message = copyStart(failure.Message)
	failure.Place.Path = copyStart(failure.Place.Path)
	e.indexOf[strings.Clone(key)] = len(e.named)
	e.named = append(e.named, failure)
}

func (e *extractor) addTest(number int, name, message string) {
	e.add(Failure{Cause: TestFailure, Name: name, Message: message, Line: number})
}

func (e *extractor) startReport(number int, name string) {
	e.report = nil
	e.mention()
	if len(e.reports) == mostFailures {
		e.isCut = true
		return
	}
	e.reports = append(e.reports, Failure{Name: copyStart(name), Line: number})
	e.report = &e.reports[len(e.reports)-1]
	if e.style != looseReports {
		e.report.Cause = TestFailure
	}
}

func (e *extractor) endReport() {
	e.style = noReport
	e.report = nil
}

// explain gives the report its message, unless it has one.
func (e *extractor) explain(number int, message string) {
	if e.report != nil && e.report.Message == "" {
		e.report.Cause = TestFailure
		e.report.Message = copyStart(message)
		e.report.Line = number
	}
}

// failures joins the summaries to the reports, in the order of the log.
func (e *extractor) failures() []Failure {
	e.addCtestResults()
	unclaimed := map[string][]Failure{}
	for _, report := range e.reports {
		unclaimed[report.Name] = append(unclaimed[report.Name], report)
	}
	all := slices.Clone(e.named)
	isListed := map[string]bool{}
	for i := range all {
		failure := &all[i]
		heading := headingOf(failure.Name)
		isListed[heading] = true
		if reports := unclaimed[heading]; len(reports) > 0 {
			failure.Message = cmp.Or(reports[0].Message, failure.Message) // a summary's is cut to the terminal
			failure.Place = reports[0].Place
			failure.Line = reports[0].Line
			unclaimed[heading] = reports[1:]
		}
	}
	for _, report := range e.reports {
		report.Name = cmp.Or(report.Name, report.Place.String())
		if report.Cause != "" && !isListed[report.Name] {
			isListed[report.Name] = true
			all = append(all, report)
		}
	}
	slices.SortStableFunc(all, func(a, b Failure) int { return cmp.Compare(a.Line, b.Line) })
	return all
}
