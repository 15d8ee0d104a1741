package dialog_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
	"revq/tui/internal/uitest"
)

func fruit() []dialog.Item {
	return []dialog.Item{{Text: "apple"}, {Text: "pear", Marked: true}, {Text: "plum"}}
}

func pickOne(t *testing.T) *uitest.Host {
	host := uitest.New(t)
	dialog.Pick(host, "Fruit", fruit(), func(i int) { host.Flash("Chose " + fruit()[i].Text) })
	return host
}

func pickMany(t *testing.T) *uitest.Host {
	host := uitest.New(t)
	load := func(context.Context) ([]dialog.Item, error) { return fruit(), nil }
	dialog.LoadAndPickMany(host, "Fruit", load, func(items []dialog.Item) {
		var marked []string
		for _, item := range items {
			if item.Marked {
				marked = append(marked, item.Text)
			}
		}
		host.Flash(fmt.Sprint("Chose ", marked))
	})
	return host
}

func TestAPickerChoosesTheBestMatch(t *testing.T) {
	host := pickOne(t)
	host.Answer("plm")
	host.Shows("Chose plum")
}

func TestAPickerWithNoMatchSaysWhyItStays(t *testing.T) {
	host := pickOne(t)
	host.Answer("zebra")
	host.Shows("since nothing matched")
}

func TestTabMarksAndUnmarks(t *testing.T) {
	host := pickMany(t)
	host.Press(keys.Mark, keys.NextItem, keys.Mark, keys.Accept)
	host.Shows("Chose [apple]")
}

func TestATextThatMatchesNothingBecomesAnItem(t *testing.T) {
	host := pickMany(t)
	host.Answer("kiwi")
	host.Shows("Chose [pear kiwi]")
}

func TestNothingIsChosenFromAListThatIsNotYetRead(t *testing.T) {
	host := pickMany(t)
	host.PressAhead(keys.Accept)
	host.Shows("had not been read")
}

func TestALongConfirmationScrollsToItsEndAndNoFurther(t *testing.T) {
	var offer dialog.Offer
	for i := range 50 {
		offer.Lines = append(offer.Lines, ui.Text(ui.Plain, fmt.Sprint("step ", i, ".")))
	}
	host := uitest.New(t)
	confirm(host, offer, nil)
	host.Hides("step 49.")
	host.Press(slices.Repeat(presses{keys.ScrollDown}, 10)...)
	host.Shows("step 49.")
	host.Press(keys.ScrollUp, keys.ScrollUp)
	host.Hides("step 49.")
}

func TestAConfirmationSaysWhyAKeyIsOff(t *testing.T) {
	host := uitest.New(t)
	confirm(host, dialog.Offer{NoMessage: true}, errors.New("blocked"))
	host.Press(keys.Message)
	host.Shows("takes no message")
	host.Press(keys.Yes)
	host.Shows("cannot be sent")
}

func TestAPageScrollsToItsEnd(t *testing.T) {
	host := uitest.New(t)
	dialog.Show(host, "Long", func(int) []ui.Line { return make([]ui.Line, 100) })
	host.Press(keys.Bottom)
	host.Shows("-100 of 100")
}
