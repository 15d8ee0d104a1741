package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/internal/service/analysis"
	"revq/internal/service/outbox"
	"revq/internal/store"
)

// Plan is a review that is ready to send, with all that is at stake in it.
type Plan struct {
	Pull         *pr.Detail
	Verdict      pr.Verdict
	Message      string            // kept from earlier
	Drafts, Lost []pr.Draft        // those that go out, and those that need a new place and stay
	Scan         pr.Scan           // of an approval
	Risks        risk.Report       // likewise
	Unviewed     analysis.Unviewed // likewise
	Unseen       error             // how it differs from what the user last opened
	Command      string            // what this repository's bot needs to hear after an approval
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
	seen, markErr := s.marks.Seen(d.ID)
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
	plan.Unseen = d.CheckUnchanged(seen)
	if verdict == pr.Approved {
		found := s.analysis.Inspect(ctx, d.Brief)
		plan.Scan = found.Hidden
		plan.Risks = found.Risks
		plan.Unviewed = s.analysis.Unviewed(ctx, d)
		var commandErr error
		plan.Command, commandErr = s.command(&d.Pull)
		err = cmp.Or(err, commandErr)
	}
	return plan, err
}

func (s *Service) command(p *pr.Pull) (string, error) {
	actionRules := s.registry.For(p.Ref.Repo).ActionRules(conventions.Approve, p)
	if len(actionRules) == 0 {
		return "", nil
	}
	if err := actionRules[0].CheckNeedsNoJobs(); err != nil {
		return "", err
	}
	return actionRules[0].Comments(nil, p.Head)[0], nil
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

// Send posts the review for the head in the plan, and for no other. The message is the stored draft.
func (s *Service) Send(ctx context.Context, plan Plan, message string) error {
	request := plan.request(message)
	request.FromDraft = true
	return s.send(ctx, plan, request)
}

func (p Plan) request(message string) outbox.Request {
	d := p.Pull
	action := outbox.Action{
		Kind: store.ReviewAction, Ref: d.Ref, Pull: d.ID, Of: d.Revision(), Title: d.Title,
		Verdict: p.Verdict, Body: message, Drafts: p.Drafts,
	}
	for _, comment := range p.Pending() {
		action.AcceptedPending = append(action.AcceptedPending, comment.ID)
	}
	for _, review := range d.Reviews {
		action.Overrides = append(action.Overrides, review.ID)
	}
	return outbox.Request{Action: action, Command: p.Command}
}

func (s *Service) send(ctx context.Context, plan Plan, request outbox.Request) error {
	if err := plan.Check(request.Body); err != nil {
		return err
	}
	queued, err := s.outbox.Enqueue(request)
	if err != nil {
		return err
	}
	err = s.outbox.Send(ctx, queued.Action)
	waitsWithItsDiff := outbox.IsWaiting(err) && plan.Scan.Status == pr.Complete
	if plan.Verdict != pr.Commented && (err == nil || waitsWithItsDiff) {
		// Both are best effort. Without the pin, freshness is unknown once GitHub drops the commit.
		_ = s.analysis.Pin(ctx, plan.Pull.Brief)
		_ = s.marks.MarkSeen(plan.Pull.Brief)
	}
	if err != nil || plan.Command == "" {
		return err
	}
	if err := s.outbox.Send(ctx, queued.Command); err != nil {
		return fmt.Errorf("%w %q did not follow it: %s", ErrOnlyInPart, plan.Command, err.Error())
	}
	return nil
}

// ErrOnlyInPart is for an approval that is on GitHub without the command that should follow it.
var ErrOnlyInPart = errors.New("the approval is on GitHub, but the comment")

// PrepareAgain plans an approval for a pull request that the user approved and that was only rebased since.
func (s *Service) PrepareAgain(ctx context.Context, d *pr.Detail) (Plan, error) {
	plan, err := s.Prepare(ctx, d, pr.Approved)
	if err != nil {
		return plan, err
	}
	mine, _ := s.pulls.Analyze(ctx, &d.Pull).ReviewBy(s.pulls.Login())
	switch {
	case mine.Verdict != pr.Approved:
		return plan, pr.Refuse("you have not approved it before")
	case mine.Freshness == pr.Current:
		return plan, pr.Refuse("your approval still stands")
	case mine.Freshness == pr.Changed:
		return plan, pr.Refuse("it has changed since your approval")
	case mine.Freshness != pr.Rebased:
		return plan, pr.Refuse("it is not known to be only rebased")
	case !plan.Scan.Safe():
		return plan, pr.Refuse("it has hidden Unicode, or could not be scanned; approve it by itself")
	case len(plan.Drafts) > 0 || d.Pending != nil:
		return plan, pr.Refuse("it has drafts of yours; approve it by itself")
	}
	return plan, nil
}
