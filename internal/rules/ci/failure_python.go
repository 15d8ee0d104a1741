package ci

import (
	"strings"
)

var (
	// A summary's line, which pytest-xdist may put after a worker's name, and PyTorch before a time.
	pytestSummary = lazyPattern(`^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(?:FAILED|ERROR) (?:\[[\d.]+s\] )?` +
		`([^\s:]+::[^\s\[]+(?:\[.*?\])?|[^\s:]+\.py)(?: - (.*)| *)$`)
	pytestProgress = lazyPattern(`^([^\s:]+::[^\s\[]+(?:\[.*\])?)(?: <- \S+)? (?:FAILED|ERROR)(?: |$)`)
	pytestHeading  = lazyPattern(`^_+ (?:ERROR (?:collecting|at \w+ of) |\[doctest\] )?(.*[^_ ].*?) _+$`)
	// Old versions leave out the underscores that a long name has no room for.
	pytestBareHeading = lazyPattern(`^ (\w[\w.]*(?:\[.*\])?) _?$`)

	unittestResult = lazyPattern(`^(?:FAIL|ERROR)(?: \[[\d.]+s\])?: (.+)`)
	unittestName   = lazyPattern(`^(?:test|setUp|tearDown)\w* \([\w.]+\)`)
	exceptionLine  = lazyPattern(`^(?:\w+\.)*(?:\w*(?:Error|Exception|Exit|Expired|Interrupt)|Failed|Unsupported)(?:: |$)`)
)

// headingOf is what pytest puts above a test's report: "Class.test[a::b]" for "file.py::Class::test[a::b]".
func headingOf(name string) string {
	_, test, hasFile := strings.Cut(name, "::")
	if !hasFile {
		return name
	}
	function, _, _ := strings.Cut(test, "[")
	return strings.ReplaceAll(function, "::", ".") + test[len(function):]
}

// seePytest reports whether the line was pytest's.
func (e *extractor) seePytest(number int, line string) bool {
	if strings.HasPrefix(line, "=") && strings.HasSuffix(line, "=") && strings.Contains(line, "= ") {
		e.endReport()
		if strings.Contains(line, "= FAILURES =") || strings.Contains(line, "= ERRORS =") {
			e.style = pytestReports
		}
		return true
	}
	if name, message, ok := parsePytestResult(line); ok {
		e.addTest(number, name, message)
		return true
	}
	if e.style == noReport && strings.HasPrefix(line, "___") && pytestHeading().MatchString(line) {
		e.style = looseReports
	}
	if e.style != pytestReports && e.style != looseReports {
		return false
	}
	switch {
	case strings.HasPrefix(line, "_"):
		if heading := pytestHeading().FindStringSubmatch(line); heading != nil {
			e.startReport(number, heading[1])
		}
	case e.style == pytestReports && isBareHeading(line):
		e.startReport(number, pytestBareHeading().FindStringSubmatch(line)[1])
	case len(e.reports) == 0 && strings.HasPrefix(line, "E  "): // its heading was lost
		e.startReport(number, "pytest")
		e.explain(number, line[1:])
	case e.report == nil:
	case strings.HasPrefix(line, "---") && strings.Contains(line, " Captured "):
		e.report = nil
	case strings.HasPrefix(line, "E  "):
		e.seeExplanation(number, strings.TrimSpace(line[1:]))
	default:
		e.seeTraceback(number, line)
	}
	return e.style == pytestReports
}

func isBareHeading(line string) bool {
	const shortest = 70
	return len(line) >= shortest && pytestBareHeading().MatchString(line)
}

// seeExplanation reads one of pytest's E lines. Those of a syntax error give its place before its message.
func (e *extractor) seeExplanation(number int, text string) {
	isOfSyntaxError := strings.HasPrefix(e.report.Message, `File "`)
	if isOfSyntaxError && exceptionLine().MatchString(text) {
		e.report.Place, _ = PlaceIn(e.report.Message)
		e.report.Message = ""
	}
	e.explain(number, text)
}

func parsePytestResult(line string) (name, message string, ok bool) {
	hasResult := strings.Contains(line, "FAILED") || strings.Contains(line, "ERROR")
	if !hasResult || (!strings.Contains(line, "::") && !strings.Contains(line, ".py")) {
		return "", "", false
	}
	if match := pytestSummary().FindStringSubmatch(line); match != nil {
		return match[1], match[2], true
	}
	if !strings.Contains(line, "::") {
		return "", "", false
	}
	if match := pytestProgress().FindStringSubmatch(line); match != nil {
		return match[1], "", true
	}
	return "", "", false
}

// seeTraceback takes the deepest frame that is not in a library, and the first exception.
func (e *extractor) seeTraceback(number int, line string) {
	isIndented := strings.HasPrefix(line, " ")
	isFrame := strings.HasPrefix(line, `  File "`) || (!isIndented && strings.Contains(line, ".py:"))
	switch {
	case !isIndented && e.report.Cause != "" && e.report.Message == "" && exceptionLine().MatchString(line):
		e.explain(number, line)
	case isFrame:
		if place, ok := PlaceIn(line); ok && (!place.isInLibrary() || e.report.Place.Path == "") {
			e.report.Place = Place{copyStart(place.Path), place.Line}
		}
	}
}

// seeUnittest reports whether the line was unittest's, or nose's.
func (e *extractor) seeUnittest(number int, line string) bool {
	const shortestRule = 60
	afterRule := e.afterRule
	e.afterRule = len(line) >= shortestRule && strings.Trim(line, "=") == ""
	if e.style == pytestReports { // it is the output of a test
		return false
	}
	if strings.HasPrefix(line, "FAIL") || strings.HasPrefix(line, "ERROR") {
		match := unittestResult().FindStringSubmatch(line)
		if match != nil && (afterRule || unittestName().MatchString(match[1])) {
			e.style = pythonReport
			e.startReport(number, match[1])
			return true
		}
	}
	if e.style != pythonReport {
		return false
	}
	if e.report == nil || e.afterRule || strings.HasPrefix(line, "Ran ") {
		e.endReport()
		return false
	}
	e.seeTraceback(number, line)
	if e.report.Message != "" {
		e.endReport()
	}
	return true
}
