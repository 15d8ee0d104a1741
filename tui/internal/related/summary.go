package related

import (
	"fmt"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Badge is the relations in a few words, for the header. It is empty if there are none.
func (p *Panel) Badge() ui.Line {
	if p.detail == nil {
		return ui.Line{}
	}
	var parts []ui.Line
	if originals := p.relations.Originals; len(originals) > 0 {
		parts = append(parts, present.OriginalMark(originals[0]))
	}
	stack := p.relations.Stack
	if position := stack.Position(p.detail.Ref); position > 0 {
		parts = append(parts, ui.Text(ui.Accent, fmt.Sprintf("layer %d of %d", position, len(stack.Layers))))
	}
	if count := len(p.openRivals()); count > 0 {
		parts = append(parts, ui.Text(ui.Warn, pr.Plural(count, "rival")))
	}
	return ui.JoinWith(" · ", parts...)
}

// Summary is the relations as labelled lines, to go with present.Summary.
func (p *Panel) Summary(width int) (lines []ui.Line) {
	if p.detail == nil {
		return nil
	}
	key := p.host.Key(keys.ShowRelated)
	var originals []ui.Line
	for _, original := range p.relations.Originals {
		line := present.Original(original)
		if original.Likeness == related.Differs && original.Overlaps {
			line = line.Add(ui.Faint, " · "+p.host.Key(keys.ChooseRange)+" shows how")
		}
		originals = append(originals, line)
	}
	if p.isComparing() {
		originals = append(originals, ui.Text(ui.Faint, "comparing it with what it names…"))
	}
	lines = append(lines, present.Labelled("Backport", originals, width)...)
	lines = append(lines, present.Labelled("Stack", p.stackLines(width-present.LabelWidth), width)...)
	if rivals := p.openRivals(); len(rivals) > 0 {
		line := present.Rivals(rivals).Add(ui.Faint, " · "+key+" compares them")
		lines = append(lines, present.Labelled("Rivals", []ui.Line{line}, width)...)
	}
	var gaps []ui.Line
	for _, gap := range p.relations.Gaps {
		gaps = append(gaps, ui.Text(ui.Warn, "? ").Add(ui.Plain, gap))
	}
	return append(lines, present.Labelled("Related", gaps, width)...)
}

// stackLines shows the layers around this one, in the order in which they land.
func (p *Panel) stackLines(width int) []ui.Line {
	const (
		mostShown = 5
		widest    = 110
	)
	stack := p.relations.Stack
	position := stack.Position(p.detail.Ref)
	if position == 0 {
		return nil
	}
	first := max(min(position-1-mostShown/2, len(stack.Layers)-mostShown), 0)
	shown := stack.Layers[first:min(first+mostShown, len(stack.Layers))]
	about := ui.Text(ui.Plain, describeStack(stack, position))
	steps := ui.Text(ui.Faint, p.describeSteps(position, len(shown) < len(stack.Layers)))
	lines := []ui.Line{ui.JoinWith(" · ", about, steps)}
	if lines[0].Width() > width {
		lines = []ui.Line{about, steps}
	}
	layout := table{login: p.Login(), width: min(width, widest), nameWidth: nameWidth(shown, p.detail.Ref.Repo)}
	for i, layer := range shown {
		lines = append(lines, layout.row(p.layerEntry(layer, first+i)))
	}
	return lines
}

// describeSteps names where each key leads, since the layer below is drawn above.
func (p *Panel) describeSteps(position int, isCut bool) string {
	layers := p.relations.Stack.Layers
	var steps []string
	if position > 1 {
		steps = append(steps, fmt.Sprintf("%s to #%d", p.host.Key(keys.LayerDown), layers[position-2].Ref.Number))
	}
	if position < len(layers) {
		steps = append(steps, fmt.Sprintf("%s to #%d", p.host.Key(keys.LayerUp), layers[position].Ref.Number))
	}
	if isCut {
		steps = append(steps, p.host.Key(keys.ShowRelated)+" lists all")
	}
	return strings.Join(steps, " · ")
}

func describeStack(stack related.Stack, position int) string {
	text := fmt.Sprintf("layer %d of %d", position, len(stack.Layers))
	if stack.Cut {
		text += " or more"
	}
	text += ", bound for " + stack.Target
	if stack.Maker != related.Branches {
		text += " (" + string(stack.Maker) + ")"
	}
	return text
}
