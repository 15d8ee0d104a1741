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
	DiskFull    Cause = "the disk is full"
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
		literalTier(RunnerLost, "received a shutdown signal", "lost communication with", "pod failed to come online"),
		literalTier(DiskFull, "No space left on", "no space left on"),
		patternTier(TimedOut,
			`^(?:##\[error\].*has timed out after|Command took >\d+min|Cancelling nested steps due to timeout)`,
			"has timed out after", "Command took >", "Cancelling nested"),
		literalTier(GPUError, "CUDA out of memory", "CUDA error: ", "Watchdog caught collective operation timeout"),
		{cause: BuildError},
		literalTier(Crash, "Fatal Python error"),
		{cause: TestFailure},
		literalTier(Crash, "Segmentation fault", "terminate called ", "! KeyboardInterrupt",
			"(core dumped)", "Received signal: SIG"),
		patternTier(Crash, `(?:ERROR|WARNING|SUMMARY): \w+Sanitizer: `, "Sanitizer: "),
		{cause: Exception, needles: []string{"Error", "Exception: ", "Check failed: "}, accepts: isException},
		{cause: OtherError, needles: errorWords, accepts: startsWithErrorWord},
		patternTier(OtherError, `^##\[error\]`, errorMark),
	}
})

var errorWords = []string{"FAILED: ", "CMake Error", "ERROR: ", "error: ", "fatal: ", "Error response", ">>> Lint for"}

func startsWithErrorWord(line string) bool { return startsWithAny(strings.TrimSpace(line), errorWords) }

// lazyPattern compiles on first use, so that a start that reads no log does not pay for it.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func containsAny(line string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) })
}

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

// harmlessWords are in lines that may quote an error, and are not one.
var harmlessWords = []string{" PASSED", " SKIPPED", " XFAIL", "pip's dependency resolver does not"}

func isHarmless(line string) bool {
	return strings.HasPrefix(line, "SKIP") || strings.HasPrefix(line, "XFAIL") || containsAny(line, harmlessWords)
}

// isEchoOfCause reports whether a text only passes on that a worker of vLLM's has died of an earlier error.
func isEchoOfCause(text string) bool {
	return strings.Contains(text, "Engine core initialization failed")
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
	return containsAny(line, t.needles) && (t.accepts == nil || t.accepts(line))
}
