package diff

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Output is the change to one output of a cell.
type Output struct {
	Title string   // such as "image changed"
	Hunks [][]Line // of its text, numbered as the cell's own lines are
	IsCut bool     // more may have changed than these show
}

// compareOutputs pairs outputs by their order, past those that are the same at either end.
func compareOutputs(before, after []output, deadline time.Time) (changes []Output) {
	for len(before) > 0 && len(after) > 0 && before[len(before)-1].equal(after[len(after)-1]) {
		before = before[:len(before)-1]
		after = after[:len(after)-1]
	}
	for i := range max(len(before), len(after)) {
		switch {
		case i >= len(after):
			changes = append(changes, compareOutput(before[i], output{}, before[i].name()+" removed", deadline))
		case i >= len(before):
			changes = append(changes, compareOutput(output{}, after[i], after[i].name()+" added", deadline))
		case before[i].name() != after[i].name():
			title := "was " + before[i].name() + ", now " + after[i].name()
			changes = append(changes, compareOutput(before[i], after[i], title, deadline))
		case !before[i].equal(after[i]):
			changes = append(changes, compareOutput(before[i], after[i], after[i].name()+" changed", deadline))
		}
	}
	return changes
}

// compareOutput shows the plain text of an output if that has changed, and else the first other form that has.
func compareOutput(was, now output, title string, deadline time.Time) Output {
	change := Output{Title: title}
	before, after := was.plain(), now.plain()
	if equalButForAddresses(before.text, after.text) {
		mimes := slices.Concat(was.mimes(), now.mimes())
		at := slices.IndexFunc(mimes, func(mime string) bool {
			return strings.HasPrefix(mime, "text/") && !was.Data[mime].equal(now.Data[mime])
		})
		if at < 0 || was.isImage() || now.isImage() {
			return change
		}
		before = was.Data[mimes[at]]
		after = now.Data[mimes[at]]
	}
	change.Hunks, change.IsCut = compareLines(before, after, deadline)
	return change
}

// Object addresses differ on every run.
var address = regexp.MustCompile(`0x[0-9a-f]{6,16}\b`)

const longestMasked = 1 << 16

func (o output) equal(other output) bool {
	return o.Kind == other.Kind && o.Exception == other.Exception && o.Message.text == other.Message.text &&
		o.Text.equal(other.Text) && maps.EqualFunc(o.Data, other.Data, passage.equal)
}

func (p passage) equal(other passage) bool { return equalButForAddresses(p.text, other.text) }

func equalButForAddresses(a, b string) bool {
	const mostMasked = 1000
	if a == b {
		return true
	}
	if max(len(a), len(b)) >= longestMasked {
		return false
	}
	return slices.Equal(address.Split(a, mostMasked), address.Split(b, mostMasked))
}

func (o output) mimes() []string { return slices.Sorted(maps.Keys(o.Data)) }

func (o output) isImage() bool {
	return slices.ContainsFunc(o.mimes(), func(mime string) bool { return strings.HasPrefix(mime, "image/") })
}

// name says what an output holds.
func (o output) name() string {
	richer := slices.DeleteFunc(o.mimes(), func(mime string) bool { return mime == "text/plain" })
	switch {
	case o.Kind == "error":
		return "error"
	case o.isImage():
		return "image"
	case len(richer) > 0:
		return richer[len(richer)-1]
	}
	return "text"
}

// plain is an output as text. That of an image is only the name of its class, and is left out.
func (o output) plain() passage {
	switch {
	case o.Kind == "error":
		return passage{text: o.Exception + ": " + o.Message.text, line: cmp.Or(o.Message.line, o.line)}
	case o.isImage():
		return passage{}
	case o.Text.text != "":
		return o.Text
	}
	return o.Data["text/plain"]
}
