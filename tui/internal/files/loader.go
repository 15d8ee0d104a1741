package files

import (
	"context"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// loader reads diffs, and knows which one is shown and how its reading went.
type loader struct {
	*env
	discussion *discussion

	span      span
	doc       *document
	err       error // beside a document, it is about some of its files
	isLoading bool
	request   int // counts the loads, so that a late reply to an earlier one is dropped
}

// load calls done unless another load has begun meanwhile. If it fails, the document is empty.
func (l *loader) load(s span, done func(*document)) {
	l.request++
	l.span = s
	l.doc = &document{}
	l.err = nil
	l.isLoading = true

	request := l.request
	detail := l.discussion.detail
	hideSpace := l.ViewPrefs.hideSpace
	read := func(ctx context.Context) (*document, error) {
		return l.readDocument(ctx, detail, s, hideSpace)
	}
	ui.Load(l.host, read, func(doc *document, err error) {
		if request != l.request {
			return
		}
		l.doc = doc
		l.err = err
		l.isLoading = false
		done(doc)
	})
}

func (o Options) readDocument(ctx context.Context, detail *pr.Detail, s span, hideSpace bool) (*document, error) {
	own, err := o.Content.Changes(ctx, detail.Brief)
	if own == nil {
		return &document{}, err
	}
	shown := own
	switch {
	case s.kind == someCommits:
		shown, err = o.Content.Commit(ctx, detail.Ref.Repo, s.asOneCommit())
	case s.kind == againstAnother:
		shown, err = o.Related.Against(ctx, detail.Brief, s.other)
	case s.isSince():
		shown, err = o.Analysis.Since(ctx, detail.Brief, s.from)
	}
	if shown == nil {
		return &document{}, err
	}
	doc := newDocument(shown, own, hideSpace)
	if s.kind != againstAnother { // every line of that counts
		doc.folding = o.Analysis.NewFolding(detail, own, shown, false)
		doc.folds, doc.hasFinalFolds = o.Analysis.QuickFolds(doc.folding)
	}
	doc.markRisks(o.Analysis.RiskRules(detail.Ref.Repo), shown)
	doc.messages = messageLines(s.commits)
	if s.isAll() {
		doc.isOwn = true
		doc.lastPlace = o.Marks.Place(detail.ID)
		doc.scan = doc.scan.WithNames(detail.Brief)
	}
	return doc, err
}

// blobReader reads the files of one repository by their ids, off the UI's goroutine.
type blobReader struct {
	content Content
	repo    string
}

func (r blobReader) texts(ctx context.Context, ids ...diff.OID) ([]string, error) {
	return r.content.Texts(ctx, r.repo, ids...)
}

func (r blobReader) bytes(ctx context.Context, largest int64, ids ...diff.OID) ([]string, error) {
	return r.content.Bytes(ctx, r.repo, largest, ids...)
}

func (l *loader) blobs() blobReader { return blobReader{l.Content, l.discussion.detail.Ref.Repo} }

// askForSpan lets the user choose what to show.
func (l *loader) askForSpan(chosen func(span)) {
	detail := l.discussion.detail
	l.host.Go(func(context.Context) func() {
		spans := l.spansOf(detail)
		items := make([]dialog.Item, len(spans))
		for i, s := range spans {
			items[i] = s.menuItem()
		}
		return func() {
			dialog.Pick(l.host, "Show", items, func(i int) {
				if spans[i].needsCommits() {
					l.askForCommits(chosen)
				} else {
					chosen(spans[i])
				}
			})
		}
	})
}
