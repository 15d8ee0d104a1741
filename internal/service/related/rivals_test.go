package related_test

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func (r release) relates(number int, want string) {
	r.t.Helper()
	d := r.Read(repoName, number)
	var got []string
	for _, relation := range r.Related.Read(r.t.Context(), d).List(d.Ref) {
		got = append(got, fmt.Sprint(relation.Kind, " ", relation.Ref.Number, " ", relation.Note))
	}
	if strings.Join(got, ", ") != want {
		r.t.Errorf("#%d has %q, want %q", number, got, want)
	}
}

// scanned stores rows and their diffs, as a listing would.
func (r release) scanned(numbers ...int) (rows []*pr.Pull) {
	for _, number := range numbers {
		d := r.Read(repoName, number)
		r.Pulls.Analyze(r.t.Context(), &d.Pull)
		rows = append(rows, r.Pulls.Row(d.Ref))
	}
	return rows
}

func TestRivals(t *testing.T) {
	r := newRelease(t)
	r.repo.Issue(50, "dev", "It breaks", "")
	r.fix.Body = "Fixes #50"
	open(r.repo, fakehub.Pull{Number: 2, Body: "Closes #50"})
	byLines := r.repo.Open(fakehub.Pull{Number: 3, Author: "other"}, mended(onMain))
	r.backport(fakehub.Pull{Number: 4, Body: "Fixes #50"}, mended(onRelease))
	r.relates(1, "rival 2 also closes #50")

	rows := r.scanned(1, 2, 3, 4)
	r.Rig = r.Again()
	r.Network.Take()
	marks := r.Related.Marks(append(rows, rows...))
	for i, want := range []int{2, 1, 1, 0} {
		if got := len(marks.Of(rows[i]).Rivals); got != want {
			t.Errorf("the row of #%d has %d rivals, want %d", i+1, got, want)
		}
	}
	if requests := r.Network.Take(); len(requests) > 0 {
		t.Errorf("marking rows took %d requests", len(requests))
	}
	const both = "rival 2 also closes #50, rival 3 replaces 1 of the same lines"
	r.relates(1, both)

	d := r.Read(repoName, 1)
	r.Network.Break(Offline)
	if offline := r.Related.Read(t.Context(), d); len(offline.Rivals) != 2 || len(offline.Gaps) == 0 {
		t.Errorf("offline there are %d rivals, and the gaps %q", len(offline.Rivals), offline.Gaps)
	}
	r.Network.Break(nil)
	byLines.MarkMerged("other")
	r.relates(1, "rival 2 also closes #50")
}

func TestTheLayersOfAStackAreNoRivals(t *testing.T) {
	r := newRelease(t)
	r.repo.Issue(50, "dev", "It breaks", "")
	const body = "Fixes #50\n\nStack created with [Sapling]\n* #3\n* #2\n"
	open(r.repo, fakehub.Pull{Number: 2, Body: body})
	open(r.repo, fakehub.Pull{Number: 3, Body: body})
	r.relates(2, "above 3 ")
	if marks := r.Related.Marks(r.scanned(2, 3)); len(marks) > 0 {
		t.Errorf("the rows are marked: %v", marks)
	}
}

func TestMentionsAreLookedUpInAnyRepository(t *testing.T) {
	r := newRelease(t)
	r.Hub.Repo("other/tool", nil).Issue(7, "dev", "Upstream", "It fails.")
	open(r.repo, fakehub.Pull{Number: 2, Body: "See other/tool#7, secret/repo#1 and #404."}).Comment("dev", "And #1")
	mentioned, err := r.Related.Mentions(t.Context(), r.Read(repoName, 2))
	Must(t, err)
	if items := mentioned.Items; len(items) != 2 || !items[0].IsIssue || items[1].Ref.Number != 1 {
		t.Fatalf("it mentions %v", items)
	}
	issue, err := r.Related.Issue(t.Context(), mentioned.Items[0].Ref)
	Must(t, err)
	if issue.Posts[0].Body != "It fails." {
		t.Errorf("the issue is %v", issue)
	}
}
