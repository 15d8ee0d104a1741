package ci

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	gtestFailure = lazyPattern(`^(?:(.+):(\d+): Failure$|(.+)\((\d+)\): error: (.*)|unknown file: (?:Failure$|error: ))`)
	ctestResult  = lazyPattern(`Test +#\d+: (.+?) \.* *\*\*\*(Failed|Timeout|Not Run |Exception: [A-Za-z]+(?: [a-z]+)*)`)
	ctestListed  = lazyPattern(`^\s*\d+ - (.+?) \(([A-Z][\w ]*)\)`)
	// gcc and clang write file:1:2, and MSVC and nvcc write file(1,2).
	sourcePlace = lazyPattern(`^(.+?)(?::(\d+)(?::\d+)?| ?\((\d+)(?:, ?\d+)*\))$`)
	endsInTime  = lazyPattern(`(?:^|[ T])\d\d:\d\d:\d\d$`)
	diagnostic  = lazyPattern(`^(?:fatal |catastrophic |internal compiler |Command line )?error` +
		`(?: ([A-Z]+\d+|#[\w-]+))? ?(?:: +(.*)|$)`)
	buildTool = lazyPattern(`^(?:\S*[/\\-])?(?:ld(?:64)?(?:\.\w+)?|lld-link|cc1\w*|[gc]\+\+|g?cc|clang(?:\+\+|-cl)?)` +
		`(?:-\d+)?(?:\.exe)?$`)
	cudaToolError = lazyPattern(`^(nvcc|ptxas|nvlink)\b.*?(?:fatal|error) +: (.*)`)
	// GNU's linker and Apple's do not call their errors so.
	linkerError = lazyPattern(`: ((?:undefined reference to|multiple definition of) .*)|(?:^|[/ -])ld: (cannot find .*|` +
		`cannot open .*|library .*not found.*|symbol\(s\) not found.*|Undefined symbols.*)`)
	msbuildSuffix = lazyPattern(` \[[^\[\]]+\.vcxproj\]$`)
)

// seeGtest reports whether the line was GoogleTest's.
func (e *extractor) seeGtest(number int, line string) bool {
	const messageLines = 5
	if name, ok := strings.CutPrefix(line, "[ RUN      ] "); ok {
		e.endReport()
		e.style = gtestRun
		e.running = copyStart(name)
		return true
	}
	if _, result, ok := strings.Cut(line, "[  FAILED  ] "); ok {
		e.seeGtestResult(number, result)
		return true
	}
	if e.style != gtestRun && strings.HasSuffix(line, ": Failure") && gtestFailure().MatchString(line) {
		e.endReport()
		e.style = gtestRun
		e.running = "" // --gtest_brief names a test only after its report
	}
	switch {
	case e.style != gtestRun:
		return false
	case strings.Contains(line, "[       OK ]"), strings.Contains(line, "[  SKIPPED ]"):
		e.endReport()
	case e.report == nil && e.startGtestReport(number, line):
		e.wanted = messageLines
	case e.report == nil && containsAny(line, crashWords):
		e.startReport(number, e.running)
		e.explain(number, line)
		e.endReport()
	case e.wanted > 0 && e.report != nil && line != "" && !gtestFailure().MatchString(line):
		e.wanted--
		e.report.Message = copyStart(e.report.Message + " " + strings.TrimSpace(line))
	default:
		e.wanted = 0
		return false
	}
	return true
}

func (e *extractor) seeGtestResult(number int, result string) {
	name, _, _ := strings.Cut(result, " ")
	name = strings.TrimSuffix(name, ",")
	if strings.Contains(name, ".") { // and not the count of them
		if e.report != nil && e.report.Name == "" {
			e.report.Name = copyStart(name)
		}
		e.addTest(number, name, "")
	}
	e.endReport()
}

// crashWords are the last words of a test that takes its program down, and so gets no result.
var crashWords = []string{
	"Segmentation fault", "Check failed: ", "terminate called", "ERROR: AddressSanitizer", "(core dumped)", "' failed.",
}

func (e *extractor) startGtestReport(number int, line string) bool {
	if !strings.HasSuffix(line, ": Failure") && !strings.Contains(line, ": error: ") {
		return false
	}
	match := gtestFailure().FindStringSubmatch(line)
	if match == nil {
		return false
	}
	e.startReport(number, e.running)
	if e.report != nil {
		sourceLine, _ := strconv.Atoi(match[2] + match[4])
		e.report.Place = Place{copyStart(match[1] + match[3]), sourceLine}
		e.report.Message = copyStart(match[5])
	}
	return true
}

