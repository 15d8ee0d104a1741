package diff

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// describeOutputs gives one line for each output that changed.
func describeOutputs(before, after []output) (lines []string) {
	for i := range max(len(before), len(after)) {
		switch {
		case i >= len(after):
			lines = append(lines, before[i].describe("removed"))
		case i >= len(before):
			lines = append(lines, after[i].describe("added"))
		case !before[i].equal(after[i]):
			lines = append(lines, after[i].describe("changed"))
		}
	}
	return lines
}

// Object addresses differ on every run.
var address = regexp.MustCompile(`0x[0-9a-f]{6,16}\b`)

func (o output) equal(other output) bool {
	return o.Kind == other.Kind && o.Exception == other.Exception && o.Message == other.Message &&
		equalButForAddresses(o.Text, other.Text) && maps.EqualFunc(o.Data, other.Data, equalButForAddresses)
}

func equalButForAddresses(a, b string) bool {
	const (
		longestMasked = 1 << 16
		mostMasked    = 1000
	)
	if a == b {
		return true
	}
	if max(len(a), len(b)) >= longestMasked {
		return false
	}
	return slices.Equal(address.Split(a, mostMasked), address.Split(b, mostMasked))
}

func (o output) describe(verb string) string {
	if o.Kind == "error" {
		return "error " + verb + ": " + firstLines(o.Exception+": "+o.Message)
	}
	kind := "text"
	for _, mime := range slices.Sorted(maps.Keys(o.Data)) {
		switch {
		case strings.HasPrefix(mime, "image/"):
			return "image " + verb
		case mime != "text/plain":
			kind = mime
		}
	}
	return strings.TrimSuffix(kind+" "+verb+": "+firstLines(cmp.Or(o.Text, o.Data["text/plain"])), ": ")
}

func firstLines(text string) string {
	const most, longest = 3, 200
	text = strings.TrimSpace(text)
	lines := strings.SplitN(strings.ToValidUTF8(text[:min(len(text), longest)], ""), "\n", most+1)
	if len(lines) > most || len(text) > longest {
		lines = append(lines[:min(len(lines), most)], "...")
	}
	return strings.Join(lines, " | ")
}
