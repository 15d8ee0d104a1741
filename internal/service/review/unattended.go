package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"revq/ghclient"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
)

// Order is a review given in one go, with flags where the UI would ask.
type Order struct {
	Ref                     pr.Ref
	Verdict                 pr.Verdict
	Message                 string
	Head                    diff.OID // else the head that the user saw, if any
	AllowHidden, WithDrafts bool
	Show                    func(Plan) // if set, it is given the plan before anything is sent
}

// Post carries out an order. If it is refused, its message is kept as a draft.
func (s *Service) Post(ctx context.Context, order Order) (Plan, error) {
	d, _, err := s.pulls.Current(ctx, order.Ref)
	if err != nil {
		return Plan{}, s.keep(s.draftKey(order.Ref), pr.MessageDraft, order.Message, err)
	}
	plan, err := s.Prepare(ctx, d, order.Verdict)
	if err == nil && order.Show != nil {
		order.Show(plan)
	}
	if err = cmp.Or(err, order.guard(plan)); err != nil {
		return plan, s.keep(string(d.ID), pr.MessageDraft, order.Message, err)
	}
	return plan, s.send(ctx, plan, plan.request(order.Message))
}

func (o Order) guard(plan Plan) error {
	if o.Head != "" {
		plan.Unseen = plan.Pull.CheckHead(o.Head)
	}
	if plan.Unseen != nil {
		return plan.Unseen
	}
	if o.Verdict == pr.Approved && !o.AllowHidden && !plan.Scan.Safe() {
		return plan.Scan.Guard()
	}
	unseenText := plan.Pull.Pending != nil && plan.Pull.Pending.Body != ""
	if count := len(plan.Drafts) + len(plan.Pending()); (count > 0 || unseenText) && !o.WithDrafts {
		what := pr.Plural(max(count, 1), "draft comment")
		return pr.Refuse("this would also publish %s of yours; pass --with-drafts if it should", what)
	}
	return nil
}

func (s *Service) draftKey(ref pr.Ref) string {
	if row := s.pulls.Row(ref); row != nil {
		return string(row.ID)
	}
	return store.DraftKey("", ref)
}

// keep saves the text of an order that failed, and adds that to the error.
func (s *Service) keep(key string, kind pr.DraftKind, text string, cause error) error {
	if text == "" {
		return cause
	}
	err := s.store.WriteText(key, text, func(tx *store.Tx) { store.KeepText(tx, key, kind, text) })
	if err != nil {
		return errors.Join(cause, err)
	}
	return fmt.Errorf("%w. Nothing was posted; your text is kept as a draft", cause)
}

// CommentOn comments on a pull request by its reference, also one that has never been read. If a
// head is given, it must be the present one.
func (s *Service) CommentOn(ctx context.Context, ref pr.Ref, text string, head diff.OID) error {
	request := outbox.Request{Action: outbox.Action{Body: text}}
	d, _, err := s.pulls.Current(ctx, ref)
	switch {
	case ghclient.IsTransient(err) && head == "":
		return s.comment(ctx, pr.Brief{Ref: ref}, request)
	case err != nil:
		return s.keep(s.draftKey(ref), pr.CommentDraft, text, err)
	}
	if err := cmp.Or(d.Writable(), d.CheckHead(cmp.Or(head, d.Head))); err != nil {
		return s.keep(string(d.ID), pr.CommentDraft, text, err)
	}
	return s.comment(ctx, d.Brief, request)
}
