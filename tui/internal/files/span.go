package files

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/internal/diff"
	"revq/internal/hidden"
	"revq/internal/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// span is the part of a pull request's history that is shown. The zero value is all of it.
type span struct {
	since  string // as in "since your review"
	from   pr.Point
	commit *pr.Event
}

func (s span) isWhole() bool { return s.since == "" && s.commit == nil }

func (s span) read(ctx context.Context, pulls Pulls, d *pr.Detail, hideSpace bool) (*document, error) {
	whole, err := pulls.Changes(ctx, d.Brief)
	shown := whole
	switch {
	case whole == nil:
	case s.commit != nil:
		shown, err = pulls.Commit(ctx, d.Ref.Repo, *s.commit)
	case s.since != "":
		shown, err = pulls.Since(ctx, d.Brief, s.from)
	}
	if shown == nil {
		return nil, err
	}
	doc := newDocument(shown, whole, hideSpace)
	if s.isWhole() {
		doc.scan = doc.scan.WithNames(d.Brief)
	}
	return doc, err
}

// ShowCommit shows one commit.
func (t *Tab) ShowCommit(commit pr.Event) { t.load(span{commit: &commit}) }

func (t *Tab) actOnSpan(press keys.Press) bool {
	switch action := press.Action; {
	case t.detail == nil:
	case action == keys.Refresh:
		if t.err != nil {
			t.load(t.span)
		}
	case action == keys.ShowFiles, action == keys.SinceReview && t.span.since == "your review":
		if !t.span.isWhole() {
			t.load(span{})
		}
	case action == keys.SinceReview:
		if from, err := t.Pulls.MyLastReview(t.detail); err == nil {
			t.load(span{since: "your review", from: from})
		} else {
			t.host.Fail(fmt.Errorf("%w; %s compares from another point", err, t.host.Key(keys.ChooseRange)))
		}
	case action == keys.ChooseRange:
		t.chooseSpan()
	default:
		return false
	}
	return true
}

func (t *Tab) chooseSpan() {
	d := t.detail
	t.host.Go(func(context.Context) func() {
		spans, items := []span{{}}, []dialog.Item{{Text: "All changes"}}
		since := func(what string, from pr.Point) {
			spans, items = append(spans, span{since: what, from: from}), append(items, dialog.Item{Text: "Since " + what, Detail: from.Head.Short()})
		}
		if from, err := t.Pulls.MyLastReview(d); err == nil {
			since("your review", from)
		}
		if from, ok := t.Pulls.LastOpened(d.Brief); ok {
			since("you last opened it", from)
		}
		for _, review := range d.Reviews {
			if review.Author != t.Pulls.Login() {
				since("the review by "+review.Author, review.Of)
			}
		}
		for _, commit := range slices.Backward(d.Commits()) {
			spans, items = append(spans, span{commit: &commit}), append(items, dialog.Item{Text: "Commit " + commit.Commit.Short(), Detail: pr.FirstLine(commit.Text)})
		}
		return func() { dialog.Pick(t.host, "Show", items, func(i int) { t.load(spans[i]) }) }
	})
}

// drawBanner says what is shown, if it is not everything.
func (t *Tab) drawBanner() (lines []ui.Line) {
	all := ui.Text(ui.Faint, " · "+t.host.Key(keys.ShowFiles)+" shows all changes")
	switch s := t.span; {
	case s.commit != nil:
		lines = append(lines, ui.Join(ui.Text(ui.Accent, " Commit "+s.commit.Commit.Short()+" ").Add(ui.Plain, pr.FirstLine(s.commit.Text)), all))
	case s.since != "":
		lines = append(lines, ui.Join(ui.Text(ui.Accent, " Since "+s.since+" ("+s.from.Head.Short()+"): ").Add(ui.Plain, pr.Plural(len(t.files), "file")+" changed"), all))
		if alarms := t.scan.Alarms(); len(alarms) > 0 {
			lines = append(lines, ui.Text(present.LevelStyle(t.scan.Level()), " ⚠ Hidden character added since: "+alarms[0].String()))
		}
	}
	if t.set != nil && t.set.Cut {
		lines = append(lines, ui.Text(ui.Warn, fmt.Sprintf(" ! This list is cut: GitHub gives only these %d files.", len(t.files))))
	}
	if t.err != nil {
		lines = append(lines, ui.Text(ui.Warn, " ! Some files could not be read: "+t.err.Error()))
	}
	return lines
}

func (t *Tab) drawNoFiles(width, height int) []ui.Line {
	s, key := t.span, t.host.Key
	all := key(keys.ShowFiles) + " shows all changes."
	switch {
	case t.loading:
		return ui.Notice(ui.Faint, "Loading the diff…", "", width, height)
	case t.err != nil && s.since != "":
		return ui.Notice(ui.Warn, "What changed since "+s.since+" is unknown: "+t.err.Error()+".", all, width, height)
	case t.err != nil:
		return ui.Notice(ui.Bad, "The diff could not be read: "+t.err.Error()+".", key(keys.Refresh)+" tries again.", width, height)
	case s.since != "" && s.from.Head == t.detail.Head:
		return ui.Notice(ui.Good, "✓ Nothing has been pushed since "+s.since+".", all, width, height)
	case s.since != "":
		if mine, _ := t.detail.ReviewBy(t.Pulls.Login()); mine.Verdict == pr.Approved && mine.Of == s.from {
			all = key(keys.Approve) + " then " + key(keys.Yes) + " approves it again. " + all
		}
		return ui.Notice(ui.Accent, "↻ Only rebased since "+s.since+": the change itself is the same.", all, width, height)
	}
	return ui.Notice(ui.Plain, "No files are changed.", "", width, height)
}

// nextHidden goes to the next finding, the worst first, through any fold or view that hides it.
func (t *Tab) nextHidden() {
	findings := t.scan.Alarms()
	if len(findings) == 0 {
		findings = t.scan.Findings
	}
	if len(findings) == 0 {
		t.sayNoFindings()
		return
	}
	t.finding = (t.finding + 1) % len(findings)
	finding := findings[t.finding]
	if at := slices.IndexFunc(t.files, func(f *file) bool { return f.Path == finding.Path }); at >= 0 {
		f := t.files[at]
		if f.folded = false; finding.Where == pr.InLine && !f.shows(finding.Line) {
			f.raw, f.keepSpace = true, true
			f.arrange(t.ViewPrefs.hideSpace)
		}
		t.oldSide = false
		t.layOut()
		t.goTo(place{path: f.Path, side: pr.Right, line: finding.Line})
		t.scrollTo(finding.Offset)
	}
	t.host.SetStatus(present.LevelStyle(finding.Level), fmt.Sprintf("%s (%d of %d)", finding, t.finding+1, len(findings)))
}

func (t *Tab) sayNoFindings() {
	switch {
	case t.detail.Hidden.Level() > hidden.None && !t.span.isWhole():
		t.load(span{})
		t.waiting = append(t.waiting, keys.Press{Action: keys.NextHidden})
	case t.scan.Status == pr.Complete:
		t.host.Flash("No hidden characters.")
	default:
		t.host.Fail(errors.New("none found, but not everything could be scanned"))
	}
}

func (f *file) shows(line int) bool {
	return !f.asCells() && slices.ContainsFunc(f.sections, func(s *section) bool {
		return slices.ContainsFunc(s.lines, func(l diff.Line) bool { return l.New == line })
	})
}
