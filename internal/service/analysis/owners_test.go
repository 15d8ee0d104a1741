package analysis_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/conventions"
	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/internal/service/inbox"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

const ownedRepo = "acme/lib"

// openOwned opens #1, which changes a.py and docs/b.md, and #2, which changes c.py.
func openOwned(t *testing.T, base fakehub.Files) (*Rig, *fakehub.Repo, *fakehub.Pull) {
	hub := fakehub.New("me")
	hub.Teams = map[string][]string{"acme/docs": {"me", "ann"}, "acme/core": {"bob"}}
	repo := hub.Repo(ownedRepo, base)
	first := repo.Open(fakehub.Pull{Number: 1, Author: "dev"}, fakehub.Files{"a.py": "a\n", "docs/b.md": "b\n"})
	repo.Open(fakehub.Pull{Number: 2, Author: "dev"}, fakehub.Files{"c.py": "c\n"})
	return New(t, hub), repo, first
}

var byTeams = fakehub.Files{"CODEOWNERS": "* @acme/core\n/docs/ @acme/docs\n"}

func myFiles(t *testing.T, rig *Rig) string {
	t.Helper()
	paths, err := rig.Analysis.MyFiles(t.Context(), rig.Read(ownedRepo, 1).Brief)
	Must(t, err)
	return strings.Join(paths, " ")
}

func matching(t *testing.T, rig *Rig, search string) (numbers []int) {
	t.Helper()
	view := rig.Inbox.Fetch(t.Context(), rig.Query(search, ownedRepo), 0, inbox.Finished)
	Must(t, view.Err)
	for _, row := range view.Rows {
		numbers = append(numbers, row.Ref.Number)
	}
	return slices.Sorted(slices.Values(numbers))
}

func TestOnlyTheFirstCodeOwnersFileCounts(t *testing.T) {
	tooLarge := "* @me\n" + strings.Repeat("#\n", owners.LargestFile/2)
	for _, c := range []struct {
		base fakehub.Files
		want string
	}{
		{nil, ""},
		{fakehub.Files{"docs/CODEOWNERS": "*.py @me"}, "a.py"},
		{fakehub.Files{"docs/CODEOWNERS": "*.py @me", "CODEOWNERS": "*.md @me"}, "docs/b.md"},
		{fakehub.Files{"CODEOWNERS": "* @me", ".github/CODEOWNERS": ""}, ""},
		{fakehub.Files{"CODEOWNERS": "* @me", ".github/CODEOWNERS": tooLarge}, ""},
		{byTeams, "docs/b.md"},
	} {
		rig, _, _ := openOwned(t, c.base)
		if got := myFiles(t, rig); got != c.want {
			t.Errorf("with %d files: got %q, want %q", len(c.base), got, c.want)
		}
	}
}

func TestCodeOwnersComeFromTheBaseAsItIsNow(t *testing.T) {
	rig, repo, first := openOwned(t, byTeams)
	first.Push("Own it all", fakehub.Files{"CODEOWNERS": "* @dev\n"})
	repo.Branch("main", fakehub.Files{"CODEOWNERS": "*.py @me\n"})
	if got := myFiles(t, rig); got != "a.py" {
		t.Errorf("got %q", got)
	}
}

func TestTeamsThatCannotBeReadAreNotANo(t *testing.T) {
	rig, _, _ := openOwned(t, byTeams)
	rig.Network.Break(On("user/teams", 99, Answer(http.StatusForbidden, `{"message": "No"}`)))
	_, err := rig.Analysis.MyFiles(t.Context(), rig.Read(ownedRepo, 1).Brief)
	Says(t, err, "your teams could not be read")
	if got := matching(t, rig, "-codeowner:me"); got != nil {
		t.Errorf("%v pass for not mine", got)
	}
}

func TestATeamMembersApprovalCountsForTheTeam(t *testing.T) {
	rig, _, first := openOwned(t, byTeams)
	first.Review("ann", "APPROVED", "")
	rig.Read(ownedRepo, 1)
	missing := rig.Again().Pulls.Snapshot(pr.Ref{Repo: ownedRepo, Number: 1}).Detail.MissingOwners()
	if len(missing) != 1 || pr.DescribeMissing(missing[0]) != "needs @acme/core for a.py" {
		t.Errorf("got %+v", missing)
	}
}

func TestOnlyAQueryThatAsksReadsCodeOwnersAndThenOnce(t *testing.T) {
	rig, _, _ := openOwned(t, byTeams)
	reads := func() int {
		isOther := func(request Request) bool { return !strings.Contains(request.Body, ":.github") }
		return len(slices.DeleteFunc(rig.Network.Take(), isOther))
	}
	matching(t, rig, "is:open")
	before := reads()
	got := matching(t, rig, "codeowner:me")
	if after := reads(); before != 0 || after != 1 || !slices.Equal(got, []int{1}) {
		t.Errorf("got %v, with %d and then %d reads", got, before, after)
	}
}

func TestANewConventionReachesStoredRows(t *testing.T) {
	rig, _, _ := openOwned(t, nil)
	if got := matching(t, rig, "risk:any"); got != nil {
		t.Errorf("with no convention, got %v", got)
	}
	hook := risk.Rule{Kind: risk.Install, Paths: []string{"c.py"}}
	rig.Conventions.Use([]conventions.Convention{{Repo: "acme/*", Risks: []risk.Rule{hook}}})
	if got := matching(t, rig, "risk:install"); !slices.Equal(got, []int{2}) {
		t.Errorf("got %v", got)
	}
	if got := matching(t, rig, "risk:pickle"); got != nil {
		t.Errorf("another kind gives %v", got)
	}
}

func TestADiffThatCannotBeReadIsNotFreeOfRisks(t *testing.T) {
	rig, _, _ := openOwned(t, nil)
	rig.Network.Break(On("compare", 99, Answer(http.StatusForbidden, "{}")))
	if report := rig.Read(ownedRepo, 1).Risks; report.IsComplete() || len(report.Gaps) == 0 {
		t.Errorf("got %+v", report)
	}
}
