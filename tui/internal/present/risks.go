package present

import (
	"fmt"
	"path"

	"revq/internal/rules/risk"
	"revq/tui/internal/ui"
)

// RiskMark is the sign of a file that runs or ships without being called.
func RiskMark(kind risk.Kind) ui.Line { return ui.Text(ui.Warn, "⚠ "+string(kind)) }

// Risks sums up what a pull request can run. It is empty if nothing was found, which is no verdict.
func Risks(report risk.Report) (lines []ui.Line) {
	const mostNamed = 2 // more kinds with their files would not fit on a line
	var kinds []ui.Line
	for _, kind := range report.Kinds {
		part := ui.Text(ui.Warn, string(kind))
		switch places := report.Of(kind); {
		case len(places) > 1:
			part = part.Add(ui.Plain, fmt.Sprintf(" (%d)", len(places)))
		case len(places) == 1 && len(report.Kinds) <= mostNamed:
			part = part.Add(ui.Plain, " "+path.Base(places[0].Path))
		}
		kinds = append(kinds, part)
	}
	if len(kinds) > 0 {
		lines = append(lines, ui.Join(ui.Text(ui.Warn, "⚠ "), ui.JoinWith(", ", kinds...)))
	}
	return append(lines, RiskGaps(report)...)
}

// RiskGaps says why the list may not be whole.
func RiskGaps(report risk.Report) []ui.Line {
	if len(report.Gaps) == 0 {
		return nil
	}
	line := ui.Text(ui.Warn, "? there may be more: ").Add(ui.Plain, report.Gaps[0])
	if more := len(report.Gaps) - 1; more > 0 {
		line = line.Add(ui.Faint, fmt.Sprintf(" (and %d more)", more))
	}
	return []ui.Line{line}
}
