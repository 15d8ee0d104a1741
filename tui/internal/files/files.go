// Package files is the Files tab: one continuous diff, with its threads and drafts in place.
//
// The diff is a flat list of small rows that only point at lines. Drawing, wrapping and colouring
// happen for the rows on screen, so the cost of a key does not depend on the size of the diff.
//
// Tab joins up parts that each have one job and their own state. Each uses only those listed before it:
//
//   - A view turns one file into sections of lines, and lines back into a comment's anchor.
//   - The discussion holds the pull request, with its threads and the user's drafts.
//   - The loader reads a span of the pull request's history into a document, which is a list of files.
//   - The layout lists the rows of that document and that discussion.
//   - The cursor moves through the rows, and keeps its place when they change.
//   - The lister chooses the files and their order, and the bookmark keeps the place on disk.
//   - The condenser folds what is mechanical, and the fetcher reads what a view needs beyond the patch.
//   - The expander, the finder, the viewedMarks, the commenter and the applier act at the cursor.
//   - The renderer turns a row into text, in the painter's colours. The tree lists the files.
package files

import (
	"context"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/internal/service/analysis"
	"revq/internal/service/marks"
	"revq/internal/service/review"
	"revq/tui/internal/around"
	"revq/tui/internal/comments"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Pulls reads the pull request again after the user has changed it, and keeps its row up to date.
type Pulls interface {
	Login() string
	Refresh(context.Context, pr.Ref) (*pr.Detail, error)
	InspectRow(context.Context, pr.Brief) analysis.Inspection
	StoreReading(pr.Brief, diff.Reading)
}

// Content gives diffs and whole files.
type Content interface {
	Changes(context.Context, pr.Brief) (*diff.Set, error)
	Commit(ctx context.Context, repo string, commit pr.Event) (*diff.Set, error)
	Texts(ctx context.Context, repo string, ids ...diff.OID) ([]string, error)
	Bytes(ctx context.Context, repo string, largest int64, ids ...diff.OID) ([]string, error)
}

// Analysis tells what has changed since a review, what is mechanical, and which files are the user's.
type Analysis interface {
	Since(context.Context, pr.Brief, pr.Revision) (*diff.Set, error)
	MyFiles(context.Context, pr.Brief) ([]string, error)
	RiskRules(repo string) *risk.Rules
	MyLastReview(*pr.Detail) (pr.Revision, error)
	NewFolding(d *pr.Detail, own, shown *diff.Set, foldsViewed bool) analysis.Folding
	QuickFolds(analysis.Folding) (folds *condense.Diff, isFinal bool)
	Folds(context.Context, analysis.Folding) (*condense.Diff, error)
	RecordViewed(b pr.Brief, own *diff.Set, isViewed map[string]bool) error
}

// Marks knows which head the user opened before, and where they left off.
type Marks interface {
	comments.Marks
	LastOpened(pr.Brief) (pr.Revision, bool)
	Place(pr.ID) marks.Place
	SavePlace(pr.ID, marks.Place) error
}

// Reviews takes what the reviewer does.
type Reviews interface {
	comments.Reviews
	SetViewed(b pr.Brief, path string, viewed bool) (send func(context.Context) error, err error)
	PrepareCommit(context.Context, *pr.Detail, []review.Suggestion) (review.Commit, error)
	Apply(context.Context, review.Commit) (caveats []string, err error)
}

// ViewPrefs are how the user likes diffs, and outlive one pull request.
type ViewPrefs struct {
	sideBySide     bool
	scrollSideways bool // rather than wrap
	hideSpace      bool
	showsAll       bool // and folds nothing
	readingOrder   bool
	tree           treeChoice
}

// Options are the tab's services.
type Options struct {
	Pulls     Pulls
	Content   Content
	Analysis  Analysis
	Marks     Marks
	Reviews   Reviews
	Related   Related
	Around    *around.Browser
	ViewPrefs *ViewPrefs
	// Board is shared with the other tabs. With none, the tab makes its own.
	Board *comments.Board
	// Pushed is called after the user's own commit, to move on to it.
	Pushed func()
}

// env is what the tab's parts are given by the program.
type env struct {
	Options
	host ui.Host
}

// Tab is the Files tab.
type Tab struct {
	*env
	discussion *discussion
	loader     *loader
	layout     *layout
	cursor     *cursor
	fetcher    *fetcher
	expander   *expander
	finder     *finder
	viewed     *viewedMarks
	commenter  *commenter
	applier    *applier
	painter    *painter
	renderer   *renderer
	tree       *tree
	lister     *lister
	condenser  *condenser
	bookmark   *bookmark

	always ui.Handlers // the actions that need no rows
	onRows ui.Handlers // those that do
	inTree ui.Handlers // those while the tree has the focus
	frame  frame
	queued []keys.Press // pressed while the diff was loading

	destination *destination
	trail       []place // from which names were followed
	hasOpened   bool    // all changes have been shown once
}

// New makes an empty tab.
func New(host ui.Host, options Options) *Tab {
	if options.Board == nil {
		options.Board = comments.New(host, comments.Options{
			Pulls: options.Pulls, Reviews: options.Reviews, Marks: options.Marks,
		})
	}
	e := &env{Options: options, host: host}
	t := &Tab{env: e}
	t.discussion = &discussion{board: options.Board}
	t.loader = &loader{env: e, discussion: t.discussion, doc: &document{}}
	t.layout = newLayout(t.discussion, func(r row) []ui.Line { return t.renderer.row(r) })
	t.cursor = newCursor(t.layout, options.ViewPrefs)
	t.fetcher = &fetcher{env: e, loader: t.loader, cursor: t.cursor}
	t.expander = &expander{env: e, loader: t.loader, cursor: t.cursor}
	t.viewed = &viewedMarks{env: e, discussion: t.discussion, cursor: t.cursor, local: map[string]bool{}}
	t.lister = &lister{env: e, loader: t.loader, cursor: t.cursor, viewed: t.viewed}
	t.lister.isReadingOrder = options.ViewPrefs.readingOrder
	t.condenser = &condenser{
		env: e, discussion: t.discussion, loader: t.loader, layout: t.layout,
		cursor: t.cursor, lister: t.lister, viewed: t.viewed,
	}
	t.viewed.onChange = t.condenser.storeProgress
	t.bookmark = &bookmark{env: e, discussion: t.discussion, cursor: t.cursor, lister: t.lister}
	t.finder = &finder{
		env: e, discussion: t.discussion, layout: t.layout, cursor: t.cursor, lister: t.lister, fetcher: t.fetcher,
	}
	t.commenter = &commenter{env: e, discussion: t.discussion, loader: t.loader, cursor: t.cursor}
	t.applier = &applier{env: e, discussion: t.discussion, loader: t.loader, cursor: t.cursor, batch: batch{}}
	t.painter = &painter{host: host}
	t.renderer = &renderer{
		env: e, discussion: t.discussion, layout: t.layout, cursor: t.cursor,
		finder: t.finder, viewed: t.viewed, lister: t.lister, condenser: t.condenser, batch: t.applier.batch,
	}
	t.tree = &tree{env: e, layout: t.layout, cursor: t.cursor, viewed: t.viewed, toggled: map[folderKey]bool{}}
	t.bindHandlers()
	t.Board.Watch(t.onBoardChanged)
	t.Board.ApplyWith(t.applier.applyIn)
	return t
}

func (t *Tab) onBoardChanged() {
	t.discussion.setDrafts(t.Board.Drafts())
	t.condenser.showDiscussed()
}

// Show implements pull.Tab.
func (t *Tab) Show(detail *pr.Detail) {
	previous := t.discussion.detail
	t.discussion.setDetail(detail)
	if previous != nil && previous.SameCommits(detail.Brief) {
		t.condenser.showDiscussed()
		t.condenser.storeProgress()
		t.condenser.retry()
	} else {
		t.viewed.reset()
		t.discussion.setDrafts(nil)
		t.reload()
		t.lister.readMine(detail.Brief)
	}
	t.Board.Show(detail)
}

// ShowCommit shows one commit.
func (t *Tab) ShowCommit(commit pr.Event) { t.load(spanOfCommits(commit)) }

func (t *Tab) reload() { t.load(t.loader.span) }

// load opens a span. With all changes in view, files that were viewed are folded and the cursor keeps its place.
func (t *Tab) load(s span) {
	previous := t.cursor.place
	t.cursor.open(&document{})
	t.finder.restartFindings()
	t.trail = nil
	if t.destination != nil {
		t.destination.isAtHeader = false
	}
	t.loader.load(s, func(doc *document) {
		t.condenser.start(doc)
		if s.isAll() {
			t.openAll(doc, previous)
		} else {
			t.destination = nil
			t.lister.prepare(doc)
			t.cursor.open(doc)
			t.cursor.skipShortMessage()
		}
		t.condenser.storeProgress()
		t.goToDestination()
		t.runQueued()
	})
}

// openAll goes to where the cursor was just now, or else to where the user last left off.
func (t *Tab) openAll(doc *document, previous place) {
	if !t.hasOpened && doc.lastPlace.IsReadingOrder {
		t.lister.isReadingOrder = true
	}
	t.hasOpened = true
	t.viewed.foldViewed(doc.all)
	t.lister.prepare(doc)
	t.cursor.open(doc)
	if previous.path == "" {
		t.resume(doc.lastPlace)
	} else {
		t.cursor.goTo(previous)
	}
	t.bookmark.start()
}

func (t *Tab) enqueue(press keys.Press) { t.queued = append(t.queued, press) }

func (t *Tab) runQueued() {
	queued := t.queued
	t.queued = nil
	for _, press := range queued {
		t.Handlers().Dispatch(t.host, press)
	}
}
