package condense

import (
	"iter"
	"slices"

	"revq/internal/rules/diff"
)

// run is some deleted lines, and the added lines that directly follow them.
type run struct {
	file  *file
	lines []Line
	// above and below are the rest of its hunk.
	above, below []Line
}

// runsOf yields the runs of a file. A line for which ends is true is in none.
func runsOf(f *file, ends func(*Line) bool) iter.Seq[run] {
	return func(yield func(run) bool) {
		for _, hunk := range f.hunks {
			skip := func(from int, op diff.Op) int {
				for from < len(hunk.Lines) && hunk.Lines[from].Op == op && !ends(&hunk.Lines[from]) {
					from++
				}
				return from
			}
			for start := 0; start < len(hunk.Lines); {
				end := skip(skip(start, diff.Delete), diff.Add)
				r := run{file: f, lines: hunk.Lines[start:end], above: hunk.Lines[:start], below: hunk.Lines[end:]}
				if end > start && !yield(r) {
					return
				}
				start = max(end, start+1)
			}
		}
	}
}

// openRuns are those that are left of a file. A line that a fold keeps in the intermediate text ends
// a run, since pairing lines across it would hide that they changed places with it.
func (f *file) openRuns() iter.Seq[run] {
	return runsOf(f, func(line *Line) bool { return line.Group != 0 || (line.IsFolded() && line.Op == diff.Add) })
}

func (r run) count(op diff.Op) (count int) {
	for i := range r.lines {
		if r.lines[i].Op == op {
			count++
		}
	}
	return count
}

// shown lists the run's lines of one operation that no fold covers.
func (r run) shown(op diff.Op) []*Line {
	lines := make([]*Line, 0, r.count(op))
	for i := range r.lines {
		if line := &r.lines[i]; line.Op == op && !line.IsFolded() {
			lines = append(lines, line)
		}
	}
	return lines
}

// interleave brings the added lines of each group up behind its deleted ones, so that what is left
// stands in its true order among them. Each side keeps its own order. Pointers into the run go stale.
func (r run) interleave() {
	if !slices.ContainsFunc(r.lines, func(line Line) bool { return line.Group != 0 }) {
		return
	}
	deleted := make([]Line, 0, r.count(diff.Delete))
	added := make([]Line, 0, r.count(diff.Add))
	firstAdded := map[int32]int{}
	for _, line := range r.lines {
		if line.Op == diff.Delete {
			deleted = append(deleted, line)
			continue
		}
		if _, isKnown := firstAdded[line.Group]; !isKnown && line.Group != 0 {
			firstAdded[line.Group] = len(added)
		}
		added = append(added, line)
	}
	out := r.lines[:0]
	next := 0 // of the added lines
	for i, line := range deleted {
		if first, ok := firstAdded[line.Group]; ok && first > next {
			out = append(out, added[next:first]...)
			next = first
		}
		out = append(out, line)
		endsGroup := line.Group != 0 && (i+1 == len(deleted) || deleted[i+1].Group != line.Group)
		for endsGroup && next < len(added) && added[next].Group == line.Group {
			out = append(out, added[next])
			next++
		}
	}
	copy(r.lines[len(out):], added[next:])
}

func textsOf(lines []*Line) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return texts
}
