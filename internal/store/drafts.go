package store

import (
	"cmp"
	"strings"

	"revq/internal/rules/pr"
)

// DraftKey is what a pull request's drafts are filed under: its node id, or if it was never read, its reference.
func DraftKey(pull pr.ID, ref pr.Ref) string { return cmp.Or(string(pull), ref.Key()) }

// KeepText saves a text that was not posted as the draft of its kind, after any that is there.
func KeepText(tx *Tx, key string, kind pr.DraftKind, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	for _, draft := range Drafts.In(tx, key) {
		switch {
		case draft.Kind != kind, strings.Contains(text, draft.Body):
		case strings.Contains(draft.Body, text):
			text = draft.Body
		default:
			text = draft.Body + "\n\n" + text
		}
	}
	Drafts.Put(tx, key, string(kind), pr.Draft{ID: string(kind), Pull: pr.ID(key), Kind: kind, Body: text})
}

// AdoptDrafts files under a pull request's node id the texts that were kept before it was known.
func (s *Store) AdoptDrafts(pull pr.ID, ref pr.Ref) error {
	strays, err := Drafts.List(s, ref.Key())
	if len(strays) == 0 {
		return err
	}
	return s.Write(func(tx *Tx) {
		for _, draft := range Drafts.In(tx, ref.Key()) {
			KeepText(tx, string(pull), draft.Kind, draft.Body)
			Drafts.Delete(tx, ref.Key(), draft.ID)
		}
	})
}
