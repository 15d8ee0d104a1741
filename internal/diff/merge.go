package diff

import (
	"math"
	"slices"
	"strings"
)

// Replay applies the change from origin to reviewed onto base, as a three-way merge. Changes of the
// two sides that overlap or touch, and differ, are a conflict: both are kept, between markers.
func Replay(origin, reviewed, base string) (merged string, conflict bool) {
	lines := splitLines(origin)
	ours, theirs := newSide(lines, base), newSide(lines, reviewed)
	var out strings.Builder
	out.Grow(max(len(reviewed), len(base)))
	write := func(lines []string) {
		for _, line := range lines {
			out.WriteString(line)
		}
	}
	done := 0
	for len(ours.edits)+len(theirs.edits) > 0 {
		start := min(ours.nextStart(), theirs.nextStart())
		end, ourStart, theirStart := start, start+ours.shift, start+theirs.shift
		ourChange, theirChange := false, false
		for ours.nextStart() <= end || theirs.nextStart() <= end {
			if ours.nextStart() <= end {
				end, ourChange = max(end, ours.take()), true
			} else {
				end, theirChange = max(end, theirs.take()), true
			}
		}
		write(lines[done:start])
		ourLines, theirLines := ours.lines[ourStart:end+ours.shift], theirs.lines[theirStart:end+theirs.shift]
		switch {
		case !ourChange:
			write(theirLines)
		case !theirChange, slices.Equal(ourLines, theirLines):
			write(ourLines)
		default:
			conflict = true
			agreed := 0
			for _, e := range edits(ourLines, theirLines) { // mark only where the two sides differ
				write(ourLines[agreed:e.oldStart])
				write(markConflict(ourLines[e.oldStart:e.oldEnd], theirLines[e.newStart:e.newEnd]))
				agreed = e.oldEnd
			}
			write(ourLines[agreed:])
		}
		done = end
	}
	write(lines[done:])
	return out.String(), conflict
}

// side is one descendant of the origin, with the edits that are not merged yet.
type side struct {
	lines []string
	edits []edit
	shift int // from the origin's line numbers to these, after the edits taken
}

func newSide(origin []string, text string) *side {
	lines := splitLines(text)
	return &side{lines: lines, edits: edits(origin, lines)}
}

func (s *side) nextStart() int {
	if len(s.edits) == 0 {
		return math.MaxInt
	}
	return s.edits[0].oldStart
}

func (s *side) take() (end int) {
	e := s.edits[0]
	s.edits, s.shift = s.edits[1:], e.newEnd-e.oldEnd
	return e.oldEnd
}

func markConflict(base, reviewed []string) []string {
	ended := func(lines []string) string {
		text := strings.Join(lines, "")
		if text == "" || strings.HasSuffix(text, "\n") {
			return text
		}
		return text + "\n"
	}
	return []string{"<<<<<<< conflict: on the new base\n", ended(base), "=======\n", ended(reviewed), ">>>>>>> conflict: as reviewed\n"}
}
