package related

import (
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

type entryKind uint8

const (
	ownEntry entryKind = iota // the pull request that is open
	layerEntry
	originalEntry
	rivalEntry
	mentionEntry
	issueEntry
)

// entry is one pull request or issue in a table.
type entry struct {
	kind    entryKind
	row     *pr.Pull
	name    string
	glyph   string  // before the name
	note    ui.Line // under the row
	reason  string  // why it is listed: after the title where there is room, and else as its note
	heading ui.Line // of the section that it starts
}

func (e entry) item() related.Item {
	return related.Item{Brief: e.row.Brief, IsIssue: e.kind == issueEntry}
}

func (e entry) isOpenRival() bool { return e.kind == rivalEntry && e.row.State == pr.Open }

func (p *Panel) entryOf(kind entryKind, b pr.Brief) entry {
	if b.ID == p.detail.ID {
		kind = ownEntry
	}
	return entry{kind: kind, row: p.row(b), name: related.Name(b.Ref, p.detail.Ref.Repo)}
}

func (p *Panel) layerEntry(layer pr.Brief, at int) entry {
	e := p.entryOf(layerEntry, layer)
	e.glyph = present.Bracket(at > 0, at < len(p.relations.Stack.Layers)-1)
	return e
}

func nameWidth(briefs []pr.Brief, repo string) (width int) {
	for _, b := range briefs {
		width = max(width, len(related.Name(b.Ref, repo)))
	}
	return width
}

// The columns' widths, and the narrowest tables that have room for them.
const (
	authorWidth = 14
	reviewWidth = 11
	ciWidth     = 9
	flagsWidth  = 9
	sizeWidth   = 11
	ageWidth    = 4

	leastForSignals = 56
	leastForSize    = 72
	leastForFlags   = 96
	leastForGaps    = 110
	leastForAuthor  = 150
)

// table lays out rows at one width.
type table struct {
	login     string
	width     int
	nameWidth int
	isFull    bool // with each one's author, size and age
}

func (t table) row(e entry) ui.Line {
	nameStyle := ui.Accent
	titleStyle := ui.Plain
	if e.kind == ownEntry {
		nameStyle = ui.Title
		titleStyle = ui.Bold
	}
	name := ui.Join(ui.Text(ui.Faint, e.glyph).Fit(2), ui.Text(nameStyle, e.name).Linked(e.row.URL))
	name = name.Fit(max(name.Width(), t.nameWidth+2))
	title := ui.JoinWith(" ", stateOf(e), t.alarm(e), ui.Text(titleStyle, ui.Steady(e.row.Title)))
	if t.showsAuthor() && e.reason != "" {
		title = ui.JoinWith(" · ", title, newcomer(e), ui.Text(ui.Faint, e.reason))
	}
	return ui.Spread(ui.Join(name, ui.Space(2), title), t.cells(e), t.width)
}

func (t table) showsAuthor() bool { return t.isFull && t.width >= leastForAuthor }

// note is what goes under a row.
func (t table) note(e entry) ui.Line {
	if e.reason == "" || t.showsAuthor() {
		return e.note
	}
	return ui.JoinWith(" · ", ui.Text(ui.Faint, "by "+e.row.Author), newcomer(e), ui.Text(ui.Faint, e.reason))
}

func newcomer(e entry) ui.Line {
	if !e.row.Association.IsNewcomer() {
		return ui.Line{}
	}
	return ui.Text(ui.Accent, "newcomer")
}

func stateOf(e entry) ui.Line {
	var state ui.Line
	if e.row.State != pr.Open || e.row.Draft {
		state = present.State(e.row.Brief)
	}
	if e.kind == issueEntry {
		return ui.JoinWith(" ", state, ui.Text(ui.Faint, "issue"))
	}
	return state
}

func (t table) showsFlags() bool {
	return t.width >= leastForFlags || (!t.isFull && t.width >= leastForSignals)
}

// alarm stands in for the Unicode column where that has no room.
func (t table) alarm(e entry) ui.Line {
	if t.showsFlags() || len(e.row.Hidden.Alarms()) == 0 {
		return ui.Line{}
	}
	return present.FlagCell(e.row.Hidden)
}

func (t table) cells(e entry) ui.Line {
	cells := []ui.Line{{}}
	gap := ui.Space(1)
	if t.width >= leastForGaps {
		gap = ui.Space(2)
	}
	add := func(cell ui.Line) { cells = append(cells, gap, cell) }
	p := e.row
	hasSignals := e.kind != mentionEntry && e.kind != issueEntry
	if !hasSignals {
		add(ui.Text(ui.Faint, p.Author))
	}
	if hasSignals && t.showsAuthor() {
		add(ui.Text(ui.Faint, p.Author).Fit(authorWidth))
	}
	if hasSignals && t.width >= leastForSignals {
		add(present.ReviewCell(p, t.login).Fit(reviewWidth))
		add(ciCell(p).Fit(ciWidth))
	}
	if hasSignals && t.showsFlags() {
		add(flagsCell(p).Fit(flagsWidth))
	}
	if hasSignals && t.isFull && t.width >= leastForSize {
		add(present.SizeCell(p).FitRight(sizeWidth))
	}
	if t.isFull {
		add(ui.Text(ui.Faint, pr.Age(time.Since(p.Created))).FitRight(ageWidth))
	}
	return ui.Join(cells...)
}

func ciCell(p *pr.Pull) ui.Line {
	summary := p.CI
	summary.Flaky = 0
	if !p.Loaded() {
		summary.State = ci.Unknown
	}
	return present.CICell(summary)
}

// flagsCell is blank for what has ended, which is not scanned.
func flagsCell(p *pr.Pull) ui.Line {
	if p.State != pr.Open && p.Hidden.Status == pr.Unscanned {
		return ui.Line{}
	}
	return present.FlagCell(p.Hidden)
}