// seeCtest reports whether the line was CTest's.
func (e *extractor) seeCtest(number int, line string) bool {
	switch {
	case strings.HasPrefix(line, "100% tests passed"):
		e.ctestResults = nil
	case strings.HasPrefix(line, "The following tests FAILED"):
		e.endReport()
		e.style = ctestSummary
		e.summarized = e.ctestResults
		e.ctestResults = nil
	case e.style == ctestSummary && line != "":
		return e.seeCtestSummary(number, line)
	case strings.Contains(line, "***") && !strings.Contains(line, "(Disabled)"):
		return e.seeCtestResult(number, line)
	default:
		return false
	}
	return true
}

func (e *extractor) seeCtestResult(number int, line string) bool {
	failure, ok := parseCtest(ctestResult(), number, line)
	if !ok {
		return false
	}
	if e.ctestResults == nil {
		e.ctestResults = map[string]Failure{}
	}
	if _, isKnown := e.ctestResults[failure.Name]; !isKnown {
		e.ctestResults[failure.Name] = failure
	}
	e.mention()
	return true
}

func (e *extractor) seeCtestSummary(number int, line string) bool {
	failure, ok := parseCtest(ctestListed(), number, line)
	if !ok {
		e.endReport()
		return false
	}
	if result, ok := e.summarized[failure.Name]; ok {
		e.add(result) // its line is beside the test's output
	}
	e.add(failure)
	return true
}

// addCtestResults takes those of a run that never came to its summary.
func (e *extractor) addCtestResults() {
	byLine := func(a, b Failure) int { return cmp.Compare(a.Line, b.Line) }
	for _, result := range slices.SortedFunc(maps.Values(e.ctestResults), byLine) {
		e.add(result)
	}
	e.ctestResults = nil
}

func parseCtest(pattern *regexp.Regexp, number int, line string) (Failure, bool) {
	match := pattern.FindStringSubmatch(line)
	if match == nil {
		return Failure{}, false
	}
	how := strings.TrimPrefix(strings.TrimSpace(match[2]), "Exception: ")
	if how == "Failed" { // which explains nothing
		how = ""
	}
	return Failure{Cause: TestFailure, Name: copyStart(match[1]), Message: copyStart(how), Line: number}, true
}

// parseBuildError reads a line of gcc, clang, nvcc or MSVC, or of their linkers.
func parseBuildError(line string) (Failure, bool) {
	if message, ok := parseLinkerError(line); ok {
		return Failure{Cause: BuildError, Name: "ld", Message: message}, true
	}
	if !strings.Contains(line, " error") && !strings.Contains(line, "fatal") {
		return Failure{}, false
	}
	line = withoutWorkerPrefix(strings.TrimSpace(line))
	if match := cudaToolError().FindStringSubmatch(line); match != nil {
		return Failure{Cause: BuildError, Name: match[1], Message: match[2]}, true
	}
	origin, rest, _ := strings.Cut(line, ": ")
	words := diagnostic().FindStringSubmatch(rest)
	if words == nil {
		return Failure{}, false
	}
	origin = strings.TrimSpace(origin)
	code := words[1]
	failure := Failure{Cause: BuildError, Name: origin, Message: strings.TrimSpace(code + " " + words[2])}
	if strings.HasSuffix(failure.Message, "proj]") {
		failure.Message = msbuildSuffix().ReplaceAllString(failure.Message, "")
	}
	if strings.HasPrefix(code, "MSB") || isAftermath(failure.Message) {
		return Failure{}, false
	}
	place := sourcePlace().FindStringSubmatch(origin)
	if place != nil && !endsInTime().MatchString(origin) {
		sourceLine, _ := strconv.Atoi(cmp.Or(place[2], place[3]))
		failure.Place = Place{place[1], sourceLine}
		failure.Name = failure.Place.String()
		return failure, true
	}
	return failure, code != "" || buildTool().MatchString(origin)
}

func parseLinkerError(line string) (message string, ok bool) {
	if !strings.Contains(line, "ld: ") && !strings.Contains(line, " reference to ") &&
		!strings.Contains(line, " definition of ") {
		return "", false
	}
	match := linkerError().FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}

// isAftermath reports whether a message only says that there were errors.
func isAftermath(message string) bool {
	return startsWithAny(message, []string{"linker command failed", "LNK1120", "U1077"})
}
