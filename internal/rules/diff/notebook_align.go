package diff

import (
	"slices"
	"strings"
)

// alignCells matches cells that are the same, then those between them by id or by similar source.
func alignCells(before, after []cell) []Pair {
	end := edit{len(before), len(before), len(after), len(after)}
	var pairs []Pair
	done := 0
	for _, e := range append(edits(cellKeys(before), cellKeys(after)), end) {
		for i := done; i < e.oldStart; i++ {
			pairs = append(pairs, Pair{Old: i, New: i + e.newStart - e.oldStart})
		}
		pairs = append(pairs, pairEdited(before, after, e)...)
		done = e.oldEnd
	}
	return pairs
}

func cellKeys(cells []cell) []string {
	keys := make([]string, len(cells))
	for i, c := range cells {
		keys[i] = c.kind + "\x00" + c.text
	}
	return keys
}

// pairEdited matches the cells that one edit replaces with those that it brings, keeping their order.
func pairEdited(before, after []cell, e edit) (pairs []Pair) {
	const lookAhead = 20
	isSameCount := e.oldEnd-e.oldStart == e.newEnd-e.newStart
	j := e.newStart
	for i := e.oldStart; i < e.oldEnd; i++ {
		candidates := after[j:min(e.newEnd, j+lookAhead)]
		match := slices.IndexFunc(candidates, before[i].resembles)
		isRewrittenInPlace := isSameCount && len(candidates) > 0 && candidates[0].kind == before[i].kind
		if match < 0 && isRewrittenInPlace {
			match = 0
		}
		if match < 0 {
			pairs = append(pairs, Pair{Old: i, New: -1})
			continue
		}
		for range match {
			pairs = append(pairs, Pair{Old: -1, New: j})
			j++
		}
		pairs = append(pairs, Pair{Old: i, New: j})
		j++
	}
	for ; j < e.newEnd; j++ {
		pairs = append(pairs, Pair{Old: -1, New: j})
	}
	return pairs
}

func (c cell) resembles(other cell) bool {
	const leastShared = 0.4
	if c.id != "" && c.id == other.id {
		return true
	}
	// Without this, one long cell would be read through for each short one that it is held against.
	shorter, longer := min(len(c.text), len(other.text)), max(len(c.text), len(other.text))
	if c.kind != other.kind || float64(shorter) < leastShared*float64(longer) {
		return false
	}
	return float64(sharedBytes(c.sorted, other.sorted)) >= leastShared*float64(max(longer, 1))
}

// sharedBytes is the size of the lines that are in both of two sorted lists.
func sharedBytes(a, b []string) (size int) {
	for len(a) > 0 && len(b) > 0 {
		order := strings.Compare(a[0], b[0])
		if order == 0 {
			size += len(a[0])
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return size
}
