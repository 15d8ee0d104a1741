package ci

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Diagnosis is the little of a log that says what failed. It is stored, and the log is not.
type Diagnosis struct {
	Cause    Cause
	Headline string      // the first real error, in a line
	Lines    []string    // those around it, with their colours
	ErrorAt  int         // which of Lines it is
	Failures []Failure   `json:",omitempty"`
	IsCut    bool        `json:",omitempty"` // there are more failures than these
	Jobs     []FailedJob `json:",omitempty"` // the failed jobs or stages, if the link was to a whole build
	Gaps     []string    `json:",omitempty"` // what of the build could not be read
}

// FailedJob is a job or a stage of a build.
type FailedJob struct{ Name, Headline string }

// Headline says in a line what the error is, given the text of its line in the log.
func (f Findings) Headline(errorLine string) string {
	at := slices.IndexFunc(f.Failures, func(failure Failure) bool { return failure.Line == f.Error })
	switch {
	case f.Cause == "":
		return ""
	case !slices.Contains(f.Errors, f.Error): // the cause is known from outside the log
		return string(f.Cause)
	case at >= 0 && f.Failures[at].Cause == f.Cause:
		return cmp.Or(f.Failures[at].Message, f.Failures[at].Name)
	}
	text := strings.TrimPrefix(plainLine(errorLine), errorMark)
	return copyStart(strings.TrimPrefix(text, "E  "))
}

// Tests names the tests that failed.
func (d *Diagnosis) Tests() []string {
	var names []string
	for _, failure := range d.Failures {
		if failure.Cause == TestFailure {
			names = append(names, failure.Name)
		}
	}
	return names
}

// Signature is the same for two jobs that fail in the same way. It is empty if the way is not known.
//
// Shards run different tests, so tests go by what was raised in them. An assertion says little
// without its test, and so goes by the test's name. Compilers word an error differently, and agree on its place.
func (d *Diagnosis) Signature() string {
	if d.Cause == "" {
		return ""
	}
	if d.Cause != TestFailure && d.Cause != BuildError {
		return string(d.Cause) + "\n" + withoutParticulars(d.Headline)
	}
	var ways []string
	for _, failure := range d.Failures {
		switch {
		case failure.Cause == BuildError && failure.Place.Path != "":
			ways = append(ways, Place{path.Base(failure.Place.slashed()), failure.Place.Line}.String())
		case failure.Cause == BuildError || isDistinctive(failure.Message):
			ways = append(ways, withoutParticulars(failure.Message))
		default:
			ways = append(ways, failure.Name)
		}
	}
	slices.Sort(ways)
	return string(d.Cause) + "\n" + strings.Join(slices.Compact(ways), "\n")
}

func isDistinctive(message string) bool {
	kind, _, hasText := strings.Cut(message, ": ")
	return hasText && exceptionLine().MatchString(message) && kind != "AssertionError" && kind != "Failed"
}

// particulars differ between two runs that fail alike: folders, addresses, ids and numbers.
var particulars = lazyPattern(`(?:[A-Za-z]:)?(?:[/\\][\w.+-]+)+[/\\]` +
	`|\b0x[0-9a-fA-F]+\b|\b[0-9a-f-]{12,}\b|\b\d+(?:\.\d+)*`)

func withoutParticulars(message string) string { return particulars().ReplaceAllString(message, "#") }
