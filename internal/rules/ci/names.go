package ci

import (
	"cmp"
	"slices"
	"strings"

	"revq/internal/rules/safetext"
)

// nameWord is a word of a job's name, with the separators that follow it.
var nameWord = lazyPattern(`[^ ,/()\[\]_:-]*[ ,/()\[\]_:-]*`)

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
		isParting := make([]bool, len(words[i]))
		offset := 0
		for at, word := range words[i] {
			isParting[at] = len(followers[name[:offset]]) > 1
			offset += len(word)
		}
		short[i] = dropWords(words[i], dropOrder(words[i], isParting, uses), width)
	}
	return short
}

// dropOrder lists a name's words from the least telling. Of those that are as common as each other,
// the ones beside a word that differs say what it is, and so stay longest.
func dropOrder(words []string, isParting []bool, uses map[string]int) []int {
	var alike, first, parting []int
	for at := range words {
		switch {
		case isParting[at]:
			parting = append(parting, at)
		case at == 0: // it says what kind of job this is
			first = []int{at}
		default:
			alike = append(alike, at)
		}
	}
	focus := 0
	if len(parting) > 0 {
		focus = parting[len(parting)-1]
	}
	distance := func(at int) int { return max(at-focus, focus-at) }
	slices.SortFunc(alike, func(a, b int) int {
		return cmp.Or(uses[words[b]]-uses[words[a]], distance(b)-distance(a), b-a)
	})
	return slices.Concat(alike, first, parting)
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
