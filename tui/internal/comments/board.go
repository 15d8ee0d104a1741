// Package comments is what the tabs of an opened pull request share about its talk: the user's drafts,
// what is folded, how a comment is drawn, and every action on a thread or a comment.
package comments

import (
	"context"
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// Pulls reads the pull request again after the user has changed it.
type Pulls interface {
	Login() string
	Refresh(context.Context, pr.Ref) (*pr.Detail, error)
}

// Reviews takes what the user writes.
type Reviews interface {
	Drafts(context.Context, pr.Brief) ([]pr.Draft, error)
	Resume(pr.Draft) (pr.Draft, error)
	Save(pr.Draft) error
	Replace(draft pr.Draft, was string) error
	Discard(pr.Draft) error
	SetResolved(ctx context.Context, b pr.Brief, thread pr.Thread, resolved bool) error
	EditComment(context.Context, pr.Brief, pr.Draft) error
	DeleteComment(ctx context.Context, b pr.Brief, shown pr.Post) error
	SetReaction(ctx context.Context, b pr.Brief, post pr.ID, emoji pr.Emoji, present bool) error
	Reply(context.Context, pr.Brief, pr.Thread, pr.Draft) error
	ReplyAndResolve(context.Context, pr.Brief, pr.Thread, pr.Draft) error
}

// Marks knows when the user last opened a pull request.
type Marks interface {
	LastVisit(pr.ID) (pr.Visit, error)
}

// Prefs are how the user likes the talk, and outlive one pull request.
type Prefs struct{ peopleOnly bool }

// Options are a Board's services.
type Options struct {
	Pulls   Pulls
	Reviews Reviews
	Marks   Marks
	Prefs   *Prefs // nil for ones that last only as long as the Board
	// WriteComment opens the editor on the draft of a comment for the conversation.
	WriteComment func()
	// EditDescription opens the editor on the title and the description.
	EditDescription func()
}

// Board is the talk of one opened pull request.
type Board struct {
	Options
	host      ui.Host
	detail    *pr.Detail
	drafts    []pr.Draft
	folds     folds
	watchers  []func()
	apply     func(*pr.Thread)
	digests   map[string]*digest // by a comment's text
	lastVisit pr.Visit
}

// New makes an empty Board.
func New(host ui.Host, options Options) *Board {
	if options.Prefs == nil {
		options.Prefs = &Prefs{}
	}
	return &Board{Options: options, host: host, folds: newFolds(), digests: map[string]*digest{}}
}

// Show gives it the pull request. Every tab may pass on the same one.
func (b *Board) Show(detail *pr.Detail) {
	if detail == b.detail {
		return
	}
	if b.detail != nil && !b.detail.SameCommits(detail.Brief) {
		b.drafts = nil // their lines are those of the former head
	}
	isFirst := b.detail == nil
	b.detail = detail
	if isFirst {
		b.loadLastVisit()
	}
	b.LoadDrafts()
}

// Watch has a function called whenever the drafts, the folds or whose words are shown have changed.
func (b *Board) Watch(changed func()) { b.watchers = append(b.watchers, changed) }

func (b *Board) announce() {
	if b.detail == nil {
		return
	}
	for _, changed := range b.watchers {
		changed()
	}
}

// Drafts are those that go out with a review.
func (b *Board) Drafts() []pr.Draft { return b.drafts }

// LoadDrafts reads the drafts again.
func (b *Board) LoadDrafts() {
	brief := b.detail.Brief
	read := func(ctx context.Context) ([]pr.Draft, error) { return b.Reviews.Drafts(ctx, brief) }
	ui.Load(b.host, read, func(drafts []pr.Draft, err error) {
		if err != nil {
			b.host.Fail(err)
			return
		}
		if !brief.SameCommits(b.detail.Brief) {
			return
		}
		b.drafts = slices.DeleteFunc(drafts, func(draft pr.Draft) bool { return !draft.InReview() })
		b.announce()
	})
}

// LastVisit is when the user last saw the pull request, before now.
func (b *Board) LastVisit() pr.Visit { return b.lastVisit }

// loadLastVisit must be asked for before the screen records this visit. Saves run in order.
func (b *Board) loadLastVisit() {
	id := b.detail.ID
	b.host.Save(func(context.Context) func() {
		opened, _ := b.Marks.LastVisit(id) // recording the visit tells of any failure
		return func() {
			b.lastVisit = b.detail.LastVisit(opened, b.Pulls.Login())
			b.announce()
		}
	})
}

// IsPeopleOnly reports whether what bots say is hidden.
func (b *Board) IsPeopleOnly() bool { return b.Prefs.peopleOnly }

// TogglePeopleOnly hides what bots say, or shows it again.
func (b *Board) TogglePeopleOnly() {
	b.Prefs.peopleOnly = !b.Prefs.peopleOnly
	b.announce()
}

// Hides reports whether a thread is left out, since only bots speak in it and it has no draft.
func (b *Board) Hides(thread *pr.Thread) bool {
	return b.IsPeopleOnly() && thread.IsBotsOnly() && len(b.Replies(thread)) == 0
}

// Replies are the user's drafts in a thread.
func (b *Board) Replies(thread *pr.Thread) []*pr.Draft {
	var replies []*pr.Draft
	for i, draft := range b.drafts {
		if draft.Kind == pr.ReplyDraft && draft.Target == thread.ID {
			replies = append(replies, &b.drafts[i])
		}
	}
	return replies
}
