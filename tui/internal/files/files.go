// Package files is the Files tab: one continuous diff, with its threads and drafts in place.
//
// The diff is a flat list of small rows that only point at lines. Drawing, wrapping and colouring
// happen for the rows on screen, so the cost of a key does not depend on the size of the diff.
package files

import (
	"context"
	"slices"

	"revq/internal/diff"
	"revq/internal/pr"
	"revq/internal/review"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Pulls is where diffs come from.
type Pulls interface {
	Login() string
	Changes(context.Context, pr.Brief) (*diff.Set, error)
	Since(context.Context, pr.Brief, pr.Point) (*diff.Set, error)
	Commit(ctx context.Context, repo string, commit pr.Event) (*diff.Set, error)
	MyLastReview(*pr.Detail) (pr.Point, error)
	LastOpened(pr.Brief) (pr.Point, bool)
	Texts(ctx context.Context, repo string, ids ...diff.OID) ([]string, error)
	Refresh(context.Context, pr.Ref) (*pr.Detail, error)
}

// Reviews takes what the reviewer does.
type Reviews interface {
	Drafts(context.Context, pr.Brief) ([]pr.Draft, error)
	Resume(pr.Draft) (pr.Draft, error)
	Save(pr.Draft) error
	Replace(draft pr.Draft, was string) error
	Discard(pr.Draft) error
	SetViewed(b pr.Brief, path string, viewed bool) (send func(context.Context) error, err error)
	SetResolved(ctx context.Context, b pr.Brief, thread pr.Thread, resolved bool) error
	EditComment(context.Context, pr.Brief, pr.Draft) error
	DeleteComment(ctx context.Context, b pr.Brief, comment pr.ID) error
	PrepareCommit(context.Context, *pr.Detail, []review.Suggestion) (review.Commit, error)
	Apply(context.Context, review.Commit) (caveats []string, err error)
}

// ViewPrefs are how the user likes diffs, and outlive one pull request.
type ViewPrefs struct{ sideBySide, scrollSideways, hideSpace, flipTree bool }

// Options are the tab's services.
type Options struct {
	Pulls     Pulls
	Reviews   Reviews
	ViewPrefs *ViewPrefs
	// Pushed is called after the user's own commit, to move on to it.
	Pushed func()
}

// Tab is the Files tab.
type Tab struct {
	Options
	host   ui.Host
	detail *pr.Detail
	drafts []pr.Draft
	viewed map[string]bool // set here, and perhaps not yet on GitHub

	span    span
	round   int // of loading; a late reply to an earlier one is dropped
	loading bool
	err     error
	waiting []keys.Press // pressed while it was loading
	*document

	// Found once for each detail, since every frame asks.
	threadCounts map[string]int // by path
	suggesting   map[pr.ID]bool // the threads that hold a suggestion

	rows    []row
	notes   []note
	pager   ui.Pager
	spot    place             // of the cursor
	drawn   map[int][]ui.Line // for one frame
	width   int               // of the diff, without the tree
	split   bool              // side by side, if there is room
	oldSide bool              // side by side, the cursor is on the left
	sideway int
	anchor  int // the row where a selection began, or -1
	flipped map[pr.ID]bool
	batch   map[review.SuggestionID]bool
	needle  string
	finding int // the last one jumped to
	paints  int // under way
	treeTop int
	treeEnd int // the tree's width
	topRows int
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	t := &Tab{Options: options, host: host, document: &document{}, viewed: map[string]bool{}, drawn: map[int][]ui.Line{},
		flipped: map[pr.ID]bool{}, batch: map[review.SuggestionID]bool{}, width: 80, anchor: -1, finding: -1}
	t.pager.HeightOf = func(row int) int { return len(t.lines(row)) }
	return t
}

// Show implements pull.Tab.
func (t *Tab) Show(d *pr.Detail) {
	old := t.detail
	t.detail = d
	t.indexThreads()
	if old == nil || !old.SameCommits(d.Brief) {
		clear(t.viewed)
		t.drafts = nil
		t.load(t.span)
	} else {
		t.layOut()
	}
	t.loadDrafts()
}

func (t *Tab) indexThreads() {
	t.threadCounts = map[string]int{}
	t.suggesting = map[pr.ID]bool{}
	for _, thread := range t.detail.Threads {
		t.threadCounts[thread.Anchor.Path]++
		t.suggesting[thread.ID] = slices.ContainsFunc(thread.Comments, func(comment pr.Comment) bool {
			_, _, _, suggests := pr.Suggestion(comment.Body)
			return suggests
		})
	}
}

func (t *Tab) loadDrafts() {
	brief := t.detail.Brief
	ui.Load(t.host, func(ctx context.Context) ([]pr.Draft, error) { return t.Reviews.Drafts(ctx, brief) }, func(drafts []pr.Draft, err error) {
		if err != nil {
			t.host.Fail(err)
		} else if brief.SameCommits(t.detail.Brief) {
			t.drafts = slices.DeleteFunc(drafts, func(d pr.Draft) bool { return !d.InReview() })
			t.layOut()
		}
	})
}

// load opens a span of the pull request, and keeps the cursor's file if it is there too.
func (t *Tab) load(s span) {
	t.round++
	round, d, hideSpace := t.round, t.detail, t.ViewPrefs.hideSpace
	was := t.spot
	t.span, t.loading, t.err, t.anchor, t.finding = s, true, nil, -1, -1
	t.document, t.rows, t.pager.Count = &document{}, nil, 0
	ui.Load(t.host, func(ctx context.Context) (*document, error) { return s.read(ctx, t.Pulls, d, hideSpace) }, func(doc *document, err error) {
		if round != t.round {
			return
		}
		if t.loading, t.err = false, err; doc != nil {
			t.document = doc
		}
		for _, f := range t.files {
			f.folded = f.folded || s.isWhole() && t.isViewed(f)
		}
		t.pager.Cursor, t.pager.Top, t.spot = ui.Position{}, ui.Position{}, place{}
		if t.layOut(); s.isWhole() {
			t.goTo(was)
		}
		waiting := t.waiting
		t.waiting = nil
		for _, press := range waiting {
			t.Act(press)
		}
	})
}

func (t *Tab) isViewed(f *file) bool {
	if viewed, set := t.viewed[f.Path]; set {
		return viewed
	}
	return t.detail.Viewed[f.Path]
}

// Hints implements pull.Tab.
func (t *Tab) Hints() (hints []ui.Hint) {
	note := t.noteHere()
	switch {
	case len(t.rows) == 0:
		return append(ui.Hints(keys.Approve), ui.Hint{Action: keys.ShowFiles, Word: "all changes"}, ui.Hint{Action: keys.ChooseRange})
	case t.anchor >= 0:
		return ui.Hints(keys.Comment, keys.Suggest)
	case note != nil && note.draft != nil:
		hints = ui.Hints(keys.EditOwn, keys.DeleteOwn, keys.SendDrafts)
	case note != nil && note.thread != nil:
		hints = []ui.Hint{{Action: keys.Comment, Word: "reply"}, {Action: keys.Resolve}, {Action: keys.Open, Word: "fold"}}
		if t.suggesting[note.thread.ID] {
			hints = append(hints, ui.Hint{Action: keys.Apply}, ui.Hint{Action: keys.Select, Word: "add to batch"})
		}
	case t.split && t.oldSide:
		hints = []ui.Hint{{Action: keys.Comment, Word: "comment on the old side"}, {Action: keys.Right, Word: "new side"}, {Action: keys.Viewed}}
	case t.split:
		hints = []ui.Hint{{Action: keys.Comment, Word: "comment on the new side"}, {Action: keys.Left, Word: "old side"}, {Action: keys.Suggest}, {Action: keys.Viewed}}
	default:
		hints = ui.Hints(keys.Comment, keys.Suggest, keys.Viewed, keys.NextFile)
	}
	if len(t.scan.Alarms()) > 0 {
		hints = slices.Insert(hints, 0, ui.Hint{Action: keys.NextHidden})
	}
	if slices.ContainsFunc(t.drafts, func(d pr.Draft) bool { return d.Lost != "" }) {
		hints = append(hints, ui.Hint{Action: keys.PlaceDraft})
	}
	return append(hints, ui.Hints(keys.Approve, keys.Reject, keys.Search, keys.SinceReview, keys.SideBySide, keys.MoreContext)...)
}

// Act implements pull.Tab.
func (t *Tab) Act(press keys.Press) bool {
	defer t.remember()
	if t.actOnSpan(press) {
		return true
	}
	switch {
	case t.loading && slices.Contains(typedAhead, press.Action):
		t.waiting = append(t.waiting, press)
	case t.loading && press.Action == keys.Comment:
		t.host.Flash("The diff is still loading.")
	case press.Action == keys.Search:
		dialog.Ask(t.host, "Search:", "", t.startSearch)
	case press.Action == keys.NextHidden:
		t.nextHidden()
	default:
		return len(t.rows) > 0 && (t.actToMove(press) || t.actOnView(press) || t.actOnComments(press))
	}
	return true
}

// typedAhead are the keys that wait for the diff. None of them acts on what the user has yet to see.
var typedAhead = []keys.Action{keys.NextHidden, keys.NextMatch, keys.NextFile, keys.NextThread, keys.Bottom, keys.SideBySide, keys.Tree, keys.Wrap}

func (t *Tab) startSearch(needle string) {
	if t.needle = needle; t.loading {
		t.Act(keys.Press{Action: keys.NextMatch})
	} else {
		t.search(0, 1)
	}
}

// HandleMouse implements pull.Tab.
func (t *Tab) HandleMouse(mouse ui.Mouse) {
	defer t.remember()
	switch mouse.Y -= t.topRows; {
	case len(t.rows) == 0:
	case mouse.X < t.treeEnd && mouse.Wheel == 0:
		if at := t.treeTop + mouse.Y; mouse.Y >= 0 && at < len(t.tree) {
			t.showFile(t.tree[at].file)
		}
	default:
		if mouse.Y--; t.pager.HandleMouse(mouse) && t.here().kind != codeRow {
			t.toggleFold()
		}
	}
}
