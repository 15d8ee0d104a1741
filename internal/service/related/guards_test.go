package related_test

import (
	"net/http"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/related"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestAnOriginalWhoseCommitsAreGoneSaysSo(t *testing.T) {
	r := newRelease(t)
	r.backport(fakehub.Pull{Number: 2}, mended(onRelease))
	original := r.Read(repoName, 1).Brief
	original.Head = diff.OID(strings.Repeat("f", 40))
	_, err := r.Related.Against(t.Context(), r.Read(repoName, 2).Brief, original)
	Says(t, err, "no longer has the commits of acme/lib#1")
}

func TestAListingThatFellShortOnceIsWorthAnotherTry(t *testing.T) {
	r := newRelease(t)
	r.backport(fakehub.Pull{Number: 2}, mended(onRelease))
	short := r.Read(repoName, 2).Brief
	short.FileCount++
	whole := r.Read(repoName, 1).Brief
	_, err := r.Related.Against(t.Context(), short, whole)
	Says(t, err, "try again")
	_, err = r.Related.Against(t.Context(), whole, short)
	Says(t, err, "try again")
}

func TestAnApprovalOfAnotherHeadDoesNotVouchForTheOneThatWasReplayed(t *testing.T) {
	r := newRelease(t)
	r.backport(fakehub.Pull{Number: 2, Title: "Backport #1"}, mended(onRelease))
	d := r.Read(repoName, 2)
	r.Network.Break(On("/compare/", 1, func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		r.Hub.Do(func() { r.fix.Push("More", fakehub.Files{"b.py": "more()\n"}).Review("me", "APPROVED", "") })
		return forward()
	}))
	originals, err := r.Related.Originals(t.Context(), d)
	Must(t, err)
	if originals[0].Approval != related.NotApproved {
		t.Errorf("it says %q", originals[0].Sentence())
	}
}

func TestACutListOfRivalsSaysSo(t *testing.T) {
	const cut = `{"data": {"repository": {"pullRequest": {"closingIssuesReferences": {"totalCount": 99}}}}}`
	r := newRelease(t)
	d := r.Read(repoName, 1)
	r.Network.Break(On("Closers", 1, Answer(http.StatusOK, cut)))
	if gaps := r.Related.Read(t.Context(), d).Gaps; !strings.Contains(strings.Join(gaps, "; "), "rivals is cut") {
		t.Errorf("the gaps are %q", gaps)
	}
}

func TestAMarkerWhoseLayersCannotBeReadIsAnError(t *testing.T) {
	r := newRelease(t)
	open(r.repo, fakehub.Pull{Number: 2, Body: "Stack created with [Sapling]\n* #2\n* #1\n"})
	d := r.Read(repoName, 2)
	r.Network.Break(On("Items", 1, Answer(http.StatusForbidden, `{"message": "no"}`)))
	_, err := r.Related.Stack(t.Context(), d)
	Says(t, err, "could not be read")
}
