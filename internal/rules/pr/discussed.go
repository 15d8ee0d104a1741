package pr

import "revq/internal/rules/diff"

// Discussed is the lines that a thread, a draft or an annotation is about, by path.
type Discussed map[string][]Anchor

// Discussed lists the lines that no fold may cover.
func (d *Detail) Discussed(drafts []Draft) Discussed {
	lines := Discussed{}
	add := func(anchor Anchor) {
		if anchor.Line > 0 {
			lines[anchor.Path] = append(lines[anchor.Path], anchor)
		}
	}
	for _, thread := range d.Threads {
		if !thread.Outdated {
			add(thread.Anchor)
		}
	}
	for _, draft := range drafts {
		if draft.Kind == LineDraft && draft.Lost == "" {
			add(draft.Anchor)
		}
	}
	for _, annotation := range d.Annotations {
		add(Anchor{Path: annotation.Path, Side: Right, Line: annotation.Line})
	}
	return lines
}

// Has reports whether a line of the diff is among them.
func (d Discussed) Has(path string, line diff.Line) bool {
	for _, anchor := range d[path] {
		if anchor.covers(line) {
			return true
		}
	}
	return false
}

// covers takes only the two ends of a range that goes from one side to the other.
func (a Anchor) covers(line diff.Line) bool {
	numberOn := func(side Side) int {
		if side == Left {
			return line.Old
		}
		return line.New
	}
	if a.StartLine > 0 && a.StartSide != "" && a.StartSide != a.Side {
		return numberOn(a.StartSide) == a.StartLine || numberOn(a.Side) == a.Line
	}
	return a.First() <= numberOn(a.Side) && numberOn(a.Side) <= a.Line
}
