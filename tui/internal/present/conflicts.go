package present

import (
	"fmt"

	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// conflicts has a line for each of the first files that conflict, and one for what is not known.
func conflicts(d *pr.Detail) (lines []ui.Line) {
	if !d.HasConflicts() {
		return nil
	}
	const most = 5
	paths := d.Conflicts.Paths
	for _, path := range paths[:min(len(paths), most)] {
		lines = append(lines, ui.Text(ui.Bad, "✗ ").Add(ui.Plain, path))
	}
	if len(paths) > most {
		lines[most-1] = ui.Text(ui.Faint, fmt.Sprintf("  and %d more files; revq view lists all", len(paths)-most+1))
	}
	if doubt := d.Conflicts.Doubt(); doubt != "" {
		lines = append(lines, ui.Text(ui.Warn, "? ").Add(ui.Plain, doubt))
	}
	return lines
}
