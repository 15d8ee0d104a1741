package diff

import (
	"math"
	"slices"
	"strings"
)

// Replay applies the change from origin to reviewed onto base, as a three-way merge. Changes of the
// two sides that overlap or touch, and differ, are a conflict: both are kept, between markers.
func Replay(origin, reviewed, base string) (merged string, conflict bool) {
	return Merge(origin, reviewed, base, RebaseMarkers)
}

// RebaseMarkers are those of Replay.
var RebaseMarkers = Markers{Base: "<<<<<<< conflict: on the new base", Reviewed: ">>>>>>> conflict: as reviewed"}

// Markers are the lines before and after a conflict, each of which names its side.
type Markers struct{ Base, Reviewed string }

// Merge is Replay with other markers.
func Merge(origin, reviewed, base string, markers Markers) (merged string, conflict bool) {
	lines := splitLines(origin)
	ours := newSide(lines, base)
	theirs := newSide(lines, reviewed)
	var out strings.Builder
	out.Grow(max(len(reviewed), len(base)))
	done := 0
	for len(ours.edits)+len(theirs.edits) > 0 {
		r := takeRegion(ours, theirs)
		writeLines(&out, lines[done:r.start])
		switch {
		case !r.oursChanged:
			writeLines(&out, r.theirs)
		case !r.theirsChanged, slices.Equal(r.ours, r.theirs):
			writeLines(&out, r.ours)
		default:
			conflict = true
			writeConflict(&out, r.ours, r.theirs, markers)
		}
		done = r.end
	}
	writeLines(&out, lines[done:])
	return out.String(), conflict
}

// region is a range of the origin's lines that was edited, and what each side has in its place.
type region struct {
	start, end                 int
	ours, theirs               []string
	oursChanged, theirsChanged bool
}

// takeRegion takes the next edit of either side, and every edit that overlaps or touches those taken.
func takeRegion(ours, theirs *side) region {
	start := min(ours.nextStart(), theirs.nextStart())
	r := region{start: start, end: start}
	ourStart := start + ours.shift
	theirStart := start + theirs.shift
	for ours.nextStart() <= r.end || theirs.nextStart() <= r.end {
		if ours.nextStart() <= r.end {
			r.end = max(r.end, ours.take())
			r.oursChanged = true
		} else {
			r.end = max(r.end, theirs.take())
			r.theirsChanged = true
		}
	}
	r.ours = ours.lines[ourStart : r.end+ours.shift]
	r.theirs = theirs.lines[theirStart : r.end+theirs.shift]
	return r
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
	s.edits = s.edits[1:]
	s.shift = e.newEnd - e.oldEnd
	return e.oldEnd
}

// writeConflict puts markers only where the two sides differ.
func writeConflict(out *strings.Builder, base, reviewed []string, markers Markers) {
	agreed := 0
	for _, e := range edits(base, reviewed) {
		writeLines(out, base[agreed:e.oldStart])
		out.WriteString(markers.Base + "\n")
		out.WriteString(joinWithNewline(base[e.oldStart:e.oldEnd]))
		out.WriteString("=======\n")
		out.WriteString(joinWithNewline(reviewed[e.newStart:e.newEnd]))
		out.WriteString(markers.Reviewed + "\n")
		agreed = e.oldEnd
	}
	writeLines(out, base[agreed:])
}

func writeLines(out *strings.Builder, lines []string) {
	for _, line := range lines {
		out.WriteString(line)
	}
}

// joinWithNewline ends the last line if it is not ended, so that a marker can follow.
func joinWithNewline(lines []string) string {
	text := strings.Join(lines, "")
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
