// Package review is what a reviewer says: drafts, verdicts, comments and suggestions, and the guards on them.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"revq/ghclient"
	"revq/internal/conventions"
	"revq/internal/outbox"
	"revq/internal/pr"
	"revq/internal/pulls"
	"revq/internal/store"
)

// LongestBody is GitHub's limit on a comment, in characters.
const LongestBody = 65536

// Service is safe for concurrent use.
type Service struct {
	github *ghclient.Client
	store  *store.Store
	pulls  *pulls.Service
	outbox *outbox.Outbox
	book   *conventions.Book
}

// New makes a Service.
func New(github *ghclient.Client, st *store.Store, p *pulls.Service, box *outbox.Outbox, book *conventions.Book) *Service {
	return &Service{github, st, p, box, book}
}

// Plan is a review that is ready to send, with all that is at stake in it.
type Plan struct {
	Pull         *pr.Detail
	Verdict      pr.Verdict
	Message      string     // kept from earlier
	Drafts, Lost []pr.Draft // those that go out, and those that need a new place and stay
	Scan         pr.Scan    // of an approval
	Unseen       error      // how it differs from what the user last opened
	Command      string     // what this repository's bot needs to hear after an approval
}

// Risky reports whether the user must confirm with more than a reflex.
func (p Plan) Risky() bool { return p.Verdict == pr.Approved && (!p.Scan.Safe() || p.Unseen != nil) }

// Pending lists the comments begun in the browser that this review will publish.
func (p Plan) Pending() []pr.PendingComment {
	if p.Pull.Pending == nil {
		return nil
	}
	return p.Pull.Pending.Comments
}

// Allowed refuses a verdict that GitHub would refuse, or that would mean nothing.
func Allowed(p *pr.Pull, verdict pr.Verdict) error {
	switch err := p.Writable(); {
	case err != nil, verdict == pr.Commented:
		return err
	case p.Mine:
		return pr.Refuse("%s is your own pull request, and GitHub takes no verdict on that", p.Ref)
	case p.State != pr.Open:
		return pr.Refuse("%s is %s", p.Ref, p.State)
	}
	return nil
}

// Prepare works out what a review would publish. For an approval it waits for the scan.
func (s *Service) Prepare(ctx context.Context, d *pr.Detail, verdict pr.Verdict) (Plan, error) {
	plan := Plan{Pull: d, Verdict: verdict}
	seen, markErr := s.pulls.Seen(d.ID)
	if err := cmp.Or(Allowed(&d.Pull, verdict), markErr); err != nil {
		return plan, err
	}
	drafts, err := s.Drafts(ctx, d.Brief)
	for _, draft := range drafts {
		switch {
		case draft.Kind == pr.MessageDraft:
			plan.Message = draft.Body
		case draft.InReview() && draft.Lost == "":
			plan.Drafts = append(plan.Drafts, draft)
		case draft.InReview():
			plan.Lost = append(plan.Lost, draft)
		}
	}
	if plan.Unseen = d.Still(seen); verdict == pr.Approved {
		plan.Scan = s.pulls.Scan(ctx, d.Brief)
		if ways := s.book.For(d.Ref.Repo).Ways(conventions.Approve, &d.Pull); len(ways) > 0 {
			plan.Command = ways[0].Comments(nil, d.Head)[0]
		}
	}
	return plan, err
}

// ErrNeedsMessage is for a review or a comment that would say nothing.
var ErrNeedsMessage = errors.New("this needs a message")

// Check refuses a message that GitHub would.
func (p Plan) Check(message string) error {
	if strings.TrimSpace(message) == "" && p.Verdict != pr.Approved && len(p.Drafts)+len(p.Pending()) == 0 {
		return ErrNeedsMessage
	}
	return CheckBody(message)
}

// CheckBody refuses a text that GitHub would refuse or alter.
func CheckBody(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("the text is not UTF-8; convert it first")
	}
	if length := utf8.RuneCountInString(text); length > LongestBody {
		return fmt.Errorf("the text has %d characters and GitHub takes %d; shorten it", length, LongestBody)
	}
	return nil
}

// Send posts the review for the head in the plan, and for no other.
func (s *Service) Send(ctx context.Context, plan Plan, message string) error {
	if err := plan.Check(message); err != nil {
		return err
	}
	d := plan.Pull
	action := outbox.Action{
		Kind: store.ReviewAction, Ref: d.Ref, Pull: d.ID, Body: message, Verdict: plan.Verdict,
		Of: d.Point(), Drafts: plan.Drafts,
	}
	for _, comment := range plan.Pending() {
		action.Joins = append(action.Joins, comment.ID)
	}
	err := s.outbox.Submit(ctx, action)
	waits := errors.As(err, new(*outbox.Waiting))
	if plan.Verdict != pr.Commented && (err == nil || waits && plan.Scan.Status == pr.Complete) {
		_ = s.pulls.Pin(ctx, d.Brief) // without it, a collected commit makes the review unknown, which is true
		_ = s.pulls.MarkSeen(d.Brief) // without it, the next approval asks once more
	}
	if plan.Command == "" || err != nil && !waits {
		return err
	}
	commandErr := s.outbox.Submit(ctx, outbox.Action{Kind: store.CommentAction, Ref: d.Ref, Pull: d.ID, Body: plan.Command, Of: d.Point()})
	if err == nil && commandErr != nil {
		return fmt.Errorf("%w %q did not follow it: %s", ErrOnlyInPart, plan.Command, commandErr.Error())
	}
	return err
}

