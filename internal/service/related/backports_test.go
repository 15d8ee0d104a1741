package related_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

const (
	onMain    = "header = 2\n\nkeep = 1\nvalue = load(path)\nkeep = 2\n\nfooter = 1\n"
	onRelease = "header = 1\n\nkeep = 1\nvalue = load(path)\nkeep = 2\n\nfooter = 1\n"
)

func mended(text string) fakehub.Files {
	return fakehub.Files{"a.py": strings.Replace(text, "load(path)", "load(path, safe=True)", 1)}
}

// release has a fix, #1, that the user has approved, and a branch "v1" that lacks it.
type release struct {
	*Rig
	t    *testing.T
	repo *fakehub.Repo
	fix  *fakehub.Pull
}

func newRelease(t *testing.T) release {
	hub := fakehub.New("me")
	repo := hub.Repo(repoName, fakehub.Files{"a.py": onMain})
	repo.Branch("v1", fakehub.Files{"a.py": onRelease})
	fix := repo.Open(fakehub.Pull{Number: 1, Author: "dev"}, mended(onMain)).Review("me", "APPROVED", "")
	return release{Rig: New(t, hub), t: t, repo: repo, fix: fix}
}

func (r release) backport(p fakehub.Pull, change fakehub.Files) *fakehub.Pull {
	p.Base = "v1"
	p.Author = "porter"
	return r.repo.Open(p, change)
}

func (r release) says(number int, want string) {
	r.t.Helper()
	originals, err := r.Related.Originals(r.t.Context(), r.Read(repoName, number))
	Must(r.t, err)
	var got []string
	for _, original := range originals {
		got = append(got, original.Sentence())
	}
	if strings.Join(got, "; ") != want {
		r.t.Errorf("#%d says %q, want %q", number, got, want)
	}
}

func TestABackportIsProved(t *testing.T) {
	r := newRelease(t)
	r.fix.MarkMerged("dev")
	r.repo.Issue(50, "dev", "It breaks", "")
	open(r.repo, fakehub.Pull{Number: 51})
	const same = "same change as #1, which you approved"

	byTitle := r.backport(fakehub.Pull{Number: 2, Title: "[v1] Mend (#1)", Body: "For #50, #404"}, mended(onRelease))
	r.says(2, same)
	trailer := fmt.Sprintf("Mend\n\n(cherry picked from commit %s)", r.fix.Head.ID)
	r.backport(fakehub.Pull{Number: 3, Message: trailer}, mended(onRelease))
	r.says(3, same)
	r.backport(fakehub.Pull{Number: 4, Body: "Like #51, and unlike #2: #1"}, mended(onRelease))
	r.says(4, same+"; differs from #51, which is still open: they have no file in common")
	r.repo.Open(fakehub.Pull{Number: 5, Title: "Follows #2"}, mended(onMain))
	r.says(5, "")

	byTitle.Push("Slip", fakehub.Files{"setup.py": "run()\n"})
	if stored := r.Related.Stored(&r.Read(repoName, 2).Pull); len(stored.Originals) > 0 {
		t.Errorf("after a push, what is stored still says %q", stored.Originals[0].Sentence())
	}
	r.says(2, "differs from #1, which you approved: setup.py")
}

func TestWhatStandsBehindAnOriginalIsSaid(t *testing.T) {
	r := newRelease(t)
	port := r.backport(fakehub.Pull{Number: 2, Title: "Backport #1"}, mended(onRelease))
	r.says(2, "same change as #1, which you approved and which is still open")

	more := fakehub.Files{"b.py": "more()\n"}
	r.fix.Push("More", more)
	r.says(2, "differs from #1, which you approved in an earlier form and which is still open: b.py")
	port.Push("More", more)
	r.says(2, "same change as #1, which you approved in an earlier form and which is still open")
	if r.Related.Stored(&r.Read(repoName, 2).Pull).Originals[0].IsVouchedFor() {
		t.Error("a change that nobody has accepted is vouched for")
	}
}

func TestAConflictShowsAsThatSpot(t *testing.T) {
	r := newRelease(t)
	older := strings.Replace(onRelease, "load(path)", "read(path)", 1)
	r.repo.Branch("v1", fakehub.Files{"a.py": older})
	r.backport(fakehub.Pull{Number: 2, Title: "Backport #1"}, mended(onRelease))
	r.fix.MarkMerged("dev")
	r.says(2, "differs from #1, which you approved: a.py (a conflict in 1 file)")
	set, err := r.Related.Against(t.Context(), r.Read(repoName, 2).Brief, r.Read(repoName, 1).Brief)
	Must(t, err)
	if patch := set.Files[0].Patch; !strings.Contains(patch, "-value = read(path)") || strings.Contains(patch, "-header") {
		t.Errorf("the difference is\n%s", patch)
	}
	if patch := set.Files[0].Patch; !strings.Contains(patch, ">>>>>>> conflict: in #1\n") {
		t.Errorf("the conflict does not name the original:\n%s", patch)
	}
}

func TestWhatCannotBeReplayedIsNeverTheSame(t *testing.T) {
	r := newRelease(t)
	r.fix.MarkMerged("dev")
	r.backport(fakehub.Pull{Number: 2, Title: "Backport #1"}, mended(onRelease))
	d := r.Read(repoName, 2)
	r.Network.Break(On("Blobs", 100, Answer(http.StatusForbidden, `{"message": "no"}`)))
	originals, err := r.Related.Originals(t.Context(), d)
	Must(t, err)
	if got := originals[0].Sentence(); !strings.HasPrefix(got, "not compared with #1") {
		t.Errorf("it says %q", got)
	}
	r.Network.Break(nil)
	r.says(2, "same change as #1, which you approved")

	r.repo.Open(fakehub.Pull{Number: 3}, nil)
	r.backport(fakehub.Pull{Number: 4, Title: "Backport #3"}, nil)
	r.says(4, "not compared with #3: GitHub lists no change for acme/lib#3")
	_, err = r.Related.Against(t.Context(), d.Brief, d.Brief)
	Says(t, err, "with itself")
	elsewhere := r.Read(repoName, 1).Brief
	elsewhere.Ref.Repo = "other/lib"
	_, err = r.Related.Against(t.Context(), d.Brief, elsewhere)
	Says(t, err, "one repository")
}

func TestAProofOfAMergedOriginalIsMadeOnce(t *testing.T) {
	r := newRelease(t)
	r.fix.MarkMerged("dev")
	r.backport(fakehub.Pull{Number: 2, Title: "Backport #1"}, mended(onRelease))
	d := r.Read(repoName, 2)
	Must(t, r.Related.ProveRow(t.Context(), &d.Pull))
	again := r.Again()
	again.Network.Take()
	Must(t, again.Related.ProveRow(t.Context(), &d.Pull))
	originals, err := again.Related.Originals(t.Context(), d)
	Must(t, err)
	if requests := again.Network.Take(); len(originals) != 1 || len(requests) > 0 {
		t.Errorf("%d originals took %d requests", len(originals), len(requests))
	}
}
