package conversation

import (
	"cmp"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/tui/internal/comments"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

var (
	speechMargin = ui.Text(ui.Border, "│ ")
	gap          = []ui.Line{{}}
)

func (t *Tab) summary() block { return block{key: "summary", draw: t.drawSummary} }

func (t *Tab) drawSummary(width int) []ui.Line {
	d := t.detail
	lines := present.Summary(d, t.Login(), width)
	if t.Related != nil {
		lines = append(lines, t.Related(width)...)
	}
	field := func(label string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			lines = append(lines, present.Labelled(label, []ui.Line{ui.Text(ui.Plain, text)}, width)...)
		}
	}
	lines = append(lines, present.Labelled("Branch", []ui.Line{present.Branches(d)}, width)...)
	field("Labels", d.Labels...)
	field("Assigned", d.Assignees...)
	field("Milestone", d.Milestone)
	if d.FromFork() {
		field("Fork", cmp.Or(d.HeadRepo, "deleted"))
	}
	return lines
}

func (t *Tab) description() block {
	m := &comments.Message{Post: t.detail.Description(), At: t.detail.Created}
	b := t.post(m, ui.Text(ui.Faint, "opened this "+present.Ago(m.At)), false)
	draw := b.draw
	b.draw = func(width int) []ui.Line { return slices.Concat(gap, draw(width)) }
	return b
}

// post is someone's words, set off from the events around them. A review's threads follow with no gap
// if it has no words of its own.
func (t *Tab) post(m *comments.Message, did ui.Line, hasThreads bool) block {
	draw := func(width int) []ui.Line {
		if t.Board.IsMinimized(m) {
			return []ui.Line{comments.Minimized(m).Clip(width)}
		}
		lines := ui.JoinWith(" ", ui.Text(ui.Bold, m.Author), did).Wrap(width)
		body := t.Board.Body(m, comments.Setting{}, width-speechMargin.Width())
		if len(body) == 0 && hasThreads {
			return lines
		}
		return slices.Concat(lines, ui.Prefix(speechMargin, body), gap)
	}
	return block{key: string(m.ID), subject: comments.Subject{Message: m}, text: did.String(), draw: draw}
}

func note(e pr.Event, glyph string, style ui.Style) block {
	return block{key: eventKey(e), text: e.Actor + " " + e.Summary(), draw: func(width int) []ui.Line {
		text := ui.Text(ui.Plain, e.Actor).Add(style, " "+e.Summary()).Add(ui.Faint, " · "+present.Ago(e.At))
		return ui.Hang(ui.Text(style, glyph+" "), text, width)
	}}
}

func (t *Tab) foldGlyph(key string) string {
	if t.unfolded[key] {
		return "▾"
	}
	return "▸"
}

func (t *Tab) fold(entry pr.Entry, key string) block {
	when := present.Ago(t.detail.Events[entry.First+entry.Count-1].At)
	return block{key: key, folds: true, draw: func(width int) []ui.Line {
		summary := ui.Text(ui.Faint, t.foldGlyph(key)+" "+entry.Author+": "+entry.Summary)
		return []ui.Line{summary.Clip(width-len(when)-3).Add(ui.Faint, " · "+when)}
	}}
}

func newsLine() block {
	title := ui.Text(ui.Title, "new since you last looked")
	return block{key: newsKey, draw: func(width int) []ui.Line { return []ui.Line{ui.Rule(title, width)} }}
}

func (t *Tab) eventBlock(e pr.Event, hasThreads bool) block {
	when := present.Ago(e.At)
	switch e.Kind {
	case pr.IssueCommented:
		return t.post(comments.OfEvent(e), ui.Text(ui.Faint, "commented "+when), false)
	case pr.Reviewed:
		return t.post(comments.OfEvent(e), ui.Text(reviewStyle(e), e.Did()+" "+e.Commit.Short()+" "+when), hasThreads)
	case pr.Committed:
		return t.commit(e)
	case pr.Dismissed, pr.ForcePushed:
		return note(e, "!", ui.Warn)
	case pr.Landed:
		return note(e, "◆", ui.Merged)
	}
	if e.Link == nil || !e.Link.IsPull {
		return note(e, "·", ui.Faint)
	}
	b := note(e, "→", ui.Accent)
	b.open = func() { t.OpenPull(e.Link.Ref) }
	b.hint = "open " + e.Link.Ref.Short()
	return b
}

func reviewStyle(e pr.Event) ui.Style {
	switch {
	case e.Dismissed, e.Verdict == pr.Commented:
		return ui.Faint
	case e.Verdict == pr.Approved:
		return ui.Good
	case e.Verdict == pr.ChangesRequested:
		return ui.Bad
	}
	return ui.Plain
}

// commit is one line until the user unfolds its message.
func (t *Tab) commit(e pr.Event) block {
	const indent = 10
	key := eventKey(e)
	_, body, _ := strings.Cut(strings.TrimSpace(e.Text), "\n")
	draw := func(width int) []ui.Line {
		id := ui.Text(ui.Faint, "○ ").Add(ui.Accent, e.Commit.Short()+" ")
		subject := ui.Text(ui.Plain, pr.FirstLine(e.Text))
		var glyph ui.Line
		if body != "" {
			glyph = ui.Text(ui.Faint, " "+t.foldGlyph(key))
		}
		author := ui.Text(ui.Faint, " · "+e.Actor)
		when := ui.Text(ui.Faint, " · "+present.Ago(e.At))
		if !t.unfolded[key] {
			room := width - id.Width() - glyph.Width() - when.Width()
			isByAuthor := e.Actor == t.detail.Author
			if isByAuthor && subject.Width()+author.Width() > room { // anyone else's commit is worth noticing
				author = ui.Line{}
			}
			author = author.Clip(room / 3)
			return []ui.Line{ui.Join(id, subject.Clip(room-author.Width()), glyph, author, when).Clip(width)}
		}
		lines := ui.Hang(id, ui.Join(subject, glyph, author, when), width)
		for _, line := range ui.AsTyped(body, width-indent) {
			lines = append(lines, ui.Space(indent).Add(ui.Faint, line.String()))
		}
		return lines
	}
	return block{
		key: key, text: e.Commit.Short() + " " + e.Text, folds: true, draw: draw,
		open: func() { t.OpenCommit(e) }, hint: "show the commit",
	}
}
