package review

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// SignOff is the trailer of a commit that GitHub makes for the user. A DCO check wants it to name the
// commit's author, whose address GitHub chooses and does not tell beforehand.
type SignOff struct {
	Trailer string
	Signer  string // as in Ada Lee <ada@example.com>
	IsGuess bool   // it is from the profile: not from the config, nor from an earlier commit
}

// authorTable holds how GitHub named the user in the last commit that it made for them.
var authorTable = store.Table[string]{Name: "commit-author"}

func (s *Service) signOff(ctx context.Context, d *pr.Detail) (SignOff, error) {
	repoWantsOne := d.Trailer.Name != "" && (!d.Trailer.OnceOnly || d.Unsigned() > 0)
	if !d.WantsSignOff && !repoWantsOne {
		return SignOff{}, nil
	}
	signOff := SignOff{Trailer: cmp.Or(d.Trailer.Name, "Signed-off-by")}
	configured := s.registry.Signer()
	if configured.Name != "" {
		signOff.Signer = configured.Name + " <" + configured.Address + ">"
		return signOff, nil
	}
	signer, isKnown := authorTable.Get(s.store, "")
	if !isKnown {
		var err error
		if signer, err = s.github.Signature(ctx); err != nil {
			return SignOff{}, err
		}
	}
	if configured.Address != "" {
		name, _, _ := strings.Cut(signer, " <")
		signer = name + " <" + configured.Address + ">"
	}
	signOff.Signer = signer
	signOff.IsGuess = !isKnown && configured.Address == ""
	return signOff, nil
}

// checkSignOff compares the sign-off with the commit that GitHub made, and says how they differ.
func (s *Service) checkSignOff(ctx context.Context, commit Commit, made diff.OID) (mismatch string) {
	signer := commit.SignOff.Signer
	if signer == "" {
		return ""
	}
	author, committer, err := s.github.CommitPeople(ctx, commit.Pull.Ref.Repo, made)
	if err != nil {
		return "the sign-off could not be compared with the commit's author: " + err.Error()
	}
	authorTable.Put(s.store, "", author)
	if strings.EqualFold(signer, author) || strings.EqualFold(signer, committer) {
		return ""
	}
	return fmt.Sprintf("GitHub wrote the commit as %s and it is signed off as %s, so a DCO check will fail. "+
		"Amend it in a clone, and set signoff_as in the config to the first", author, signer)
}
