package present

import (
	"strings"
	"testing"

	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
)

func TestAnOwnersApprovalIsGreenOnlyWhileItSpeaksOfTheHead(t *testing.T) {
	marks := map[pr.Freshness]string{pr.Current: "✓", pr.Rebased: "✓", pr.Changed: "!", pr.Unknown: "!"}
	for freshness, mark := range marks {
		review := pr.Review{Author: "ann", Verdict: pr.Approved}
		review.Freshness = freshness
		d := &pr.Detail{Pull: pr.Pull{Brief: pr.Brief{State: pr.Open}, Reviews: []pr.Review{review}}}
		d.Owners.Groups = []owners.Group{{Owners: []string{"@ann"}, Paths: []string{"a.py"}}}
		if got := Owners(d)[0].String(); !strings.HasPrefix(got, mark) {
			t.Errorf("%v: got %q", freshness, got)
		}
	}
}
