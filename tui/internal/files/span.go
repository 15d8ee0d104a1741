package files

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
)

type spanKind uint8

const (
	allChanges spanKind = iota
	sinceMyReview
	sinceLastOpened
	sinceOthersReview
	someCommits
	againstAnother
)

// span is the part of a pull request's history that is shown. The zero value is all of it.
type span struct {
	kind     spanKind
	from     pr.Revision // for the kinds that are since something
	reviewer string      // for sinceOthersReview
	other    pr.Brief    // for againstAnother
	commits  []pr.Event  // for someCommits, oldest first; none while the user has yet to choose them
}

func (s span) isAll() bool { return s.kind == allChanges }

// isReplayed is true where the old side is the result of a replay, and so is in no commit.
func (s span) isReplayed() bool { return s.kind != allChanges && s.kind != someCommits }

func (s span) isSince() bool { return s.isReplayed() && s.kind != againstAnother }

func (s span) needsCommits() bool { return s.kind == someCommits && len(s.commits) == 0 }

// start names where the span begins, in words that follow "since".
func (s span) start() string {
	switch s.kind {
	case sinceMyReview:
		return "your review"
	case sinceLastOpened:
		return "you last opened it"
	default:
		return "the review by " + s.reviewer
	}
}

func (s span) menuItem() dialog.Item {
	switch {
	case s.isAll():
		return dialog.Item{Text: "All changes"}
	case s.kind == againstAnother:
		return dialog.Item{Text: "Against " + s.otherName(), Detail: s.other.Title}
	case s.needsCommits():
		return dialog.Item{Text: "A range of commits…"}
	case s.kind == someCommits:
		return dialog.Item{Text: "Commit " + s.commits[0].Commit.Short(), Detail: pr.FirstLine(s.commits[0].Text)}
	default:
		return dialog.Item{Text: "Since " + s.start(), Detail: s.from.Head.Short()}
	}
}

// spansOf lists what the user can choose from. It reads the disk.
func (o Options) spansOf(detail *pr.Detail) []span {
	var spans []span // of a backport, how it differs is what there is to read
	for _, original := range o.Related.Stored(&detail.Pull).Originals {
		spans = append(spans, spanAgainst(original.Brief))
	}
	spans = append(spans, span{kind: allChanges})
	if from, err := o.Analysis.MyLastReview(detail); err == nil {
		spans = append(spans, span{kind: sinceMyReview, from: from})
	}
	if from, ok := o.Marks.LastOpened(detail.Brief); ok {
		spans = append(spans, span{kind: sinceLastOpened, from: from})
	}
	for _, review := range detail.Reviews {
		if review.Author != o.Pulls.Login() {
			spans = append(spans, span{kind: sinceOthersReview, from: review.Of, reviewer: review.Author})
		}
	}
	commits := detail.Commits()
	if len(commits) > 1 {
		spans = append(spans, spanOfCommits())
	}
	for _, commit := range slices.Backward(commits) {
		spans = append(spans, spanOfCommits(commit))
	}
	return spans
}
