package dialog_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

type presses = []keys.Action

// confirm opens a confirmation. What it returns lists the options of each offer that was sent.
func confirm(host *uitest.Host, offer dialog.Offer, refusal error) *[]dialog.Options {
	var sent []dialog.Options
	dialog.Confirm(host, dialog.Question{
		Toggle:      "delete the branch",
		EditMessage: func(func(string)) { host.Flash("The editor is open.") },
		OnResult:    func(string, error) {},
		Prepare: func(_ context.Context, options dialog.Options) (dialog.Offer, error) {
			offer.Choices = []string{"squash", "rebase"}
			offer.Send = func(context.Context, string) (string, error) {
				sent = append(sent, options)
				return "", nil
			}
			return offer, refusal
		},
	})
	return &sent
}

func TestWhichYesSends(t *testing.T) {
	needsForce := dialog.Offer{NeedsForce: true}
	surprising := dialog.Offer{NoTypeAhead: true}
	failing := func(err error) dialog.Offer { return dialog.Offer{Check: func(string) error { return err }} }
	insist := presses{keys.ForceYes}
	for name, c := range map[string]struct {
		offer        dialog.Offer
		refusal      error
		ahead, after presses
		sends        bool
		shows        string
	}{
		"y":                          {after: presses{keys.Yes}, sends: true},
		"another key":                {after: presses{keys.Open}},
		"y ahead":                    {ahead: presses{keys.Yes}, sends: true},
		"y ahead, then esc":          {ahead: presses{keys.Yes, keys.Cancel}},
		"y ahead, then an option":    {ahead: presses{keys.Yes, keys.Toggle}},
		"y ahead, then a message":    {ahead: presses{keys.Yes, keys.Message}},
		"y ahead of a surprise":      {offer: surprising, ahead: presses{keys.Yes}, shows: "read first"},
		"Y ahead of a surprise":      {offer: surprising, ahead: insist, shows: "read first"},
		"y after a surprise":         {offer: surprising, after: presses{keys.Yes}, sends: true},
		"y to something grave":       {offer: needsForce, after: presses{keys.Yes}, shows: "needs a capital"},
		"y ahead of something grave": {offer: needsForce, ahead: presses{keys.Yes}, shows: "needs a capital"},
		"Y to something grave":       {offer: needsForce, after: insist, sends: true},
		"Y to a refusal":             {refusal: errors.New("blocked"), after: insist, shows: "✗ blocked"},
		"Y to a bad message":         {offer: failing(errors.New("too long")), after: insist, shows: "too long"},
		"Y with no message":          {offer: failing(dialog.ErrWantsMessage), after: insist, shows: "editor"},
	} {
		t.Run(name, func(t *testing.T) {
			host := uitest.New(t)
			sent := confirm(host, c.offer, c.refusal)
			host.PressAhead(c.ahead...)
			host.Press(c.after...)
			host.Shows(c.shows)
			if (len(*sent) == 1) != c.sends {
				t.Errorf("it was sent %d times", len(*sent))
			}
		})
	}
}

func TestAYesIsForTheOptionsOfItsMoment(t *testing.T) {
	host := uitest.New(t)
	sent := confirm(host, dialog.Offer{}, nil)
	host.Settle()
	host.PressAhead(keys.NextChoice, keys.Yes, keys.NextChoice)
	host.Settle()
	if len(*sent) > 0 {
		t.Fatalf("a yes to one method sent %+v", *sent)
	}

	host.PressAhead(keys.NextChoice, keys.Toggle, keys.Yes)
	host.Settle()
	if !slices.Equal(*sent, []dialog.Options{{Choice: 1, Toggled: true}}) {
		t.Errorf("it sent %+v", *sent)
	}
}
