package list

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/tui/internal/ui"
)

func parse(t *testing.T, search string) query.Query {
	q, err := query.Parse(query.Saved{Search: search})
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestTheTitleAndTheAuthorOutrankTheScansColumn(t *testing.T) {
	for _, test := range []struct {
		search string
		width  int
		want   string
	}{
		{"", 60, "[pr title review ci]"},
		{"", 80, "[pr title author review ci]"},
		{"turn:me", 80, "[pr title turn author ci]"},
		{"", 160, "[pr title turn author review ci flags reading age]"},
	} {
		if got := fmt.Sprint(fitColumns(parse(t, test.search), test.width).names); got != test.want {
			t.Errorf("%q at %d: got %s", test.search, test.width, got)
		}
	}
}

func TestMarksShortenButNeverHideWhatIsNotClean(t *testing.T) {
	title := ui.Text(ui.Plain, "Look up graph names in an index")
	p := &pr.Pull{Merge: pr.MergeConflict, Association: pr.FirstTimer, Talk: pr.Talk{Unresolved: 3}}
	p.State = pr.Open
	p.Hidden.Status = pr.Complete
	for width, want := range map[int]string{80: "conflict · 3 threads · newcomer", 40: "conflict ≡3 1st", 20: "… conflict"} {
		if got := withMarks(title, row{Pull: p}, width); !strings.HasSuffix(got.String(), want) || got.Width() != width {
			t.Errorf("in %d cells: %q", width, got)
		}
	}
	danger := pr.Scan{Status: pr.Complete}.WithNames(pr.Brief{Title: "a\u202eb"})
	for want, scan := range map[string]pr.Scan{
		"?":         {},
		"? partial": {Status: pr.Partial},
		"⚠":         danger,
	} {
		p.Hidden = scan
		if got := withMarks(title, row{Pull: p}, 18).String(); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
