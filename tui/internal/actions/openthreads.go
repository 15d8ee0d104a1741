package actions

import (
	"fmt"

	"revq/internal/rules/pr"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// myOpenThreads names the threads of the user's that an approval would leave unresolved.
func myOpenThreads(d *pr.Detail) []ui.Line {
	const listed = 4
	threads := d.MyOpenThreads()
	if len(threads) == 0 {
		return nil
	}
	lines := []ui.Line{warning(pr.Plural(len(threads), "unresolved thread") + " of yours:")}
	for _, thread := range threads[:min(len(threads), listed)] {
		place := ui.Text(ui.Accent, "  "+thread.Anchor.String())
		lines = append(lines, place.Add(ui.Plain, " "+present.Gist(thread.Comments[0].Body)))
	}
	if len(threads) > listed {
		lines = append(lines, ui.Text(ui.Faint, fmt.Sprintf("  and %d more", len(threads)-listed)))
	}
	return lines
}
