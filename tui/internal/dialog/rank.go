package dialog

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// closeness is the kind of a match. The best comes first.
type closeness uint8

const (
	wholeText     closeness = iota
	wholeName               // the end of a path, from a slash on
	wholeStem               // that, but for its extension
	startOfName             // of the part after the last slash
	startOfWord             // within that name
	withinName              // anywhere in it
	withinText              // in a folder, or across one
	everyWord               // each typed word is somewhere
	scatteredName           // the letters are in the name, in order
	scatteredText           // or in the whole text
	withinDetail            // only what is beside the text has it
	noMatch
)

// match is an item that has what is typed.
type match struct {
	index     int
	closeness closeness
	slack     int // among matches of one kind, less is better
}

// ranker orders items by how well they match. Case is ignored, except to choose between equals.
type ranker struct {
	items   []Item
	lowered []Item
}

func newRanker(items []Item) ranker {
	lowered := make([]Item, len(items))
	for i, item := range items {
		lowered[i] = Item{Text: strings.ToLower(item.Text), Detail: strings.ToLower(item.Detail)}
	}
	return ranker{items: items, lowered: lowered}
}

// rank gives the indexes of the items that match, best first. With nothing typed, all keep their order.
func (r ranker) rank(typed string) []int {
	needle := strings.ToLower(typed)
	words := strings.Fields(needle)
	matches := make([]match, 0, len(r.items))
	for i, item := range r.lowered {
		m := match{index: i}
		if needle != "" {
			m.closeness, m.slack = judge(item, needle, words)
		}
		if m.closeness < everyWord && !strings.Contains(r.items[i].Text, typed) {
			m.slack++
		}
		if m.closeness != noMatch {
			matches = append(matches, m)
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.closeness, b.closeness), a.slack-b.slack, a.index-b.index)
	})
	indexes := make([]int, len(matches))
	for i, m := range matches {
		indexes[i] = m.index
	}
	return indexes
}

// judge takes texts in lower case. The slack of a whole match is the text's length, and that of a
// scattered one is how far it is spread.
func judge(item Item, needle string, words []string) (kind closeness, slack int) {
	text := item.Text
	name := text[strings.LastIndexByte(text, '/')+1:]
	if strings.Contains(text, needle) {
		return closenessOfPart(text, name, needle), len(text)
	}
	lacks := func(word string) bool { return !strings.Contains(text, word) }
	if len(words) > 1 && !slices.ContainsFunc(words, lacks) {
		return everyWord, len(text)
	}
	if spread, found := spreadOf(name, needle); found {
		return scatteredName, spread
	}
	if spread, found := spreadOf(text, needle); found {
		return scatteredText, spread
	}
	if strings.Contains(item.Detail, needle) {
		return withinDetail, 0
	}
	return noMatch, 0
}

func closenessOfPart(text, name, needle string) closeness {
	before, isAtEnd := strings.CutSuffix(text, needle)
	at := strings.Index(name, needle)
	switch {
	case text == needle:
		return wholeText
	case isAtEnd && strings.HasSuffix(before, "/"):
		return wholeName
	case at == 0 && strings.HasPrefix(name[len(needle):], "."):
		return wholeStem
	case at == 0:
		return startOfName
	case at > 0 && strings.ContainsRune(" _-.:", rune(name[at-1])):
		return startOfWord
	case at > 0:
		return withinName
	}
	return withinText
}

// spreadOf finds the needle's letters in order, and measures the shortest stretch that ends where they first do.
func spreadOf(text, needle string) (spread int, found bool) {
	end := 0
	for _, letter := range needle {
		at := strings.IndexRune(text[end:], letter)
		if at < 0 {
			return 0, false
		}
		_, size := utf8.DecodeRuneInString(text[end+at:])
		end += at + size
	}
	start := end
	for rest := needle; rest != "" && start > 0; {
		letter, size := utf8.DecodeLastRuneInString(rest)
		start = strings.LastIndexFunc(text[:start], func(r rune) bool { return r == letter })
		rest = rest[:len(rest)-size]
	}
	return end - start, true
}
