package checks

import (
	"fmt"
	"slices"

	"revq/internal/rules/ci"
)

// stepError goes to the next error in a direction, and round the end.
func (s *logScreen) stepError(direction int) {
	at, isOnError := slices.BinarySearch(s.errors, s.cursorLine())
	if direction < 0 || isOnError {
		at += direction
	}
	at = (at + len(s.errors)) % len(s.errors)
	s.show(s.errors[at])
	note := fmt.Sprintf("Error %d of %d", at+1, len(s.errors))
	if failure, ok := s.failureAt(s.errors[at]); ok && failure.Cause == ci.TestFailure {
		note += ": " + failure.Name
	}
	s.host.Flash(note + ".")
}

func (s *logScreen) isError(line int) bool {
	_, isError := slices.BinarySearch(s.errors, line)
	return isError
}

func (s *logScreen) failureAt(line int) (ci.Failure, bool) {
	part := s.log.PartAt(line)
	at := slices.IndexFunc(part.Failures, func(failure ci.Failure) bool { return part.Start+failure.Line == line })
	if at < 0 {
		return ci.Failure{}, false
	}
	return part.Failures[at], true
}

// placeAtCursor is the file and line that the cursor's line names. That of a failed assertion is
// elsewhere in its report.
func (s *logScreen) placeAtCursor() (ci.Place, bool) {
	line := s.cursorLine()
	if fold, inside := s.foldAround(line); inside && fold.Start == line {
		return ci.Place{}, false
	}
	if failure, ok := s.failureAt(line); ok && failure.Place.Line > 0 {
		return failure.Place, true
	}
	return ci.PlaceIn(s.text(line))
}
