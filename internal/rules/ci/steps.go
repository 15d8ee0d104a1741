package ci

import "slices"

// stepList knows which steps of an Actions job failed. A step that passed often prints errors too,
// as when an install tries one thing after another, and they are not why the job is red.
type stepList struct {
	starts []int // the first line of each step that runs a script
	failed []int // the steps in which Actions marked an error; 0 is all before the first start
}

func (s *stepList) start(line int) {
	if len(s.starts) < mostFolds {
		s.starts = append(s.starts, line)
	}
}

// fail marks the present step.
func (s *stepList) fail() {
	if len(s.failed) == 0 || s.failed[len(s.failed)-1] != len(s.starts) {
		s.failed = append(s.failed, len(s.starts))
	}
}

// hasPassed reports whether a line is in a step that did not fail, while another did.
func (s *stepList) hasPassed(line int) bool {
	step, _ := slices.BinarySearch(s.starts, line)
	_, hasFailed := slices.BinarySearch(s.failed, step)
	return len(s.failed) > 0 && !hasFailed
}

// blame keeps the failures of the steps that failed. If those have none it keeps all, since a
// workflow may let its tests pass as a step, and judge their results in a later one.
func (s *stepList) blame(failures []Failure) []Failure {
	blamed := slices.DeleteFunc(slices.Clone(failures), func(failure Failure) bool { return s.hasPassed(failure.Line) })
	if len(blamed) == 0 {
		return failures
	}
	return blamed
}
