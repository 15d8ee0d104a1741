package ci

import (
	"cmp"
	"slices"
	"strings"

	"revq/internal/rules/safetext"
)

// nameWord is a word of a job's name, with the separators that follow it.
var nameWord = lazyPattern(`[^ ,/()\[\]-]*[ ,/()\[\]-]*`)

// ShortNames fits the names of jobs to a width, and cuts them where they are alike. The words at which
// a name parts from another go last, and before them go those that most names have.
func ShortNames(names []string, width int) []string {
	words := make([][]string, len(names))
	uses := map[string]int{}
	followers := map[string]map[string]bool{} // the words that come after each start of a name
	for i, name := range names {
		words[i] = nameWord().FindAllString(name, -1)
		offset := 0
		for _, word := range words[i] {
			uses[word]++
			if followers[name[:offset]] == nil {
				followers[name[:offset]] = map[string]bool{}
			}
			followers[name[:offset]][word] = true
			offset += len(word)
		}
	}
	short := make([]string, len(names))
	for i, name := range names {
		var alike, parting []int
		offset := 0
		for at, word := range words[i] {
			if len(followers[name[:offset]]) > 1 {
				parting = append(parting, at)
			} else {
				alike = append(alike, at)
			}
			offset += len(word)
		}
		slices.SortFunc(alike, func(a, b int) int {
			return cmp.Or(cmp.Compare(uses[words[i][b]], uses[words[i][a]]), cmp.Compare(b, a))
		})
		// The first word says what kind of job it is, so of the words that are alike it stays longest.
		if at := slices.Index(alike, 0); at >= 0 {
			alike = append(slices.Delete(alike, at, at+1), 0)
		}
		short[i] = dropWords(words[i], append(alike, parting...), width)
	}
	return short
}

// dropWords takes words out in an order until the rest fit, and marks each gap. It keeps at least one.
func dropWords(words []string, order []int, width int) string {
	const gap = "… "
	isDropped := make([]bool, len(words))
	isGap := func(at int) bool { return at >= 0 && at < len(words) && isDropped[at] }
	size := safetext.Width(strings.Join(words, ""))
	for _, at := range order[:max(len(order)-1, 0)] {
		if size <= width {
			break
		}
		gapsBeside := countIf(isGap(at-1)) + countIf(isGap(at+1))
		size += (1-gapsBeside)*safetext.Width(gap) - safetext.Width(words[at])
		isDropped[at] = true
	}
	var name strings.Builder
	for at, word := range words {
		if !isDropped[at] {
			name.WriteString(word)
		} else if !isGap(at - 1) {
			name.WriteString(gap)
		}
	}
	return strings.TrimSpace(name.String())
}
