package actions

import (
	"slices"

	"revq/internal/service/landing"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// layerRows show every pull request that a stack's merge lands, in order, each with its own signals.
func layerRows(plan landing.Plan) (rows []dialog.Row) {
	const (
		reviewWidth = 12
		ciWidth     = 10
		scanWidth   = 10
	)
	layers := append(slices.Clone(plan.Below), landing.Layer{Pull: plan.Pull, Scan: *plan.Scan})
	nameWidth := 0
	for _, layer := range layers {
		nameWidth = max(nameWidth, len(layer.Pull.Ref.Bare()))
	}
	for i, layer := range layers {
		d := layer.Pull
		lead := ui.Join(
			ui.Text(ui.Faint, present.Bracket(i > 0, i < len(layers)-1)).Fit(2),
			ui.Text(ui.Accent, layer.Pull.Ref.Bare()).Fit(nameWidth+1),
			ui.Text(ui.Faint, d.Head.Short()+"  "),
			present.ReviewCell(&d.Pull, "").Fit(reviewWidth),
			present.CICell(d.CI).Fit(ciWidth),
			present.FlagCell(layer.Scan).Fit(scanWidth),
		)
		title := ui.Text(ui.Plain, d.Title)
		if d.Author != plan.Pull.Author {
			title = title.Add(ui.Faint, " by "+d.Author)
		}
		rows = append(rows, dialog.Row{Lead: lead, Text: title})
		for _, row := range dialog.RowsOf(layerAlarms(layer)...) {
			row.Lead = ui.Join(ui.Space(2), row.Lead)
			rows = append(rows, row)
		}
	}
	return rows
}

func layerAlarms(layer landing.Layer) (lines []ui.Line) {
	if !layer.Scan.Safe() || len(layer.Scan.Alarms()) > 0 {
		lines = present.Scan(layer.Scan, listedFindings)
	}
	if layer.Unseen != nil {
		lines = append(lines, warning("since you opened it, "+layer.Unseen.Error()))
	}
	return lines
}
