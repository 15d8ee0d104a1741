package list

import (
	"context"
	"fmt"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Related says what rows are to each other, and to the pull requests that they backport.
type Related interface {
	Marks([]*pr.Pull) related.Marks
	ProveRow(context.Context, *pr.Pull) error
}

// prover has the backports on screen replayed, one at a time.
type prover struct {
	isBusy   bool
	isDone   map[pr.Brief]bool
	failedAt time.Time
}

// proveVisible waits until every row on screen has its three signals.
func (s *Screen) proveVisible(visible []ui.Position) {
	const restAfterFailure = 30 * time.Second
	p := &s.prover
	if p.isBusy || time.Since(p.failedAt) < restAfterFailure {
		return
	}
	var next *pr.Pull
	for _, at := range visible {
		row := s.tab().shown[at.Item]
		if !row.Loaded() || row.NeedsJobs || row.Hidden.Status == pr.Unscanned {
			return
		}
		if next == nil && !p.isDone[row.Brief] && len(related.NamedOriginals(row)) > 0 {
			next = row
		}
	}
	if next == nil {
		return
	}
	p.isBusy = true
	s.host.Go(func(ctx context.Context) func() {
		err := s.Related.ProveRow(ctx, next)
		return func() { p.finish(next, err) }
	})
}

// finish does not try a row again: opening it does, and says what went wrong.
func (p *prover) finish(row *pr.Pull, err error) {
	p.isBusy = false
	if p.isDone == nil {
		p.isDone = map[pr.Brief]bool{}
	}
	p.isDone[row.Brief] = true
	if err != nil {
		p.failedAt = time.Now()
	}
}

// relations are what a row is to other pull requests.
type relations struct {
	related.Mark
	bracket string   // joins it to the layers in the rows beside it
	below   *pr.Pull // its layer below, where that is not in the row before
}

func (s *Screen) relationsOf(at int) relations {
	t := s.tab()
	row := t.shown[at]
	hasPrevious := at > 0 && t.stacks.Together(row.ID, t.shown[at-1].ID)
	hasNext := at+1 < len(t.shown) && t.stacks.Together(row.ID, t.shown[at+1].ID)
	found := relations{Mark: s.related.Of(row), bracket: present.Bracket(hasPrevious, hasNext)}
	if below := t.stacks.Below(row.ID); below != nil && (at == 0 || t.shown[at-1].ID != below.ID) {
		found.below = below
	}
	return found
}

func backportMark(r row) mark {
	original := r.relations.Original
	if original == nil || original.Likeness == related.NotCompared {
		return mark{}
	}
	return mark{
		long:  present.OriginalMark(*original),
		short: ui.Text(present.OriginalStyle(*original), string(original.Likeness)),
	}
}

func rivalsMark(r row) mark {
	if len(r.relations.Rivals) == 0 {
		return mark{}
	}
	return mark{long: ui.Text(ui.Warn, pr.Plural(len(r.relations.Rivals), "rival"))}
}

func layerMark(r row) mark {
	if r.relations.below == nil {
		return mark{}
	}
	return mark{long: ui.Text(ui.Faint, "on "+r.relations.below.Ref.Bare())}
}

// relatedLines spell out the selected row's marks, for the preview.
func (s *Screen) relatedLines(row *pr.Pull, width int) (lines []ui.Line) {
	add := func(label string, line ui.Line) {
		lines = append(lines, present.Labelled(label, []ui.Line{line}, width)...)
	}
	mark := s.related.Of(row)
	if mark.Original != nil {
		add("Backport", present.Original(*mark.Original))
	}
	if layers := s.tab().stacks.Layers(row.ID); len(layers) > 0 {
		steps := fmt.Sprintf(" · %s down, %s up", s.host.Key(keys.LayerDown), s.host.Key(keys.LayerUp))
		add("Stack", describeLayers(layers, row).Add(ui.Faint, steps))
	}
	if len(mark.Rivals) > 0 {
		add("Rivals", present.Rivals(mark.Rivals).Add(ui.Faint, " · "+s.host.Key(keys.ShowRelated)+" compares them"))
	}
	return lines
}

func describeLayers(layers []*pr.Pull, own *pr.Pull) ui.Line {
	const most = 8
	var names []ui.Line
	for _, layer := range layers[:min(most, len(layers))] {
		style := ui.Plain
		if layer.ID == own.ID {
			style = ui.Title
		}
		names = append(names, ui.Text(style, layer.Ref.Bare()))
	}
	if len(layers) > most {
		names = append(names, ui.Text(ui.Plain, fmt.Sprint(len(layers)-most, " more")))
	}
	return ui.JoinWith(" ← ", names...)
}

func (s *Screen) relatedHandlers() ui.Handlers {
	row := s.tab().selected()
	if row == nil {
		return nil
	}
	step := func(action keys.Action, to *pr.Pull, where string) ui.Handler {
		isListed := to != nil && s.tab().indexOf(to.ID) >= 0
		reason := "this list has no layer " + where + " it; " + s.host.Key(keys.ShowRelated) + " asks GitHub"
		return ui.On(action, func() { s.GoTo(to.ID) }).OffIf(!isListed, reason)
	}
	stacks := s.tab().stacks
	return ui.Handlers{
		{Action: keys.ShowRelated, Run: func(press keys.Press) { s.open(&press) }},
		step(keys.LayerUp, stacks.Above(row.ID), "above"),
		step(keys.LayerDown, stacks.Below(row.ID), "below"),
	}
}

// openTyped opens what was typed as a search, if that is a reference and nothing more.
func (s *Screen) openTyped(text string) bool {
	var atHand pr.Brief
	if row := s.tab().selected(); row != nil {
		atHand = row.Brief
	}
	item, isReference := related.ParseTyped(text, atHand)
	if isReference {
		s.OpenItem(item)
	}
	return isReference
}
