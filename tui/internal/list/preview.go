package list

import (
	"context"
	"fmt"
	"strings"

	"revq/internal/inbox"
	"revq/internal/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

type preview struct {
	hidden  bool
	of      pr.Ref
	detail  *pr.Detail // stored, and perhaps of an earlier row
	current bool
	loading bool
	scroll  int
}

func (p *preview) changed(change inbox.Change) { p.current = p.current && !change.Has(p.of) }

func (p *preview) act(action keys.Action) {
	const step = 3
	switch action {
	case keys.PreviewDown:
		p.scroll += step
	case keys.PreviewUp:
		p.scroll -= step
	default:
		p.hidden = !p.hidden
	}
}

// previewOf gives the details of a row, or the row alone until they have been read.
func (s *Screen) previewOf(row *pr.Pull) *pr.Detail {
	p := &s.preview
	if p.of != row.Ref {
		p.of, p.current, p.scroll = row.Ref, false, 0
	}
	if !p.current && !p.loading {
		p.current, p.loading = true, true
		s.host.Go(func(context.Context) func() {
			detail, _ := s.Pulls.Stored(row.Ref)
			return func() { p.detail, p.loading = detail, false }
		})
	}
	switch {
	case p.detail == nil || p.detail.ID != row.ID:
		return &pr.Detail{Pull: *row}
	case p.detail.Pulse != row.Pulse && row.Pulse != "" || p.detail.Head != row.Head:
		return &pr.Detail{Pull: *row, Body: p.detail.Body, Release: p.detail.Release}
	}
	return p.detail
}

func (s *Screen) drawPreview(width, height int) []ui.Line {
	t := s.tab()
	d := s.previewOf(t.selected())
	place := ui.Text(ui.Faint, fmt.Sprintf(" %d/%d ", t.pager.Cursor.Item+1, len(t.shown)))
	title := ui.Text(ui.Title, d.Ref.String()).Linked(d.URL).Add(ui.Bold, "  "+ui.Steady(d.Title))
	body := []ui.Line{ui.JoinWith("  ", present.State(d.Brief), ui.Text(ui.Plain, d.Author), ui.Text(ui.Faint, d.Head.Short()), present.Branches(d), ui.Text(ui.Faint, strings.Join(d.Labels, ", ")))}
	body = append(append(body, present.Summary(d, s.Pulls.Login(), width-2)...), ui.Line{})
	body = append(body, s.host.Markdown(d.Body, min(width-2, present.Prose))...)
	s.preview.scroll = max(min(s.preview.scroll, len(body)-height+1), 0)
	body = body[s.preview.scroll:]
	return append([]ui.Line{ui.Join(ui.Rule(title, width-place.Width()), place)}, ui.Prefix(ui.Space(1), ui.Fill(body, height-1))...)
}
