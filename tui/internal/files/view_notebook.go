package files

import (
	"context"
	"slices"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// notebookView shows a Jupyter notebook's changed cells. Each of their lines is numbered as the line
// of JSON that holds it, so several may share a number.
type notebookView struct {
	fileNumbering
	change diff.NotebookChange
}

func (v notebookView) sections(hideSpace bool) []*section {
	var sections []*section
	for _, cell := range v.change.Cells {
		lines := cell.Lines
		if hideSpace {
			lines = withoutSpaceChanges(lines)
		}
		sections = append(sections, &section{title: cell.Title, language: cell.Language, lines: lines})
		for _, output := range cell.Outputs {
			sections = append(sections, outputSections(output)...)
		}
	}
	return sections
}

// withoutSpaceChanges has no lines if only white space changed.
func withoutSpaceChanges(lines []diff.Line) []diff.Line {
	if !slices.ContainsFunc(lines, func(line diff.Line) bool { return line.Op != diff.Keep }) {
		return lines
	}
	hunks := diff.IgnoreSpace([]diff.Hunk{{OldStart: 1, NewStart: 1, Lines: lines}})
	if len(hunks) == 0 {
		return nil
	}
	// The lines come back counted from 1, and get the numbers of the JSON again.
	oldNumbers, newNumbers := []int{0}, []int{0}
	for _, line := range lines {
		if line.Op != diff.Add {
			oldNumbers = append(oldNumbers, line.Old)
		}
		if line.Op != diff.Delete {
			newNumbers = append(newNumbers, line.New)
		}
	}
	kept := hunks[0].Lines
	for i, line := range kept {
		kept[i].Old = oldNumbers[line.Old]
		kept[i].New = newNumbers[line.New]
	}
	return kept
}

func outputSections(output diff.Output) []*section {
	const indent = "  "
	sections := []*section{{title: indent + "output: " + output.Title, language: plainText}}
	for i, lines := range output.Hunks {
		if i > 0 {
			sections = append(sections, &section{title: indent + "…", language: plainText})
		}
		sections[i].lines = lines
	}
	if output.IsCut {
		cut := remark{text: "The output is too long to show all that changed; the notebook's JSON has the rest."}
		sections[len(sections)-1].footer = []remark{cut}
	}
	return sections
}

// plainText is the language of what has no colours.
const plainText = "text"

func (v notebookView) remarks(shown []*section) []remark {
	switch {
	case v.change.Folded != "":
		return []remark{{text: "Folded: changes of " + v.change.Folded + "."}}
	case len(shown) == 0:
		return []remark{{text: "No cell has changed; only the JSON's layout has."}}
	}
	return nil
}

func (notebookView) checkSuggestion(rawKey string) error {
	return pr.Refuse("a suggestion replaces lines of the notebook's JSON; press %s to see those first", rawKey)
}

// unreadNotebook is a notebook whose two sides have yet to be fetched. It has no cells.
type unreadNotebook struct {
	noLines
	source *diff.File
}

func (*unreadNotebook) remarks([]*section) []remark {
	return []remark{{text: "Reading the notebook…"}}
}

func (v *unreadNotebook) load(ctx context.Context, read blobReader) (view, error) {
	sides, err := read.texts(ctx, v.source.Old.ID, v.source.New.ID)
	if err != nil {
		return nil, err
	}
	change, err := diff.Notebook(sides[0], sides[1])
	if err != nil {
		return nil, err
	}
	return notebookView{change: change}, nil
}

func (*unreadNotebook) fallback(err error) string { return "Shown as raw JSON: " + err.Error() + "." }
