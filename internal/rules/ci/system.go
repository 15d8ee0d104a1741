package ci

import "strings"

// System is a CI system whose logs revq can read. Each marks a log's sections in its own way.
type System string

// The systems. The values of those outside GitHub are what a config calls them.
const (
	GitHubActions System = "actions"
	Buildkite     System = "buildkite"
	Jenkins       System = "jenkins"
)

const (
	groupMark    = "##[group]"
	groupEndMark = "##[endgroup]"
	errorMark    = "##[error]"
	stageMark    = "[Pipeline] { ("
	stageEndMark = "[Pipeline] // stage"
)

// Opens returns the title of the section that a line opens. The section before it ends there.
func (s System) Opens(line string) (title string, ok bool) {
	switch s {
	case Buildkite:
		return buildkiteHeading(line)
	case Jenkins:
		title, ok = strings.CutPrefix(line, stageMark)
		return strings.TrimSuffix(title, ")"), ok
	default:
		return strings.CutPrefix(line, groupMark)
	}
}

// Closes reports whether a line is nothing but the end of a section.
func (s System) Closes(line string) bool {
	switch s {
	case Buildkite:
		return false
	case Jenkins:
		return line == stageEndMark
	default:
		return strings.HasPrefix(line, groupEndMark)
	}
}

func buildkiteHeading(line string) (title string, ok bool) {
	mark := line[:min(len(line), len("~~~ "))]
	if mark != "~~~ " && mark != "--- " && mark != "+++ " {
		return "", false
	}
	title = line[len(mark):]
	isOfDiff := strings.HasPrefix(title, "a/") || strings.HasPrefix(title, "b/") || title == "/dev/null"
	return title, !isOfDiff
}

// ErrorMessage returns the text of a line that Actions marks as an error.
func ErrorMessage(line string) (message string, ok bool) { return strings.CutPrefix(line, errorMark) }
