package related

import (
	"maps"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/internal/service/content"
)

// note is what is stored for one row's mark. A list asks for marks at every change, so notes are kept in memory.
type note struct {
	row       *pr.Pull // that it was read for
	footprint related.Footprint
	proof     *proof
	rivals    []related.Rival // as last read, which finds issues that were linked by hand
}

func (n *note) isCurrentFor(row *pr.Pull) bool {
	return n != nil && n.row.SameCommits(row.Brief) && hasDiff(n.row) == hasDiff(row)
}

// invalidate has the row's note read again, and tells the screens.
func (s *Service) invalidate(ref pr.Ref) {
	s.notesMu.Lock()
	delete(s.notes, ref.Key())
	s.notesMu.Unlock()
	s.store.Announce(ref)
}

// Marks says which rows are proved backports, and which are each other's rivals. It makes no request,
// and its time grows in proportion to the rows.
func (s *Service) Marks(rows []*pr.Pull) related.Marks {
	notes, byKey := s.notesOf(rows)
	contenders := make([]related.Contender, 0, len(notes))
	for key, row := range byKey {
		contenders = append(contenders, related.Contender{Row: row, Footprint: notes[key].footprint})
	}
	index := related.NewIndex(contenders)
	linked := linkedRivals(notes, byKey)
	marks := related.Marks{}
	for _, c := range contenders {
		key := c.Row.Ref.Key()
		mark := related.Mark{Of: c.Row.Brief}
		if rivals := slices.Concat(index.ByIssue(c.Row), index.ByLines(c), linked[key]); len(rivals) > 0 {
			mark.Rivals = related.JoinRivals(related.WithoutLayers(rivals, c.Row, byKey), related.Stack{})
		}
		if proof := notes[key].proof; proof.isCurrentFor(c.Row) && len(proof.Originals) > 0 {
			mark.Original = &proof.Originals[0]
		}
		if mark.Original != nil || len(mark.Rivals) > 0 {
			marks[c.Row.ID] = mark
		}
	}
	return marks
}

// linkedRivals pairs the open rows that GitHub, when one of them was last opened, said close the same issue.
func linkedRivals(notes map[string]*note, rows map[string]*pr.Pull) map[string][]related.Rival {
	linked := map[string][]related.Rival{}
	for key, n := range notes {
		for _, rival := range n.rivals {
			row := rows[key]
			other := rows[rival.Ref.Key()]
			if rival.Issue.Number == 0 || other == nil || other.State != pr.Open || row.State != pr.Open {
				continue
			}
			otherKey := other.Ref.Key()
			linked[key] = append(linked[key], related.Rival{Brief: other.Brief, Issue: rival.Issue})
			linked[otherKey] = append(linked[otherKey], related.Rival{Brief: row.Brief, Issue: rival.Issue})
		}
	}
	return linked
}

// notesOf gives each row's note, and the rows once each, by Ref.Key. It forgets the notes of all others.
func (s *Service) notesOf(rows []*pr.Pull) (map[string]*note, map[string]*pr.Pull) {
	s.notesMu.Lock()
	defer s.notesMu.Unlock()
	if login := s.store.Login(); login != s.notesLogin {
		s.notes = nil
		s.notesLogin = login
	}
	notes := make(map[string]*note, len(rows))
	byKey := make(map[string]*pr.Pull, len(rows))
	var unread []*pr.Pull
	for _, row := range rows {
		key := row.Ref.Key()
		byKey[key] = row
		notes[key] = s.notes[key]
		if !notes[key].isCurrentFor(row) {
			unread = append(unread, row)
		}
	}
	s.readNotes(unread, notes)
	s.notes = maps.Clone(notes)
	return notes, byKey
}

func (s *Service) readNotes(rows []*pr.Pull, notes map[string]*note) {
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = row.Ref.Key()
	}
	footprints := s.footprints(slices.DeleteFunc(slices.Clone(rows), func(row *pr.Pull) bool { return !hasDiff(row) }))
	proofs := proofTable.GetAll(s.store, keys)
	relations := relationTable.GetAll(s.store, keys)
	for i, row := range rows {
		notes[keys[i]] = &note{
			row:       row,
			footprint: footprints[content.Key(row.Brief)],
			proof:     proofs[keys[i]],
			rivals:    relations[keys[i]].Rivals,
		}
	}
}
