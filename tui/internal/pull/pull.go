// Package pull is an opened pull request: its header, its tabs, and the head that it stays on.
package pull

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"revq/internal/ci"
	"revq/internal/inbox"
	"revq/internal/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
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
	Act(keys.Press) bool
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
	tabEdges   [3]int
	headerRows int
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

// Scopes implements ui.Screen.
func (s *Screen) Scopes() []keys.Scope {
	scopes := []keys.Scope{keys.AnyPull, keys.Reading, keys.Everywhere}
	if s.at == Files {
		return slices.Insert(scopes, 0, keys.Files)
	}
	return scopes
}

// Hints implements ui.Screen.
func (s *Screen) Hints() []ui.Hint {
	if !s.whole {
		return ui.Hints(keys.Back, keys.Refresh)
	}
	return append(s.Tabs[s.at].Hints(), ui.Hint{Action: keys.Back})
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
		if target.Jobs, url = narrower.Narrow(); url != "" {
			target.URL = url
		}
	}
	return []ui.Target{target}
}

// Act implements ui.Screen.
func (s *Screen) Act(press keys.Press) bool {
	const tabs = TabName(len(s.Tabs))
	switch press.Action {
	case keys.NextTab:
		s.at = (s.at + 1) % tabs
	case keys.PreviousTab:
		s.at = (s.at + tabs - 1) % tabs
	case keys.GoToTab:
		s.at = min(TabName(press.Index), tabs-1)
	case keys.ShowChecks:
		s.at = Checks
	case keys.Refresh:
		s.Tabs[Files].Act(press)
		s.refresh()
	case keys.NextPull:
		s.step(1)
	case keys.PreviousPull:
		s.step(-1)
	case keys.ShowFiles, keys.SinceReview, keys.ChooseRange, keys.NextHidden:
		if s.at = Files; s.whole {
			s.Tabs[Files].Act(press)
		} else {
			s.early = append(s.early, press)
		}
	case keys.Comment: // in Files it is for a line, never for the conversation
		return s.at == Files && (!s.whole || s.Tabs[Files].Act(press))
	default:
		return s.whole && s.Tabs[s.at].Act(press)
	}
	return true
}

// ShowTab goes to a tab.
func (s *Screen) ShowTab(tab TabName) { s.at = tab }

func (s *Screen) step(by int) {
	if s.Step == nil || s.detail == nil {
		s.host.Fail(errors.New("this pull request was not opened from a list"))
		return
	}
	s.Step(s.detail.ID, by, s.at)
}

// HandleMouse implements ui.Pointer.
func (s *Screen) HandleMouse(mouse ui.Mouse) {
	if at := slices.IndexFunc(s.tabEdges[:], func(edge int) bool { return mouse.X < edge }); mouse.Y == s.headerRows-1 && mouse.Wheel == 0 && at >= 0 {
		s.at = TabName(at)
	} else if mouse.Y -= s.headerRows; s.whole {
		s.Tabs[s.at].HandleMouse(mouse)
	}
}

// Draw implements ui.Screen.
func (s *Screen) Draw(width, height int) []ui.Line {
	s.Look(s.ref)
	lines := s.drawHeader(width)
	const leastForHeader = 12
	if height < leastForHeader {
		lines = lines[:1]
	}
	s.headerRows = len(lines)
	switch height -= len(lines); {
	case s.whole:
		if tab, ok := s.Tabs[s.at].(ui.Layouter); ok {
			tab.Layout(width, height)
		}
		return append(lines, s.Tabs[s.at].Draw(width, height)...)
	case s.err != nil:
		return append(lines, ui.Notice(ui.Bad, "This could not be read: "+s.err.Error()+".", s.host.Key(keys.Refresh)+" tries again.", width, height)...)
	}
	return append(lines, ui.Notice(ui.Faint, "Loading…", "", width, height)...)
}

func (s *Screen) drawHeader(width int) []ui.Line {
	name, d := ui.Text(ui.Title, " "+s.ref.String()), s.detail
	if d == nil {
		return []ui.Line{name}
	}
	signals := ui.JoinWith(" │ ", present.ReviewCell(&d.Pull, s.Pulls.Login()),
		ui.Join(ui.Text(ui.Faint, "CI "), present.CICell(d.CI)), ui.Join(ui.Text(ui.Faint, "Unicode "), present.FlagCell(d.Hidden)))
	lines := []ui.Line{
		ui.Spread(name.Linked(d.URL).Add(ui.Bold, "  "+ui.Steady(d.Title)), ui.Join(ui.Space(2), present.State(d.Brief), ui.Space(1)), width),
		ui.Spread(ui.Join(ui.Text(ui.Plain, " "+d.Author).Add(ui.Faint, "  "+d.Head.Short()+"  "), present.Branches(d)), ui.Join(ui.Space(2), signals, ui.Space(1)), width),
	}
	refresh := s.host.Key(keys.Refresh)
	switch {
	case s.newer != nil && s.newer.Head == d.Head:
		lines = append(lines, ui.Text(ui.Warn, fmt.Sprintf(" ! The base is now %s, which changes the diff; %s moves on.", s.newer.Base, refresh)))
	case s.newer != nil:
		lines = append(lines, ui.Text(ui.Warn, fmt.Sprintf(" ! Pushed to: the head is now %s. You are on %s; %s moves on.", s.newer.Head.Short(), d.Head.Short(), refresh)))
	case s.err != nil && s.whole:
		lines = append(lines, ui.Text(ui.Warn, " ! This copy was stored "+present.Ago(d.ReadAt)+": "+s.err.Error()))
	}
	return append(lines, s.drawTabs(width))
}

func (s *Screen) drawTabs(width int) ui.Line {
	line := ui.Text(ui.Border, "─")
	for i, name := range []string{"Conversation", fmt.Sprint("Files ", s.detail.FileCount), fmt.Sprint("Checks ", s.detail.CI.Total)} {
		style := ui.Faint
		if TabName(i) == s.at {
			style = ui.Style{Foreground: ui.Title.Foreground, Bold: true, Underline: true}
		}
		line = line.Add(ui.Plain, " ").Add(style, name).Add(ui.Border, " ─")
		s.tabEdges[i] = line.Width()
	}
	var busy ui.Line
	if s.refreshing {
		busy = ui.Text(ui.Faint, " refreshing… ")
	}
	return ui.Join(line, ui.Rule(ui.Line{}, width-line.Width()-busy.Width()), busy)
}
