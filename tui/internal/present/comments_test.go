package present

import (
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// plainHost shows Markdown as the real host does until it has been rendered.
type plainHost struct{ ui.Host }

func (plainHost) Markdown(text string, width int) []ui.Line { return ui.AsTyped(text, width) }

func TestSuggestionsPastALimitAreShownAsTyped(t *testing.T) {
	const made = mostSuggestions + 5
	for name, test := range map[string]struct {
		replaced []string
		drawn    int
	}{
		"many":       {[]string{"old"}, mostSuggestions},
		"many lines": {slices.Repeat([]string{"old"}, mostSuggestedLines/2), 1},
		"long lines": {[]string{strings.Repeat("o", mostSuggestedBytes/2)}, 1},
	} {
		rows := map[string]int{}
		for _, line := range Body(plainHost{}, strings.Repeat(pr.Suggest("new")+"\n", made), test.replaced, 80) {
			rows[line.String()]++
		}
		if drawn, typed := rows["suggested change"], rows["```suggestion"]; drawn != test.drawn || drawn+typed != made {
			t.Errorf("%s: %d drawn and %d as typed", name, drawn, typed)
		}
	}
}

func TestAGistReadsOnlyTheStartOfALongLine(t *testing.T) {
	body := strings.Repeat("\x01", 64<<10)
	if allocations := testing.AllocsPerRun(1, func() { Gist(body) }); allocations > 10_000 {
		t.Errorf("%.0f allocations", allocations)
	}
}
