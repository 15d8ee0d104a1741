package files

import (
	"context"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Related compares the pull request with others.
type Related interface {
	Stored(*pr.Pull) related.Relations
	Against(ctx context.Context, b, other pr.Brief) (*diff.Set, error)
}

func spanAgainst(other pr.Brief) span {
	return span{kind: againstAnother, other: other, from: other.Revision()}
}

func (s span) otherName() string { return s.other.Ref.Bare() }

// ShowAgainst shows only how the pull request differs from another's change, replayed onto its base.
func (t *Tab) ShowAgainst(other pr.Brief) {
	if t.discussion.detail == nil {
		t.loader.span = spanAgainst(other) // for the first load
		return
	}
	t.load(spanAgainst(other))
}

func (l *loader) againstTitle() ui.Line {
	title := ui.Text(ui.Accent, " Against "+l.span.otherName()+": ")
	return title.Add(ui.Plain, "− theirs, + this one's, in "+pr.Plural(len(l.doc.all), "file"))
}

// againstNotice is for a comparison that has ended with no rows.
func (l *loader) againstNotice() notice {
	name := l.span.otherName()
	wayBack := l.host.Key(keys.ShowFiles) + " shows all changes."
	if l.err != nil {
		return notice{ui.Warn, "How it differs from " + name + " is unknown: " + l.err.Error() + ".", wayBack}
	}
	return notice{ui.Good, "✓ The same change as " + name + ": replayed here, that gives exactly this.", wayBack}
}
