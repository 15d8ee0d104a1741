package pulls

import (
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/store"
)

// RememberMethod makes a merge method the repository's usual one, if the user had a choice.
func (s *Service) RememberMethod(d *pr.Detail, method pr.MergeMethod) {
	if len(d.Methods) < 2 || d.HasQueue {
		return
	}
	_ = s.store.Write(func(tx *store.Tx) { // the merge is done, and its confirmation always names the method
		store.Methods.Put(tx, strings.ToLower(d.Ref.Repo), "", store.UsualMethod{Method: method})
	})
}

// putUsualMethodFirst does nothing where that method is not allowed.
func (s *Service) putUsualMethodFirst(d *pr.Detail) {
	usual, _ := store.Methods.List(s.store, strings.ToLower(d.Ref.Repo))
	if len(usual) == 0 {
		return
	}
	if at := slices.Index(d.Methods, usual[0].Method); at > 0 {
		d.Methods = slices.Concat(d.Methods[at:at+1], d.Methods[:at], d.Methods[at+1:])
	}
}
