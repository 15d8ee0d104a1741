// Package related shows the pull requests that bear on an opened one: as a few lines on its own
// screen, and as a list to open, compare and close them from.
package related

import (
	"context"
	"errors"
	"maps"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/internal/service/inbox"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Service is where relations come from.
type Service interface {
	Stored(*pr.Pull) related.Relations
	Read(context.Context, *pr.Detail) related.Relations
	Mentions(context.Context, *pr.Detail) (related.Mentioned, error)
	Rows([]pr.Brief) map[pr.ID]*pr.Pull
	ReadSignals(context.Context, []pr.Brief) error
}

// Options are the panel's service, and what it does with the user's choices.
type Options struct {
	Related Service
	Login   func() string
	// Redraw is called when Summary has something new to say.
	Redraw func()
	Open   func(related.Item)
	// StepTo replaces the pull request's screen with that of another layer.
	StepTo func(pr.Brief)
	// Compare shows how one pull request differs from another.
	Compare     func(shown, against pr.Brief)
	CloseRivals func(kept pr.Brief, rivals []*pr.Pull)
	Browse      func(url string)
	// Refresh has the pull request read again, which ends in Refreshed.
	Refresh func()
	// Unreadable is called if nothing at all could be read of the pull request.
	Unreadable func()
}

// Panel holds the relations of one opened pull request.
type Panel struct {
	Options
	host      ui.Host
	detail    *pr.Detail // nil until it has been read
	relations related.Relations
	mentioned related.Mentioned
	rows      map[pr.ID]*pr.Pull // with their signals, as far as those are stored

	round      int   // of reading; a late reply to an earlier one is dropped
	isRead     bool  // the relations are from GitHub, and not from the store
	refreshErr error // why the pull request itself could not be read

	list        *list // once it has been opened; mentions and every row's signals are then wanted
	hasMentions bool
	problems    []error // with those
}

// New makes an empty panel.
func New(host ui.Host, options Options) *Panel { return &Panel{Options: options, host: host} }

// Show gives it the pull request, again whenever that changes.
func (p *Panel) Show(d *pr.Detail) {
	isSameChange := p.detail != nil && p.detail.SameCommits(d.Brief)
	p.detail = d
	if isSameChange {
		return
	}
	p.round++
	p.isRead = false
	p.relations.Originals = nil // what was proved of another head says nothing of this one
	p.host.Go(func(context.Context) func() {
		stored := p.Related.Stored(&d.Pull)
		rows := p.Related.Rows(stored.Briefs())
		return func() {
			if !p.isRead && p.detail.SameCommits(d.Brief) {
				p.take(stored, rows)
			}
		}
	})
}

// Refreshed says that the pull request has been asked of GitHub, and how that went.
func (p *Panel) Refreshed(err error) {
	p.refreshErr = err
	if err != nil {
		if p.detail == nil {
			p.Unreadable()
		} else if p.list != nil {
			p.readForList() // for the mentions that are stored
		}
		return
	}
	p.round++
	round := p.round
	d := p.detail
	p.host.Go(func(ctx context.Context) func() {
		read := p.Related.Read(ctx, d)
		rows := p.Related.Rows(read.Briefs())
		return func() {
			if round == p.round {
				p.onRelations(read, rows)
			}
		}
	})
}

func (p *Panel) onRelations(read related.Relations, rows map[pr.ID]*pr.Pull) {
	p.isRead = true
	p.problems = nil
	p.take(read, rows)
	if p.list != nil {
		p.readForList()
	} else {
		p.readSignals(read.Stack.Layers)
	}
}

func (p *Panel) take(relations related.Relations, rows map[pr.ID]*pr.Pull) {
	p.relations = relations
	p.takeRows(rows)
}

func (p *Panel) takeRows(rows map[pr.ID]*pr.Pull) {
	if p.rows == nil {
		p.rows = map[pr.ID]*pr.Pull{}
	}
	maps.Copy(p.rows, rows)
	hasSomethingToSay := len(p.rows)+len(p.relations.Gaps) > 0 || related.MayBeBackport(&p.detail.Pull)
	if hasSomethingToSay {
		p.Redraw()
	}
}

// readForList reads what only the list shows.
func (p *Panel) readForList() {
	p.readSignals(p.relations.Briefs())
	round := p.round
	d := p.detail
	read := func(ctx context.Context) (related.Mentioned, error) { return p.Related.Mentions(ctx, d) }
	ui.Load(p.host, read, func(mentioned related.Mentioned, err error) {
		if round != p.round {
			return
		}
		p.mentioned = mentioned
		p.hasMentions = true
		p.note(err)
	})
}

func (p *Panel) readSignals(briefs []pr.Brief) {
	others := slices.DeleteFunc(slices.Clone(briefs), func(b pr.Brief) bool { return b.ID == p.detail.ID })
	if len(others) == 0 {
		return
	}
	p.host.Go(func(ctx context.Context) func() {
		err := p.Related.ReadSignals(ctx, others)
		rows := p.Related.Rows(others)
		return func() {
			p.note(err)
			p.takeRows(rows)
		}
	})
}

func (p *Panel) note(err error) {
	if err != nil {
		p.problems = append(p.problems, err)
	}
}

// Changed takes in news of the other pull requests.
func (p *Panel) Changed(change inbox.Change) {
	changed := slices.DeleteFunc(p.relations.Briefs(), func(b pr.Brief) bool { return !change.Has(b.Ref) })
	if len(changed) == 0 {
		return
	}
	p.host.Go(func(context.Context) func() {
		rows := p.Related.Rows(changed)
		return func() { p.takeRows(rows) }
	})
}

// row is a pull request with whatever is known of its signals.
func (p *Panel) row(b pr.Brief) *pr.Pull {
	if b.ID == p.detail.ID {
		return &p.detail.Pull
	}
	if row := p.rows[b.ID]; row != nil {
		return row
	}
	return &pr.Pull{Brief: b}
}

// openRivals leaves out those that have been closed since they were found.
func (p *Panel) openRivals() []related.Rival {
	isGone := func(rival related.Rival) bool { return p.row(rival.Brief).State != pr.Open }
	return slices.DeleteFunc(slices.Clone(p.relations.Rivals), isGone)
}

// Handlers are the actions that the panel adds to the pull request's screen.
func (p *Panel) Handlers() ui.Handlers {
	return ui.Handlers{
		ui.On(keys.ShowRelated, p.openList),
		p.stepHandler(keys.LayerUp, 1, "this is the top of its stack"),
		p.stepHandler(keys.LayerDown, -1, "this is the bottom of its stack"),
	}
}

// openList comes back to the place where the list was left, so that rivals can be compared in turn.
func (p *Panel) openList() {
	isFirst := p.list == nil
	if isFirst {
		p.list = &list{Panel: p, marked: map[pr.ID]bool{}}
	}
	p.host.Push(p.list)
	canRead := p.isRead || (p.refreshErr != nil && p.detail != nil)
	if canRead && isFirst {
		p.readForList()
	}
}

// isComparing is true while a backport that names an original has yet to be replayed.
func (p *Panel) isComparing() bool {
	isReading := !p.isRead && p.refreshErr == nil
	hasLeads := len(related.NamedOriginals(&p.detail.Pull))+len(related.PickedCommits(p.detail)) > 0
	return isReading && hasLeads && len(p.relations.Originals) == 0
}

func (p *Panel) stepHandler(action keys.Action, by int, atEnd string) ui.Handler {
	layers := p.relations.Stack.Layers
	position := 0
	if p.detail != nil {
		position = p.relations.Stack.Position(p.detail.Ref)
	}
	next := position - 1 + by
	var whyOff error
	switch {
	case position == 0 && !p.isRead:
		whyOff = errors.New("its stack has not been read yet")
	case position == 0:
		whyOff = errors.New("this pull request is in no stack")
	case next < 0 || next == len(layers):
		whyOff = errors.New(atEnd)
	}
	return ui.On(action, func() { p.StepTo(layers[next]) }).Unless(func() error { return whyOff })
}
