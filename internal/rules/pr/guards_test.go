package pr

import (
	"errors"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

func TestRefusals(t *testing.T) {
	brief := Brief{Head: "abcdef012345", Base: "main"}
	file := &diff.File{Path: "a.py", Patch: "@@ -1,2 +1,2 @@\n a\n-b\n+B\n@@ -10,2 +10,2 @@\n j\n-k\n+K\n"}
	lines := func(first, last int) Anchor {
		return Anchor{Path: "a.py", StartSide: Right, StartLine: first, Side: Right, Line: last}
	}
	clean := Scan{Status: Complete}
	for name, c := range map[string]struct {
		err  error
		says string // "" if it is allowed
	}{
		"a live repo":           {brief.Writable(), ""},
		"an archived one":       {Brief{Archived: true}.Writable(), "read-only"},
		"a short head":          {brief.CheckHead("abcdef0"), ""},
		"another head":          {brief.CheckHead("bcdef01"), "moved from"},
		"no head":               {brief.CheckHead(""), "moved from"},
		"never shown":           {brief.CheckUnchanged(Revision{}), ""},
		"as shown":              {brief.CheckUnchanged(brief.Revision()), ""},
		"shown before a push":   {brief.CheckUnchanged(Revision{Head: "0123456", BaseRef: "main"}), "moved from"},
		"shown on another base": {brief.CheckUnchanged(Revision{Head: brief.Head, BaseRef: "stable"}), "from stable to main"},
		"a clean scan":          {clean.Guard(), ""},
		"no scan":               {Scan{}.Guard(), "has not run"},
		"a partial scan":        {Scan{Status: Partial, Gaps: []string{"big.py"}}.Guard(), "big.py"},
		"a danger":              {clean.WithNames(Brief{Title: "a\u202eb"}).Guard(), "U+202E"},
		"a range in a hunk":     {lines(1, 2).Fits(file), ""},
		"a range across hunks":  {lines(2, 10).Fits(file), "within one hunk"},
		"a line between hunks":  {lines(0, 5).Fits(file), "outside"},
		"an unchanged file":     {lines(0, 1).Fits(nil), "not part of"},
	} {
		var refusal RefusalError
		isRefused := errors.As(c.err, &refusal)
		if isRefused != (c.says != "") || !strings.Contains(string(refusal), c.says) {
			t.Errorf("%s: got %v, want %q", name, c.err, c.says)
		}
	}
}
