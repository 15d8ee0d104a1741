package ci

import (
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/safetext"
)

// Findings are what a log says of why its job failed.
type Findings struct {
	Cause    Cause
	Error    int   // the line of the first real error; with no Cause, the best place to start
	Errors   []int // the lines of all its errors, in order
	Failures []Failure
	IsCut    bool // there are more failures than these
}

// errorFinder is shown a log line by line, and keeps what may explain its failure.
type errorFinder struct {
	patterns    []*regexp.Regexp // the repo's own, which come before every tier
	ownHits     []int
	tiers       []tier
	sieve       *sieve
	hits        [][]int // the first lines that each tier matched
	extractor   extractor
	exit        int  // the last line that says that a step failed, or -1
	isTolerated bool // within a section of pytest's whose errors failed no test
}

func newErrorFinder(patterns []*regexp.Regexp) *errorFinder {
	tiers := errorTiers()
	return &errorFinder{patterns: patterns, tiers: tiers, sieve: errorSieve(), hits: make([][]int, len(tiers)), exit: -1}
}

var toleratedSection = lazyPattern(`^=+ (?:RERUNS|XFAILURES|PASSES|XPASSES|warnings summary) =`)

func (f *errorFinder) see(number int, line string) {
	line = safetext.Uncoloured(line[:min(len(line), longestJudged)])
	lists := f.sieve.sift(line)
	isForExtractor := !f.extractor.isSpent() && (lists.has(extractorList) || f.extractor.isInReport())
	if lists == 0 && !isForExtractor && len(f.patterns) == 0 {
		return
	}
	line = withoutWorkerPrefix(line)
	if strings.HasPrefix(line, "===") || strings.HasPrefix(line, errorMark) {
		f.isTolerated = toleratedSection().MatchString(line)
	} else if f.isTolerated {
		return
	}
	if lists.has(exitList) && startsWithAny(line, exitWords) {
		f.extractor.endReport()
		f.exit = number // an earlier one may be of a step that is allowed to fail
		return
	}
	if isForExtractor {
		f.extractor.see(number, line)
	}
	f.judge(number, line, lists)
}

// judge records a line under the repo's own patterns, and under the first tier that it matches.
func (f *errorFinder) judge(number int, line string, lists wordLists) {
	matchesLine := func(pattern *regexp.Regexp) bool { return pattern.MatchString(line) }
	if len(f.ownHits) < mostTierHits && slices.ContainsFunc(f.patterns, matchesLine) && !isHarmless(line) {
		f.ownHits = append(f.ownHits, number)
	}
	for i, t := range f.tiers {
		if !lists.has(i) || len(f.hits[i]) == mostTierHits || !t.matches(line) {
			continue
		}
		if !isHarmless(line) && !isEchoOfCause(line) {
			f.hits[i] = append(f.hits[i], number)
		}
		return
	}
}

// result is given the log's last line, which is where to start if there is nothing better.
func (f *errorFinder) result(lastLine int, steps *stepList) Findings {
	found := Findings{Error: lastLine, Failures: steps.blame(f.extractor.failures()), IsCut: f.extractor.isCut}
	if f.exit >= 0 {
		found.Error = f.exit
	}
	found.add(OtherError, f.ownHits)
	isEcho := func(failure Failure) bool { return isEchoOfCause(failure.Message) }
	telling := slices.DeleteFunc(slices.Clone(found.Failures), isEcho)
	for i, t := range f.tiers {
		if len(t.needles) > 0 {
			found.add(t.cause, slices.DeleteFunc(f.hits[i], steps.hasPassed))
			continue
		}
		found.add(t.cause, linesOf(telling, t.cause))
		if t.cause == TestFailure && len(telling) > 0 {
			break // the lower tiers would repeat each failure several times
		}
	}
	found.add(TestFailure, linesOf(found.Failures, TestFailure))
	found.add(BuildError, linesOf(found.Failures, BuildError))
	slices.Sort(found.Errors)
	found.Errors = slices.Compact(found.Errors)
	return found
}

// add takes the lines of one kind of error. The first kind that has any is the cause.
func (f *Findings) add(cause Cause, lines []int) {
	if f.Cause == "" && len(lines) > 0 {
		f.Cause = cause
		f.Error = lines[0]
	}
	f.Errors = append(f.Errors, lines...)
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
