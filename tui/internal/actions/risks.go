package actions

import (
	"context"
	"fmt"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

const (
	listedPlaces = 6 // in a confirmation
	listedNotes  = 4
	risksTitle   = "What it can run: places to look"
)

// spot is a place to look, and the pull request that it is in.
type spot struct {
	risk.Place
	pull  *pr.Pull
	layer string // names the pull request, if it is not the one that is acted on
}

func spotsOf(p *pr.Pull, report risk.Report, layer string) []spot {
	spots := make([]spot, len(report.Places))
	for i, place := range report.Places {
		spots[i] = spot{Place: place, pull: p, layer: layer}
	}
	return spots
}

// goTo opens the file, at the line of its first note that has one.
func (a *Actions) goTo(s spot) {
	var note risk.Note
	if at := slices.IndexFunc(s.Notes, func(n risk.Note) bool { return n.Line > 0 }); at >= 0 {
		note = s.Notes[at]
	}
	side := pr.Right
	if note.Removed {
		side = pr.Left
	}
	a.ShowLine(s.pull, s.Path, side, note.Line)
}

// offerSpots adds to a confirmation the places to look, each with its key.
func (a *Actions) offerSpots(offer *dialog.Offer, spots []spot, gaps []ui.Line) {
	if len(spots) > 0 {
		offer.NoTypeAhead = true
		offer.ListPlaces = func(leave func()) { a.pickSpot(spots, leave) }
		offer.Rows = append(offer.Rows, dialog.RowsOf(ui.Text(ui.Warn, "⚠ "+risksTitle))...)
	}
	listed := oneOfEachKindFirst(spots, listedPlaces)
	labels := make([]string, len(listed)) // blank where the user has left a place no key
	copy(labels, a.Host.Keys(keys.GoToPlace))
	for i, s := range listed {
		offer.Places = append(offer.Places, func() { a.goTo(s) })
		offer.Rows = append(offer.Rows, spotRow(labels[i], s))
	}
	if more := len(spots) - len(listed); more > 0 {
		rest := fmt.Sprintf("  and %d more; %s lists them all", more, a.Host.Key(keys.ListPlaces))
		offer.Rows = append(offer.Rows, dialog.RowsOf(ui.Text(ui.Faint, rest))...)
	}
	offer.Rows = append(offer.Rows, dialog.RowsOf(gaps...)...)
}

// oneOfEachKindFirst chooses in turns from each kind, so that many files of one cannot crowd out another.
func oneOfEachKindFirst(spots []spot, most int) (chosen []spot) {
	counts := map[risk.Kind]int{}
	var turns [][]int
	for i, s := range spots {
		turn := counts[s.Kind]
		counts[s.Kind]++
		if turn == len(turns) {
			turns = append(turns, nil)
		}
		turns[turn] = append(turns[turn], i)
	}
	order := slices.Concat(turns...)
	for _, i := range slices.Sorted(slices.Values(order[:min(len(order), most)])) {
		chosen = append(chosen, spots[i])
	}
	return chosen
}

func spotRow(key string, s spot) dialog.Row {
	const (
		kindWidth   = 11
		longestPath = 48
	)
	style := ui.Faint
	if len(s.Notes) > 0 {
		style = ui.Warn
	}
	path := ui.Text(ui.Accent, s.layer+s.Path).ClipMiddle(longestPath)
	return dialog.Row{
		Lead: ui.Join(ui.Text(ui.Title, key).Fit(2), ui.Text(ui.Plain, string(s.Kind)).Fit(kindWidth)),
		Text: path.Add(style, "  "+s.Detail(listedNotes)),
	}
}

// byNote gives each note a spot of its own, so that each can be gone to.
func byNote(spots []spot) (split []spot) {
	for _, s := range spots {
		if len(s.Notes) == 0 {
			split = append(split, s)
		}
		for _, note := range s.Notes {
			one := s
			one.Notes = []risk.Note{note}
			split = append(split, one)
		}
	}
	return split
}

func spotItems(spots []spot) []dialog.Item {
	items := make([]dialog.Item, len(spots))
	for i, s := range spots {
		items[i] = dialog.Item{Text: s.layer + s.Path, Detail: string(s.Kind) + ": " + s.Detail(1)}
		if len(s.Notes) > 0 && s.Notes[0].Line > 0 {
			items[i].Text += fmt.Sprint(":", s.Notes[0].Line)
		}
	}
	return items
}

// gapItems go first in a list, where they cannot be missed. They lead nowhere.
func gapItems(gaps []ui.Line) (items []dialog.Item) {
	for _, gap := range gaps {
		items = append(items, dialog.Item{Text: gap.String()})
	}
	return items
}

func (a *Actions) pickSpot(spots []spot, leave func()) {
	spots = byNote(spots)
	dialog.Pick(a.Host, risksTitle, spotItems(spots), func(i int) {
		leave()
		a.goTo(spots[i])
	})
}

// listRisks lets the user go to any place where a pull request can run something.
func (a *Actions) listRisks(p *pr.Pull) {
	// These are set by load, and read once it has ended.
	var spots []spot
	var gaps []dialog.Item
	load := func(ctx context.Context) (dialog.List, error) {
		report := a.Analysis.Inspect(ctx, p.Brief).Risks
		spots = byNote(spotsOf(p, report, ""))
		gaps = gapItems(present.RiskGaps(report))
		const none = "no rule names any of its files, which does not make it safe"
		return dialog.List{Items: slices.Concat(gaps, spotItems(spots)), IfEmpty: none}, nil
	}
	dialog.LoadAndPick(a.Host, risksTitle, load, func(i int, _ dialog.Item) {
		if i >= len(gaps) {
			a.goTo(spots[i-len(gaps)])
		}
	})
}
