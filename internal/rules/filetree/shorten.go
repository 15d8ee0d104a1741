package filetree

import (
	"slices"
	"strings"
	"unicode"
)

// ellipsis stands for the words that a shortened name leaves out.
const ellipsis = "…"

// ShortName leaves words out of the name until it fits, but keeps those that tell it from its siblings.
// If even these do not fit, it gives them all the same.
func (n *Node) ShortName(fits func(string) bool) string {
	if fits(n.Name) {
		return n.Name
	}
	return shorten(n.Name, n.forks(), fits)
}

// ShortPath is ShortName for the whole path, among all those of the tree. It also keeps the last name whole.
func (n *Node) ShortPath(fits func(string) bool) string {
	if fits(n.Path) {
		return n.Path
	}
	var kept []int
	for node := n; node.Parent != nil; node = node.Parent {
		for _, fork := range node.forks() {
			kept = append(kept, len(node.Parent.Path)+fork)
		}
	}
	withName := slices.Clone(kept)
	for offset := len(n.Parent.Path); offset < len(n.Path); offset++ {
		withName = append(withName, offset)
	}
	if short := shorten(n.Path, withName, fits); fits(short) {
		return short
	}
	return shorten(n.Path, kept, fits)
}

// forks are the offsets in the name at which it first differs from one sibling or another.
// The siblings are sorted, so a further one never has more in common with it than a nearer one.
func (n *Node) forks() []int {
	if n.Parent == nil {
		return nil
	}
	var forks []int
	siblings := n.Parent.Children
	least := len(n.Name) + 1
	note := func(shared int) {
		if shared < least {
			least = shared
			forks = append(forks, min(shared, len(n.Name)-1))
		}
	}
	for _, sibling := range slices.Backward(siblings[1 : n.index+1]) {
		note(sibling.shared)
	}
	least = len(n.Name) + 1
	for _, sibling := range siblings[n.index+1:] {
		note(sibling.shared)
	}
	return forks
}

// word is a part of a name, with the punctuation that follows it.
type word struct {
	text      string
	isNeeded  bool
	isLeftOut bool
}

// shorten drops words from the left, since names tend to end in what is particular to them.
func shorten(name string, kept []int, fits func(string) bool) string {
	const mostWords = 64 // each try measures the name anew
	words := splitWords(name, kept)
	short := name
	for i := range words {
		words[i].isLeftOut = !words[i].isNeeded
		if words[i].isNeeded || i < len(words)-mostWords {
			continue
		}
		short = joinWords(words)
		if fits(short) {
			return refill(words, fits)
		}
	}
	return short
}

// refill spends the room that is left on the start of the first words that were dropped.
func refill(words []word, fits func(string) bool) string {
	const fewestBytes = 4 // less of a word says nothing
	first := slices.IndexFunc(words, func(w word) bool { return w.isLeftOut })
	var dropped strings.Builder
	for _, w := range words[first:] {
		if !w.isLeftOut {
			break
		}
		dropped.WriteString(w.text)
	}
	before, after := joinWords(words[:first]), joinWords(words[first:])
	// A longer word that was dropped later may have made room for all of these.
	if whole := before + dropped.String() + strings.TrimPrefix(after, ellipsis); fits(whole) {
		return whole
	}
	best := before + after
	for end := range dropped.String() {
		longer := before + dropped.String()[:end] + after
		if !fits(longer) {
			break
		}
		if end >= fewestBytes {
			best = longer
		}
	}
	return best
}

// splitWords cuts after punctuation, but before a dot, and before a capital that follows a small letter.
func splitWords(name string, kept []int) []word {
	var words []word
	start := 0
	cut := func(end int) {
		isNeeded := slices.ContainsFunc(kept, func(offset int) bool { return start <= offset && offset < end })
		words = append(words, word{text: name[start:end], isNeeded: isNeeded})
		start = end
	}
	var previous rune
	for offset, r := range name {
		followsPunctuation := strings.ContainsRune("/_- ", previous)
		startsExtension := r == '.' && offset > 0
		if followsPunctuation || startsExtension || (unicode.IsLower(previous) && unicode.IsUpper(r)) {
			cut(offset)
		}
		previous = r
	}
	cut(len(name))
	return words
}

func joinWords(words []word) string {
	var name strings.Builder
	for i, w := range words {
		switch {
		case !w.isLeftOut:
			name.WriteString(w.text)
		case i == 0 || !words[i-1].isLeftOut:
			name.WriteString(ellipsis)
		}
	}
	return name.String()
}
