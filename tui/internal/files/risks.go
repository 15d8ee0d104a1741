package files

import (
	"fmt"
	"path"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// markRisks finds the files that run or ship without being called.
func (d *document) markRisks(rules *risk.Rules, shown *diff.Set) {
	for i := range shown.Files {
		if f := d.fileAt(shown.Files[i].Path); f != nil {
			f.risks = rules.Places(&shown.Files[i])
		}
	}
}

func (f *file) riskMarks() (marks []ui.Line) {
	for _, place := range f.risks {
		marks = append(marks, present.RiskMark(place.Kind))
	}
	return marks
}

// riskRemarks name the lines that are worth a look.
func (f *file) riskRemarks() (remarks []remark) {
	const most = 4
	var notes []risk.Note
	for _, place := range f.risks {
		if place.Kind == risk.Pickle {
			remarks = append(remarks, remark{text: "A pickle-based file: loading it runs code.", isWarning: true})
		}
		for _, note := range place.Notes {
			if note.Line > 0 {
				notes = append(notes, note)
			}
		}
	}
	for _, note := range notes[:min(len(notes), most)] {
		remarks = append(remarks, remark{text: fmt.Sprintf("Line %d: %s", note.Line, note.Text), isWarning: true})
	}
	if more := len(notes) - most; more > 0 {
		remarks = append(remarks, remark{text: fmt.Sprintf("and %d more", more)})
	}
	return remarks
}

// foldedRisks lists the files that can run and have folded lines, whatever the filter.
func (d *document) foldedRisks() (files []*file) {
	for _, f := range d.all {
		if len(f.risks) > 0 && f.text.folds != nil {
			files = append(files, f)
		}
	}
	return files
}

// overviewRisks keeps a small count of lines to read from passing for all that there is to look at.
func (r *renderer) overviewRisks(width int) ui.Line {
	const mostNamed = 40 // more than fit
	files := r.layout.doc.foldedRisks()
	var names []string
	for _, f := range files[:min(len(files), mostNamed)] {
		names = append(names, path.Base(f.Path))
	}
	label := ui.Text(ui.Warn, " ⚠ can run").Fit(labelWidth)
	count := ui.Text(ui.Plain, "folded lines in "+pr.Plural(len(files), "file")+"  ")
	return ui.Join(label, count, ui.Text(ui.Faint, strings.Join(names, ", "))).Clip(width)
}

// pickFoldedRisk goes to one of those files.
func (c *condenser) pickFoldedRisk() {
	doc := c.layout.doc
	files := doc.foldedRisks()
	items := make([]dialog.Item, len(files))
	for i, f := range files {
		items[i] = dialog.Item{Text: f.Path, Detail: string(f.risks[0].Kind) + ": " + f.risks[0].Detail(1)}
	}
	dialog.Pick(c.host, "Can run, and has folded lines", items, func(i int) {
		if doc != c.layout.doc {
			return
		}
		c.lister.include(files[i])
		files[i].isFolded = false
		c.cursor.clearSelection()
		c.cursor.relayout()
		c.cursor.goTo(place{path: files[i].Path})
	})
}
