package actions

import (
	"context"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/tui/internal/dialog"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Related proves backports.
type Related interface {
	Originals(context.Context, *pr.Detail) ([]related.Original, error)
}

// withOriginals adds to an offer how a backport stands to what it names. Unless it is the same as a
// change that has been accepted, that must be read before a yes counts.
func (a *Actions) withOriginals(ctx context.Context, d *pr.Detail, offer dialog.Offer) dialog.Offer {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	originals, err := a.Related.Originals(ctx, d)
	for _, original := range originals {
		offer.Lines = append(offer.Lines, present.Original(original))
		if original.Likeness == related.Same {
			break // the others were named for some other reason
		}
	}
	if err != nil {
		offer.Lines = append(offer.Lines, ui.Text(ui.Warn, "? ").Add(ui.Plain, err.Error()))
	}
	if err != nil || (len(originals) > 0 && !originals[0].IsVouchedFor()) {
		offer.NoTypeAhead = true
	}
	return offer
}
