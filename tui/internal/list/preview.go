package list

import (
	"context"
	"fmt"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/internal/service/inbox"
	"revq/internal/service/pulls"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

type preview struct {
	hidden  bool
	of      pr.Ref
	stored  pulls.Snapshot // perhaps of an earlier row
	call    pr.Attention   // as it was then, with its Words
	current bool
	loading bool
	scroll  int

	// From the last Layout.
	title ui.Line
	body  []ui.Line
}

func (p *preview) changed(change inbox.Change) { p.current = p.current && !change.Has(p.of) }

// previewStep is the rows that a key scrolls.
const previewStep = 3

// previewOf gives the details of a row, or the row alone until they have been read.
func (s *Screen) previewOf(row *pr.Pull) *pr.Detail {
	p := &s.preview
	if p.of != row.Ref {
		p.of = row.Ref
		p.current = false
		p.scroll = 0
	}
	if !p.current && !p.loading {
		p.current = true
		p.loading = true
		call := s.viewer.Attention(row)
		s.host.Go(func(context.Context) func() {
			stored := s.Pulls.Snapshot(row.Ref)
			if stored.Extent == pulls.Details {
				call.Words = turn.Words(stored.Detail, call, s.Pulls.Login())
			}
			return func() {
				p.stored = stored
				p.call = call
				p.loading = false
			}
		})
	}
	d := *p.stored.Preview(row)
	d.Attention = s.viewer.Attention(row)
	isStoredRow := p.stored.Detail != nil && p.stored.Detail.ID == row.ID
	if isStoredRow && p.call.At.Equal(d.Attention.At) {
		d.Attention.Words = p.call.Words
	}
	return &d
}

func (s *Screen) layOutPreview(width, height int) {
	d := s.previewOf(s.tab().selected())
	byline := ui.JoinWith("  ",
		present.State(d.Brief),
		ui.Text(ui.Plain, d.Author),
		ui.Text(ui.Faint, d.Head.Short()),
		present.Branches(d),
		ui.Text(ui.Faint, strings.Join(d.Labels, ", ")),
	)
	body := append([]ui.Line{byline}, present.Summary(d, s.Pulls.Login(), width-2)...)
	body = append(body, s.relatedLines(s.tab().selected(), width-2)...)
	body = append(body, ui.Line{})
	description := present.Document(s.host, ui.Document{Text: d.Body, URL: d.URL}, width-2)
	body = append(body, description.Lines...)
	p := &s.preview
	p.title = ui.Text(ui.Title, d.Ref.String()).Linked(d.URL).Add(ui.Bold, "  "+ui.Steady(d.Title))
	p.body = body
	p.scroll = max(min(p.scroll, len(body)-height+1), 0)
}

func (s *Screen) drawPreview(width, height int) []ui.Line {
	t := s.tab()
	place := ui.Text(ui.Faint, fmt.Sprintf(" %d/%d ", t.pager.Cursor.Item+1, len(t.shown)))
	rule := ui.Join(ui.Rule(s.preview.title, width-place.Width()), place)
	body := ui.Fill(s.preview.body[s.preview.scroll:], height-1)
	return append([]ui.Line{rule}, ui.Prefix(ui.Space(1), body)...)
}
