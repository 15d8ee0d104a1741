package present

import (
	"fmt"

	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// Owners says which code owners have yet to approve. It is empty where CODEOWNERS says nothing.
func Owners(d *pr.Detail) (lines []ui.Line) {
	const most = 3
	missing := d.MissingOwners()
	for _, group := range missing[:min(len(missing), most)] {
		lines = append(lines, missingOwner(group, d.Owners.Me))
	}
	if more := len(missing) - most; more > 0 {
		lines = append(lines, ui.Text(ui.Faint, fmt.Sprintf("  and %d more", more)))
	}
	isApproved := d.State == pr.Open && len(d.Owners.Groups) > 0 && len(missing) == 0
	if isApproved && !d.Owners.Partial {
		lines = append(lines, ownersApproval(d))
	}
	for _, gap := range d.Owners.Gaps {
		lines = append(lines, ui.Text(ui.Warn, "? ").Add(ui.Plain, gap))
	}
	if problems := d.Owners.Problems; len(problems) > 0 {
		line := ui.Text(ui.Faint, "! "+problems[0])
		if len(problems) > 1 {
			line = line.Add(ui.Faint, " (`revq view` names more)")
		}
		lines = append(lines, line)
	}
	return lines
}

func ownersApproval(d *pr.Detail) ui.Line {
	const approved = "an owner has approved each owned file"
	if d.OwnersApprovedThisChange() {
		return ui.Text(ui.Good, "✓ ").Add(ui.Plain, approved)
	}
	return ui.Text(ui.Warn, "! ").Add(ui.Plain, approved+", but not all at this version")
}

func missingOwner(missing owners.Missing, me owners.Person) ui.Line {
	glyph := ui.Text(ui.Faint, "○ ")
	if missing.Unsure {
		glyph = ui.Text(ui.Warn, "? ")
	}
	line := glyph.Add(ui.Plain, pr.DescribeMissing(missing))
	if me.IsAmong(missing.Owners) == owners.Yes {
		line = line.Add(ui.Accent, " (yours)")
	}
	return line
}
