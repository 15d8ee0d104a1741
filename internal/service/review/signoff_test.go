package review_test

import (
	"net/mail"
	"strings"
	"testing"

	"revq/internal/rules/conventions"
	"revq/internal/service/review"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func openSigned(t *testing.T) (*Rig, *fakehub.Pull) {
	rig, p := open(t, fakehub.Pull{Author: "dev"}, "a\nb\n")
	rig.Hub.Email = "me@work.example"
	rig.Conventions.Use([]conventions.Convention{{Repo: "a/b", SignOff: &conventions.SignOff{Trailer: "Signed-off-by"}}})
	return rig, p
}

// applyOn suggests a text for a line, and commits that.
func applyOn(t *testing.T, rig *Rig, p *fakehub.Pull, line int) (review.SignOff, string) {
	p.Review("amy", "COMMENTED", "", suggest(line, line, "new"))
	d := rig.Read("a/b", 1)
	all := review.Suggestions(d)
	commit, err := rig.Reviews.PrepareCommit(t.Context(), d, all[len(all)-1:])
	Must(t, err)
	caveats, err := rig.Reviews.Apply(t.Context(), commit)
	Must(t, err)
	return commit.SignOff, strings.Join(caveats, "; ")
}

func TestASignOffThatGitHubDidNotCommitWithIsToldOfAndLearned(t *testing.T) {
	rig, p := openSigned(t)
	signOff, caveats := applyOn(t, rig, p, 1)
	if !signOff.IsGuess || !strings.Contains(caveats, "GitHub wrote the commit as me <me@work.example>") {
		t.Errorf("it signed as %+v, with the caveats %q", signOff, caveats)
	}
	signOff, caveats = applyOn(t, rig, p, 2)
	if signOff.IsGuess || caveats != "" {
		t.Errorf("the next time it signed as %+v, with the caveats %q", signOff, caveats)
	}
}

func TestTheConfigSetsTheSignOffsAddress(t *testing.T) {
	rig, p := openSigned(t)
	rig.Conventions.SignAs(mail.Address{Address: "me@work.example"})
	if signOff, caveats := applyOn(t, rig, p, 1); signOff.Signer != "me <me@work.example>" || caveats != "" {
		t.Errorf("it signed as %+v, with the caveats %q", signOff, caveats)
	}
}
