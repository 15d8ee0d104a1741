package pull

import (
	"context"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/inbox"
	"revq/internal/service/pulls"
	"revq/tui/internal/ui"
)

func (s *Screen) hasDetails() bool { return s.shown.Extent == pulls.Details }

// refresh reads the pull request from GitHub. It is the only way to move on to another head.
func (s *Screen) refresh() {
	if s.refreshing {
		return
	}
	s.refreshing = true
	ref := s.ref
	read := func(ctx context.Context) (*pr.Detail, error) { return s.Pulls.Refresh(ctx, ref) }
	ui.Load(s.host, read, s.onRefreshed)
}

func (s *Screen) onRefreshed(d *pr.Detail, err error) {
	s.refreshing = false
	s.err = err
	switch {
	case s.closed:
	case err != nil && s.hasDetails():
		s.markSeen()
	case err != nil:
		s.reread() // stored details of an earlier head will do now
	default:
		s.ref = d.Ref
		s.newer = nil
		s.show(pulls.OfDetails(d))
		s.host.Go(func(ctx context.Context) func() {
			s.Pulls.Enrich(ctx, d)
			return s.reread
		})
	}
	if !s.closed {
		s.Related.Refreshed(err)
	}
}

// Changed implements ui.Watcher.
func (s *Screen) Changed(change inbox.Change) {
	s.Related.Changed(change)
	if change.Has(s.ref) {
		s.reread()
	}
}

func (s *Screen) reread() {
	ref := s.ref
	s.host.Go(func(context.Context) func() {
		stored := s.Pulls.Snapshot(ref)
		return func() { s.onStored(stored) }
	})
}

// onStored takes in news of the head that is shown. Another head only raises the banner.
func (s *Screen) onStored(stored pulls.Snapshot) {
	if s.closed {
		return
	}
	s.show(s.shown.Advance(stored, s.err != nil, time.Now()))
	if newer := s.shown.Newer(); newer != nil && !s.refreshing {
		s.newer = newer
	}
}

func (s *Screen) show(next pulls.Snapshot) {
	isNew := next.Detail != s.shown.Detail
	s.shown = next
	if !isNew || !s.hasDetails() {
		return
	}
	s.Related.Show(next.Detail)
	for _, tab := range s.Tabs {
		tab.Show(next.Detail)
	}
	s.markSeen()
	early := s.early
	s.early = nil
	for _, press := range early {
		s.Act(press)
	}
}

func (s *Screen) markSeen() {
	brief := s.shown.Detail.Brief
	s.host.Save(func(context.Context) func() {
		if err := s.Marks.MarkSeen(brief); err != nil {
			return func() { s.host.Fail(err) }
		}
		return nil
	})
}
