// Package pull is an opened pull request: its header, its tabs, and the head that it stays on.
package pull

import (
	"context"
	"time"

	"revq/internal/ci"
	"revq/internal/inbox"
	"revq/internal/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Pulls is where the pull request comes from.
type Pulls interface {
	Login() string
	Row(pr.Ref) *pr.Pull
	Stored(pr.Ref) (*pr.Detail, bool)
	Refresh(context.Context, pr.Ref) (*pr.Detail, error)
	Whole(context.Context, *pr.Detail) *pr.Detail
	MarkSeen(pr.Brief) error
}

// Tab is one of the three tabs.
type Tab interface {
	ui.Layouter
	Handlers() ui.Handlers
	Draw(width, height int) []ui.Line
	Hints() []ui.Hint
	HandleMouse(ui.Mouse)
	// Show gives it the pull request, again whenever that changes.
	Show(*pr.Detail)
}

// Narrower is a tab that has its own idea of what an action is for.
type Narrower interface {
	Narrow() (jobs []ci.Key, url string)
}

// TabName says which tab.
type TabName int

// The tabs, in order.
const (
	Conversation TabName = iota
	Files
	Checks
)

// Options are the screen's services and tabs.
type Options struct {
	Pulls Pulls
	Tabs  [3]Tab
	Start TabName
	// Step replaces the screen with that of the next or the previous pull request.
	Step func(from pr.ID, by int, tab TabName)
	// Look says that this pull request is on screen.
	Look func(pr.Ref)
}

// Screen is an opened pull request.
type Screen struct {
	Options
	host       ui.Host
	ref        pr.Ref
	detail     *pr.Detail
	whole      bool
	newer      *pr.Brief // a head that came after the one shown
	refreshing bool
	err        error
	closed     bool
	at         TabName
	early      []keys.Press // pressed before there was anything to act on

	// From the last Layout.
	header   []ui.Line
	tabEdges [3]int // the column where each label ends
}

// New shows the stored copy, or the row if one is given, and refreshes it once.
func New(host ui.Host, options Options, ref pr.Ref, row *pr.Pull) *Screen {
	s := &Screen{Options: options, host: host, ref: ref, at: options.Start}
	if row != nil {
		s.detail = &pr.Detail{Pull: *row}
	}
	s.reread()
	s.refresh()
	return s
}

// Close implements ui.Closer.
func (s *Screen) Close() { s.closed = true }

func (s *Screen) refresh() {
	if s.refreshing {
		return
	}
	s.refreshing = true
	ref := s.ref
	ui.Load(s.host, func(ctx context.Context) (*pr.Detail, error) { return s.Pulls.Refresh(ctx, ref) }, func(d *pr.Detail, err error) {
		if s.refreshing, s.err = false, err; s.closed {
			return
		}
		if err != nil {
			s.markSeen()
			return
		}
		s.ref, s.newer = d.Ref, nil
		s.show(d)
		s.host.Go(func(ctx context.Context) func() { s.Pulls.Whole(ctx, d); return s.reread })
	})
}

// Changed implements ui.Watcher.
func (s *Screen) Changed(change inbox.Change) {
	if change.Has(s.ref) {
		s.reread()
	}
}

func (s *Screen) reread() {
	ref := s.ref
	s.host.Go(func(context.Context) func() {
		d, whole := s.Pulls.Stored(ref)
		row := s.Pulls.Row(ref)
		return func() { s.stored(d, whole, row) }
	})
}

// stored takes in news of the head that is shown. Another head only raises the banner.
func (s *Screen) stored(d *pr.Detail, whole bool, row *pr.Pull) {
	switch {
	case d == nil || s.closed:
		return
	case whole && s.mayShow(d):
		s.show(d)
	case s.detail == nil:
		s.detail = d
	case s.whole && whole && d.IsReadAfter(&s.detail.Pull, time.Now()):
		s.show(s.detail.WithTalkOf(d))
	}
	if row != nil && row.Still(s.detail.Point()) != nil && !row.Updated.Before(s.detail.Updated) && !s.refreshing {
		s.newer = &row.Brief
	}
}

// mayShow reports whether stored details can take the place of what is on screen.
func (s *Screen) mayShow(d *pr.Detail) bool {
	if !s.whole {
		hasNothingBetter := s.detail == nil || s.err != nil
		return hasNothingBetter || s.detail.Head == d.Head
	}
	isSameHead := d.Still(s.detail.Point()) == nil
	return isSameHead && !s.detail.IsReadAfter(&d.Pull, time.Now())
}

func (s *Screen) show(d *pr.Detail) {
	s.detail, s.whole = d, true
	for _, tab := range s.Tabs {
		tab.Show(d)
	}
	s.markSeen()
	early := s.early
	s.early = nil
	for _, press := range early {
		s.Act(press)
	}
}

func (s *Screen) markSeen() {
	if !s.whole {
		s.reread()
		return
	}
	brief := s.detail.Brief
	s.host.Save(func(context.Context) func() {
		if err := s.Pulls.MarkSeen(brief); err != nil {
			return func() { s.host.Fail(err) }
		}
		return nil
	})
}

// Targets implements ui.Targeter.
func (s *Screen) Targets() []ui.Target {
	if s.detail == nil {
		return nil
	}
	target := ui.Target{Pull: &s.detail.Pull, URL: s.detail.URL}
	if s.whole {
		target.Detail = s.detail
	}
	if narrower, ok := s.Tabs[s.at].(Narrower); ok {
		var url string
		target.Jobs, url = narrower.Narrow()
		if url != "" {
			target.URL = url
		}
	}
	return []ui.Target{target}
}

// ShowTab goes to a tab.
func (s *Screen) ShowTab(tab TabName) { s.at = tab }
