package diff

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// edit replaces before[oldStart:oldEnd] with after[newStart:newEnd].
type edit struct{ oldStart, oldEnd, newStart, newEnd int }

// Past this, the search for the shortest edit script settles for a longer one that is just as true.
const searchTime = 2 * time.Second

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// edits finds what differs between two lists, each placed as late as it can be, as git places it.
func edits(before, after []string) []edit { return editsBy(time.Now().Add(searchTime), before, after) }

// editsBy is edits for one of many pairs of lists, which share a deadline.
func editsBy(deadline time.Time, before, after []string) []edit {
	oldRunes, oldAt, newRunes, newAt := sharedRunes(before, after)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = max(time.Until(deadline), 1) // zero would mean no limit
	var found []edit
	var i, j, oldDone, newDone int
	match := func(oldIndex, newIndex int) {
		if oldIndex > oldDone || newIndex > newDone {
			found = append(found, edit{oldDone, oldIndex, newDone, newIndex})
		}
		oldDone = oldIndex + 1
		newDone = newIndex + 1
	}
	for _, part := range differ.DiffMainRunes(oldRunes, newRunes, false) {
		switch count := utf8.RuneCountInString(part.Text); part.Type {
		case diffmatchpatch.DiffDelete:
			i += count
		case diffmatchpatch.DiffInsert:
			j += count
		case diffmatchpatch.DiffEqual:
			for range count {
				match(oldAt[i], newAt[j])
				i++
				j++
			}
		}
	}
	match(len(before), len(after))
	return slideDown(found, before, after)
}

// sharedRunes spells each list with one rune per distinct item. Items on one side only can match
// nothing and are left out, which makes a rewrite as cheap as a small change.
func sharedRunes(before, after []string) (oldRunes []rune, oldAt []int, newRunes []rune, newAt []int) {
	const unshared = 0
	runes := make(map[string]rune, len(before))
	for _, item := range before {
		runes[item] = unshared
	}
	next := rune(1)
	for j, item := range after {
		r, shared := runes[item]
		if shared && r == unshared && next <= utf8.MaxRune {
			r = next
			runes[item] = r
			next = nextRune(next)
		}
		if r != unshared {
			newRunes = append(newRunes, r)
			newAt = append(newAt, j)
		}
	}
	for i, item := range before {
		if r := runes[item]; r != unshared {
			oldRunes = append(oldRunes, r)
			oldAt = append(oldAt, i)
		}
	}
	return oldRunes, oldAt, newRunes, newAt
}

// nextRune skips the surrogates, which do not survive in a string.
func nextRune(r rune) rune {
	r++
	for utf16.IsSurrogate(r) {
		r++
	}
	return r
}

// slideDown moves each pure insertion or deletion as far down as it can go, and joins those that meet.
func slideDown(found []edit, before, after []string) []edit {
	var slid []edit
	for k := 0; k < len(found); k++ {
		e := found[k]
		for e.oldEnd < len(before) && e.newEnd < len(after) && e.slides(before, after) {
			e = edit{e.oldStart + 1, e.oldEnd + 1, e.newStart + 1, e.newEnd + 1}
			if k+1 < len(found) && e.oldEnd == found[k+1].oldStart {
				k++
				e.oldEnd = found[k].oldEnd
				e.newEnd = found[k].newEnd
			}
		}
		slid = append(slid, e)
	}
	return slid
}

// slides reports whether the edit would have the same effect one item later.
func (e edit) slides(before, after []string) bool {
	insertionSlides := e.oldStart == e.oldEnd && after[e.newStart] == after[e.newEnd]
	deletionSlides := e.newStart == e.newEnd && before[e.oldStart] == before[e.oldEnd]
	return insertionSlides || deletionSlides
}
