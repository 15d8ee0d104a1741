package ci

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"revq/internal/rules/safetext"
)

// Cause is the kind of error that best explains a failure. It is empty if there is none that revq knows.
type Cause string

// The causes.
const (
	RunnerLost  Cause = "the runner was lost"
	TimedOut    Cause = "the job timed out"
	GPUError    Cause = "GPU error"
	BuildError  Cause = "build error"
	Crash       Cause = "crash"
	TestFailure Cause = "test failure"
	Exception   Cause = "exception"
	OtherError  Cause = "error"
)

const (
	longestJudged = 4096 // bytes of a line
	mostTierHits  = 200
)

// tier recognises one kind of error. Only a line with one of its needles is looked at more closely.
type tier struct {
	cause   Cause
	needles []string
	accepts func(line string) bool // nil if a needle is enough
}

func literalTier(cause Cause, needles ...string) tier { return tier{cause: cause, needles: needles} }

func patternTier(cause Cause, pattern string, needles ...string) tier {
	return tier{cause, needles, regexp.MustCompile(pattern).MatchString}
}

// errorTiers is ordered by how well a line explains a failure: a lost runner explains the tests
// that broke with it, and a test's report explains the exceptions that others logged. The tiers
// with no needles are those of the extractor, which knows more than one line at a time.
var errorTiers = sync.OnceValue(func() []tier {
	return []tier{
		literalTier(RunnerLost,
			"received a shutdown signal", "lost communication with", "pod failed to come online", "No space left on"),
		patternTier(TimedOut,
			`^(?:##\[error\].*has timed out after|Command took >\d+min|Cancelling nested steps due to timeout)`,
			"has timed out after", "Command took >", "Cancelling nested"),
		literalTier(GPUError, "CUDA out of memory", "CUDA error: ", "Watchdog caught collective operation timeout"),
		{cause: BuildError},
		literalTier(Crash, "Fatal Python error"),
		{cause: TestFailure},
		literalTier(Crash, "Segmentation fault", "terminate called ", "ERROR: AddressSanitizer", "! KeyboardInterrupt"),
		{cause: Exception, needles: []string{"Error", "Exception: ", "Check failed: "}, accepts: isException},
		{cause: OtherError, needles: errorWords, accepts: startsWithErrorWord},
		patternTier(OtherError, `^##\[error\]`, errorMark),
	}
})

var errorWords = []string{"FAILED: ", "CMake Error", "ERROR: ", "error: ", "fatal: ", "Error response", ">>> Lint for"}

func startsWithErrorWord(line string) bool { return startsWithAny(strings.TrimSpace(line), errorWords) }

func startsWithAny(line string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(line, word) })
}

func isException(line string) bool {
	if explanation, ok := strings.CutPrefix(line, "E "); ok {
		line = strings.TrimSpace(explanation)
	}
	kind, _, hasText := strings.Cut(line, ": ")
	isKind := (strings.HasSuffix(kind, "Error") || strings.HasSuffix(kind, "Exception")) && !strings.Contains(kind, " ")
	return (isKind && hasText) || line == "AssertionError" || strings.Contains(line, "Check failed: ")
}

// exitWords start the lines that say that a step failed, and not why.
var exitWords = []string{
	errorMark + "Process completed with exit code",
	errorMark + "Executing the custom container implementation failed",
	errorMark + "[OSDC] Step script exited",
	"ERROR: script returned exit code",
	"🚨 Error: The command exited with status",
}

// The lists of the sieve that follow those of the tiers.
const (
	extractorList = 14
	exitList      = 15
)

var errorSieve = sync.OnceValue(func() *sieve {
	var s sieve
	for i, t := range errorTiers() {
		s.add(i, t.needles)
	}
	s.add(extractorList, extractorWords)
	s.add(exitList, exitWords)
	return &s
})

// workerPrefixes are those of torchrun, Ray and vLLM, ctest, docker build, and MSBuild.
var workerPrefixes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[rank\d+\]: ?|\(\w+ pid=\d+\) |\d+:(?: |$)|#\d+ \d+\.\d+ |\d+>)+`)
})

// plainLine is a line as its program wrote it: with no colours, and no prefix of what ran the program.
func plainLine(line string) string {
	return withoutWorkerPrefix(safetext.Uncoloured(line[:min(len(line), longestJudged)]))
}

