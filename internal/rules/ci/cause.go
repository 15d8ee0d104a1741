package ci

import (
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/safetext"
)

const testFailure = "test failure"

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
		literal("the runner was lost",
			"received a shutdown signal", "lost communication with", "pod failed to come online", "No space left on"),
		matching("the job timed out", `^##\[error\].*has timed out after`, "has timed out after"),
		literal("GPU error", "CUDA out of memory", "CUDA error: ", "Watchdog caught collective operation timeout"),
		matching("build error",
			`:\d+(:\d+)?: (fatal )?error: |\(\d+(,\d+)?\): (fatal )?error|undefined reference to|\bld(\.\w+)?: error: `,
			" error", "undefined reference"),
		literal("crash", "Fatal Python error"),
		matching(testFailure, `^FAILED .*::|^ERROR \S+\.py|^(FAIL|ERROR): test`, "FAIL", "ERROR"),
		matching(testFailure, `^\S+:\d+: Failure$|^\[  FAILED  \] `, ": Failure", "[  FAILED  ]"),
		matching(testFailure, `^\s+\d+ - \S+ \((Failed|Timeout|SEGFAULT|Subprocess aborted)`,
			"(Failed", "(Timeout", "(SEGFAULT", "(Subprocess"),
		matching("exception", `^(E +)?[\w.]*(Error|Exception): |^AssertionError$|Check failed: `,
			"Error", "Exception: ", "Check failed"),
		matching("error", `^FAILED: |^CMake Error|^\s*(ERROR|error): `,
			"FAILED: ", "CMake Error", "ERROR: ", "error: "),
		matching("error", `^##\[error\]`, errorMark),
	}
}

func (t tier) matches(line string) bool {
	isInLine := func(needle string) bool { return strings.Contains(line, needle) }
	if len(t.needles) > 0 && !slices.ContainsFunc(t.needles, isInLine) {
		return false
	}
	return t.pattern == nil || t.pattern.MatchString(line)
}

// errorFinder is shown a log line by line, and keeps the best explanation so far. A line number of -1 is none.
type errorFinder struct {
	tiers          []tier
	best           int  // the first tier that has matched, or len(tiers)
	line           int  // where it first matched
	exit           int  // the last "Process completed" line
	reruns         bool // within pytest's RERUNS, which tells of tries that were made up for
	failures       int  // pytest's FAILURES heading
	report         int  // the first test's heading under it
	assertion      int  // the first E line under it
	workerPrefixes *regexp.Regexp
}

func newErrorFinder(patterns []*regexp.Regexp) *errorFinder {
	f := &errorFinder{exit: -1, failures: -1, report: -1, assertion: -1}
	// The prefixes are those of torchrun, Ray and vLLM, ctest, and docker build.
	f.workerPrefixes = regexp.MustCompile(`^(\[rank\d+\]: ?|\(\w+ pid=\d+\) |\d+: |#\d+ \d+\.\d+ )+`)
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
	if line != "" && strings.Contains("[(#0123456789", line[:1]) {
		line = line[len(f.workerPrefixes.FindString(line)):]
	}
	if strings.HasPrefix(line, "===") || strings.HasPrefix(line, errorMark) {
		f.reruns = strings.Contains(line, "= RERUNS =")
	}
	switch {
	case f.reruns, strings.Contains(line, " PASSED"), strings.Contains(line, "Engine core initialization failed"):
		return
	case strings.HasPrefix(line, errorMark+"Process completed with exit code"):
		f.exit = number
		return
	case f.failures < 0 && (strings.Contains(line, "= FAILURES =") || strings.Contains(line, "= ERRORS =")):
		f.failures = number
	case f.failures >= 0 && f.report < 0 && strings.HasPrefix(line, "___"):
		f.report = number
	case f.failures >= 0 && f.assertion < 0 && strings.HasPrefix(line, "E  "):
		f.assertion = number
	}
	if i := slices.IndexFunc(f.tiers[:f.best], func(t tier) bool { return t.matches(line) }); i >= 0 {
		f.best = i
		f.line = number
	}
}

func (f *errorFinder) result(lines int) (line int, cause string) {
	noDeeperCause := f.best >= slices.IndexFunc(f.tiers, func(t tier) bool { return t.cause == testFailure })
	switch {
	case noDeeperCause && f.assertion >= 0:
		return f.assertion, testFailure
	case noDeeperCause && f.report >= 0:
		return f.report, testFailure
	case f.best < len(f.tiers):
		return f.line, f.tiers[f.best].cause
	case f.exit >= 0:
		return f.exit, ""
	}
	return max(lines-1, 0), ""
}
