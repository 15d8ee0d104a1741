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
		if anchor.touches(line) {
			return true
		}
	}
	return false
}

// touches differs from Covers for a range that goes from one side to the other: it takes both ends.
func (a Anchor) touches(line diff.Line) bool {
	if a.StartLine > 0 && a.StartSide != "" && a.StartSide != a.Side {
		return a.StartSide.Number(line) == a.StartLine || a.Side.Number(line) == a.Line
	}
	return a.First() <= a.Side.Number(line) && a.Side.Number(line) <= a.Line
}
