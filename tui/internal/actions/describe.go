package actions

import (
	"context"
	"errors"
	"fmt"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/service/review"
	"revq/tui/internal/compose"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// describe asks for the title, then for the description, and sends what was changed.
func (a *Actions) describe(target ui.Target) {
	compose.AskTitle(a.Host, a.Reviews, target.Pull.Brief, func(title pr.Draft) { a.editDescription(target, title) })
}

// descriptionDrafts starts an edit from the description, which a row in the inbox does not have.
type descriptionDrafts struct {
	*review.Service
	pull pr.Brief
}

// Other saves wait behind the read of a description.
const descriptionPatience = 10 * time.Second

func (d descriptionDrafts) Resume(blank pr.Draft) (pr.Draft, error) {
	stored, err := d.Service.Resume(blank)
	if err != nil || stored != blank {
		return stored, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), descriptionPatience)
	defer cancel()
	post, err := d.Description(ctx, d.pull)
	if err != nil {
		return blank, fmt.Errorf("the description could not be read, and stays as it is unless you type here: %w", err)
	}
	return review.NewEdit(d.pull.ID, post), nil
}

func (a *Actions) editDescription(target ui.Target, title pr.Draft) {
	p := target.Pull
	drafts := descriptionDrafts{Service: a.Reviews, pull: p.Brief}
	blank := review.NewDraft(p.ID, pr.EditDraft, p.ID)
	compose.Revise(a.Host, drafts, blank, "Description of "+p.Ref.String(), func(description pr.Draft, finished bool) {
		switch {
		case !title.IsChanged() && !description.IsChanged():
			a.Host.Flash("Nothing was changed.")
		case !finished:
			a.Host.Flash("Nothing was sent. Your edit is kept; " + a.Host.Key(keys.EditPull) + " goes on with it.")
		default:
			a.Host.Write(func(ctx context.Context) func() {
				err := a.Reviews.Describe(ctx, p, title, description)
				return func() { a.described(target, title, description, err) }
			})
		}
	})
}

func (a *Actions) described(target ui.Target, title, description pr.Draft, err error) {
	var newer *review.NewerEditError
	if errors.As(err, &newer) {
		a.editDescription(target, title)
		compose.ExplainNewerEdit(a.Host, newer)
		return
	}
	if err != nil && !outbox.IsWaiting(err) {
		err = fmt.Errorf("%w. Your edit is kept; %s goes on with it", err, a.Host.Key(keys.EditPull))
	}
	what := "the title and the description"
	if !description.IsChanged() {
		what = "the title"
	} else if !title.IsChanged() {
		what = "the description"
	}
	a.report(target)("Changed "+what+" of "+target.Pull.Ref.String()+".", err)
}
