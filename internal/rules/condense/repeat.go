package condense

import (
	"iter"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// leastRepeats is the number of files that a change must be in, and of lines that an edit must be on.
const leastRepeats = 3

// occurrence is one place where a change is made.
type occurrence struct {
	file  *file
	lines []*Line
	// neighbours are the nearest unchanged lines above and below it.
	neighbours [2]string
}

func changesLength(deleted, added []*Line) bool { return len(deleted) != len(added) }

func anyRun(_, _ []*Line) bool { return true }

// foldRepeats covers all but the first of the runs, of some shape, that are the same in several files.
func (w *work) foldRepeats(hasShape func(deleted, added []*Line) bool) {
	var order []string
	found := map[string][]occurrence{}
	for _, f := range w.files {
		for r := range f.openRuns() {
			deleted, added := r.shown(diff.Delete), r.shown(diff.Add)
			lines := slices.Concat(deleted, added)
			if len(lines) == 0 || !hasShape(deleted, added) || w.isInsideMove(lines) {
				continue
			}
			key := patchOf(lines)
			if found[key] == nil {
				order = append(order, key)
			}
			neighbours := [2]string{firstUnchanged(slices.Backward(r.above)), firstUnchanged(slices.All(r.below))}
			found[key] = append(found[key], occurrence{f, lines, neighbours})
		}
	}
	for _, key := range order {
		w.foldRepeat(withoutMisplaced(found[key]))
	}
}

// firstUnchanged is empty if there is none nearby that is not blank.
func firstUnchanged(lines iter.Seq2[int, Line]) string {
	const farthest = 20
	seen := 0
	for _, line := range lines {
		if line.Op == diff.Keep && !isBlank(line.Text) {
			return line.Text
		}
		seen++
		if seen == farthest {
			break
		}
	}
	return ""
}

// withoutMisplaced drops the one or two insertions that lack a neighbour which the others share, since the
// same lines in another place may do something else. A change that deletes lines has its place by those.
func withoutMisplaced(occurrences []occurrence) []occurrence {
	const mostMisplaced = 2
	if len(occurrences) <= leastRepeats || occurrences[0].lines[0].Op == diff.Delete {
		return occurrences
	}
	above, below := map[string]int{}, map[string]int{}
	for _, o := range occurrences {
		above[o.neighbours[0]]++
		below[o.neighbours[1]]++
	}
	usual := max(len(occurrences)-mostMisplaced, leastRepeats)
	isMisplaced := func(o occurrence) bool { return max(above[o.neighbours[0]], below[o.neighbours[1]]) < usual }
	kept := slices.DeleteFunc(slices.Clone(occurrences), isMisplaced)
	if len(kept) == 0 { // they have no usual place
		return occurrences
	}
	return kept
}

// isInsideMove reports whether the lines are an edit to a moved block, which is what such a block is read for.
func (w *work) isInsideMove(lines []*Line) bool {
	return slices.ContainsFunc(lines, func(line *Line) bool {
		return !line.IsOwn() && w.fold(line.Origin.Fold).Kind == Moved
	})
}

func patchOf(lines []*Line) string {
	var patch strings.Builder
	for _, line := range lines {
		patch.WriteByte(byte(line.Op))
		patch.WriteString(line.Text)
		patch.WriteByte('\n')
	}
	return patch.String()
}

func (w *work) foldRepeat(occurrences []occurrence) {
	example := occurrences[0]
	occurrences = slices.DeleteFunc(occurrences, func(o occurrence) bool { return !replaysRepeat(example.lines, o.lines) })
	var files []*file
	for _, o := range occurrences {
		files = append(files, o.file)
	}
	files = slices.Compact(files)
	if len(files) < leastRepeats {
		return
	}
	fold := Fold{Kind: Repeat, Places: len(occurrences), Files: len(files), Length: len(example.lines)}
	fold.setExample(example.file, example.lines)
	if at := slices.IndexFunc(example.lines, func(line *Line) bool { return !isBlank(line.Text) }); at >= 0 {
		fold.Text = string(example.lines[at].Op) + " " + strings.TrimSpace(example.lines[at].Text)
	}
	s := spread{id: w.addFold(fold), files: files}
	w.keepTogether(example.lines...)
	for _, o := range occurrences[1:] {
		w.coverTogether(s.id, o.lines...)
		s.groups = append(s.groups, o.lines[0].Group)
	}
	w.spreads = append(w.spreads, s)
}

// setExample points at the first of some lines that has a number.
func (f *Fold) setExample(in *file, lines []*Line) {
	f.At = Place{Path: in.Path}
	for _, line := range lines {
		if line.New != 0 {
			f.At.Line = line.New
			return
		}
	}
	f.At.Line = lines[0].Old
	f.IsAtOld = true
}