func withoutWorkerPrefix(line string) string {
	if line == "" || !strings.Contains("[(#0123456789", line[:1]) {
		return line
	}
	return line[len(workerPrefixes().FindString(line)):]
}

func (t tier) matches(line string) bool {
	isInLine := func(needle string) bool { return strings.Contains(line, needle) }
	return slices.ContainsFunc(t.needles, isInLine) && (t.accepts == nil || t.accepts(line))
}

// errorFinder is shown a log line by line, and keeps what may explain its failure.
type errorFinder struct {
	patterns  []*regexp.Regexp // the repo's own, which come before every tier
	ownHits   []int
	tiers     []tier
	sieve     *sieve
	hits      [][]int // the first lines that each tier matched
	extractor extractor
	exit      int  // the last line that says that a step failed, or -1
	inReruns  bool // within pytest's RERUNS, which tells of tries that were made up for
}

func newErrorFinder(patterns []*regexp.Regexp) *errorFinder {
	tiers := errorTiers()
	return &errorFinder{patterns: patterns, tiers: tiers, sieve: errorSieve(), hits: make([][]int, len(tiers)), exit: -1}
}

func (f *errorFinder) see(number int, line string) {
	line = safetext.Uncoloured(line[:min(len(line), longestJudged)])
	lists := f.sieve.sift(line)
	isForExtractor := !f.extractor.isSpent() && (lists.has(extractorList) || f.extractor.isInReport())
	if lists == 0 && !isForExtractor && len(f.patterns) == 0 {
		return
	}
	if strings.Contains(line, " PASSED") || strings.Contains(line, "Engine core initialization failed") {
		return
	}
	line = withoutWorkerPrefix(line)
	if strings.HasPrefix(line, "===") || strings.HasPrefix(line, errorMark) {
		f.inReruns = strings.Contains(line, "= RERUNS =")
	}
	if f.inReruns {
		return
	}
	if lists.has(exitList) && startsWithAny(line, exitWords) {
		f.extractor.endReport()
		f.exit = number // an earlier one may be of a step that is allowed to fail
		return
	}
	matchesLine := func(pattern *regexp.Regexp) bool { return pattern.MatchString(line) }
	if len(f.ownHits) < mostTierHits && slices.ContainsFunc(f.patterns, matchesLine) {
		f.ownHits = append(f.ownHits, number)
	}
	if isForExtractor {
		f.extractor.see(number, line)
	}
	for i, t := range f.tiers {
		if lists.has(i) && len(f.hits[i]) < mostTierHits && t.matches(line) {
			f.hits[i] = append(f.hits[i], number)
			return
		}
	}
}

// Findings are what a log says of why its job failed.
type Findings struct {
	Cause    Cause
	Error    int   // the line of the first real error; with no Cause, the best place to start
	Errors   []int // the lines of all its errors, in order
	Failures []Failure
	IsCut    bool // there are more failures than these
}

// result is given the log's last line, which is where to start if there is nothing better.
func (f *errorFinder) result(lastLine int) Findings {
	found := Findings{Error: lastLine, Failures: f.extractor.failures(), IsCut: f.extractor.isCut}
	if f.exit >= 0 {
		found.Error = f.exit
	}
	add := func(cause Cause, lines []int) {
		if found.Cause == "" && len(lines) > 0 {
			found.Cause = cause
			found.Error = lines[0]
		}
		found.Errors = append(found.Errors, lines...)
	}
	add(OtherError, f.ownHits)
	for i, t := range f.tiers {
		if len(t.needles) > 0 {
			add(t.cause, f.hits[i])
			continue
		}
		add(t.cause, linesOf(found.Failures, t.cause))
		if t.cause == TestFailure && len(found.Failures) > 0 {
			break // the lower tiers would repeat each failure several times
		}
	}
	slices.Sort(found.Errors)
	found.Errors = slices.Compact(found.Errors)
	return found
}

// linesOf lists where the failures of one kind are: first those that the log explains, then those that it only names.
func linesOf(failures []Failure, cause Cause) []int {
	var explained, named []int
	for _, failure := range failures {
		switch {
		case failure.Cause != cause:
		case failure.Message != "" || failure.Place.Path != "":
			explained = append(explained, failure.Line)
		default:
			named = append(named, failure.Line)
		}
	}
	slices.Sort(explained)
	return append(explained, named...)
}