// ErrOnlyInPart is for an approval that is on GitHub without the command that should follow it.
var ErrOnlyInPart = errors.New("the approval is on GitHub, but the comment")

// Comment adds to the conversation. The pull request's reference is enough.
func (s *Service) Comment(ctx context.Context, b pr.Brief, text string) error {
	if strings.TrimSpace(text) == "" {
		return ErrNeedsMessage
	}
	if err := cmp.Or(b.Writable(), CheckBody(text)); err != nil {
		return err
	}
	return s.outbox.Submit(ctx, outbox.Action{Kind: store.CommentAction, Ref: b.Ref, Pull: b.ID, Body: text})
}

// SetViewed sets GitHub's own mark on a file.
func (s *Service) SetViewed(ctx context.Context, b pr.Brief, path string, viewed bool) error {
	return s.outbox.Submit(ctx, outbox.Action{Kind: store.ViewedAction, Ref: b.Ref, Pull: b.ID, Body: path, Clear: !viewed, Of: pr.Point{Head: b.Head}})
}

// direct does something that never waits, and shows its result.
func (s *Service) direct(ctx context.Context, b pr.Brief, what string, send func() error, done func(*pr.Detail) bool) error {
	if err := b.Writable(); err != nil {
		return err
	}
	return s.outbox.Once(ctx, b.Ref, what, send, func() bool {
		d, err := s.pulls.Refresh(ctx, b.Ref)
		return err == nil && done(d)
	})
}

// SetResolved resolves or reopens a thread.
func (s *Service) SetResolved(ctx context.Context, b pr.Brief, thread pr.Thread, resolved bool) error {
	if !thread.CanResolve {
		return pr.Refuse("only the author, and people who can write to %s, may resolve or reopen threads", b.Ref.Repo)
	}
	return s.direct(ctx, b, "resolving or reopening a thread on "+thread.Anchor.String(),
		func() error { return s.github.SetResolved(ctx, thread.ID, resolved) },
		func(d *pr.Detail) bool { t := d.Thread(thread.ID); return t != nil && t.Resolved == resolved })
}

// EditComment replaces the text of one of the user's comments, and drops the draft of it.
func (s *Service) EditComment(ctx context.Context, b pr.Brief, draft pr.Draft) error {
	if err := CheckBody(draft.Body); err != nil {
		return err
	}
	err := s.direct(ctx, b, "editing a comment",
		func() error { return s.github.EditComment(ctx, draft.Target, draft.Body) },
		func(d *pr.Detail) bool { c := d.Comment(draft.Target); return c != nil && c.Body == draft.Body })
	if err != nil {
		return err
	}
	return s.Discard(draft)
}

// DeleteComment removes one of the user's comments.
func (s *Service) DeleteComment(ctx context.Context, b pr.Brief, comment pr.ID) error {
	return s.direct(ctx, b, "deleting a comment",
		func() error { return s.github.DeleteComment(ctx, comment) },
		func(d *pr.Detail) bool { return d.Comment(comment) == nil })
}

// PrepareAgain plans an approval for a pull request that the user approved and that was only rebased since.
func (s *Service) PrepareAgain(ctx context.Context, d *pr.Detail) (Plan, error) {
	plan, err := s.Prepare(ctx, d, pr.Approved)
	if err != nil {
		return plan, err
	}
	switch mine, _ := s.pulls.Finish(ctx, &d.Pull).ReviewBy(s.pulls.Login()); {
	case mine.Verdict != pr.Approved:
		return plan, pr.Refuse("you have not approved it before")
	case mine.Freshness != pr.Rebased:
		return plan, pr.Refuse("%s", map[pr.Freshness]string{
			pr.Current: "your approval still stands", pr.Changed: "it has changed since your approval", pr.Unknown: "it is not known to be only rebased",
		}[mine.Freshness])
	case !plan.Scan.Safe():
		return plan, pr.Refuse("it has hidden Unicode, or could not be scanned; approve it by itself")
	case len(plan.Drafts) > 0 || d.Pending != nil:
		return plan, pr.Refuse("it has drafts of yours; approve it by itself")
	}
	return plan, nil
}
