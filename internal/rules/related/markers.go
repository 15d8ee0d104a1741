package related

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"revq/internal/rules/pr"
)

// Marker is the list of a stack's layers that a tool writes into a description or a comment.
type Marker struct {
	Maker   Maker
	Numbers []int // bottom first
}

// signatures are tried in order, since Sapling's list has ghstack's arrow too.
var signatures = []struct {
	maker Maker
	text  string
}{
	{Sapling, "BEGIN SAPLING FOOTER"},
	{Sapling, "Stack created with [Sapling]"},
	{Graphite, "This stack of pull requests is managed by"},
	{Spr, "Part of a stack created by [spr]"},
	{Spr, "**Stack**:"},
	{Ghstack, "Stack from [ghstack]"},
	{Ghstack, "* __->__ #"},
}

// layerLine has the number first or, where spr writes titles, last.
var layerLine = regexp.MustCompile(`^\s*[*-] (?:(?:__->__ |\*\*)*#(\d{1,9})\b|.* #(\d{1,9})(?: ⬅\S*)?\s*$)`)

// ParseMarker reads the list that holds a pull request's own number. Every tool writes the top layer first.
func ParseMarker(text string, own int) (Marker, bool) {
	maker, isSigned := makerOf(text)
	if !isSigned {
		return Marker{}, false
	}
	// A footer comes after the author's own lists, and ghstack's header before them.
	lists := layerLists(text)
	if maker != Ghstack {
		slices.Reverse(lists)
	}
	for _, numbers := range lists {
		if len(numbers) > 1 && slices.Contains(numbers, own) {
			slices.Reverse(numbers)
			return Marker{Maker: maker, Numbers: numbers}, true
		}
	}
	return Marker{}, false
}

func makerOf(text string) (Maker, bool) {
	for _, signature := range signatures {
		if strings.Contains(text, signature.text) {
			return signature.maker, true
		}
	}
	return "", false
}

// layerLists finds each run of lines that name a pull request. A run past MostLayers is cut there.
func layerLists(text string) [][]int {
	lists := [][]int{nil}
	for line := range strings.Lines(text) {
		last := len(lists) - 1
		match := layerLine.FindStringSubmatch(line)
		if match == nil {
			if len(lists[last]) > 0 {
				lists = append(lists, nil)
			}
			continue
		}
		number, _ := strconv.Atoi(match[1] + match[2])
		if number > 0 && len(lists[last]) < MostLayers && !slices.Contains(lists[last], number) {
			lists[last] = append(lists[last], number)
		}
	}
	return lists
}

// MarkerOf looks in the description, and then in the author's comments, newest first.
func MarkerOf(d *pr.Detail) (Marker, bool) {
	if marker, ok := ParseMarker(d.Body, d.Ref.Number); ok {
		return marker, true
	}
	for _, event := range slices.Backward(d.Events) {
		if event.Kind != pr.IssueCommented || event.Actor != d.Author {
			continue
		}
		if marker, ok := ParseMarker(event.Text, d.Ref.Number); ok {
			return marker, true
		}
	}
	return Marker{}, false
}
