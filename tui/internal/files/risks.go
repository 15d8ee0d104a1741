package files

import (
	"fmt"

	"revq/internal/rules/diff"
	"revq/internal/rules/risk"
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
