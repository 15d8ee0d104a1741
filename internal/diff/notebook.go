package diff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Cell is the change to one notebook cell. Its lines carry the numbers of the notebook's JSON file.
type Cell struct {
	Title    string
	Language string
	Lines    []Line
	Outputs  []string // one line for each output that changed
}

// NotebookChange is a notebook's change, cell by cell.
type NotebookChange struct {
	Cells  []Cell
	Folded string // the changes that are only counted
}

// Notebook compares two notebooks; "" is an absent one.
func Notebook(before, after string) (NotebookChange, error) {
	oldBook, oldErr := readNotebook(before)
	newBook, newErr := readNotebook(after)
	err := cmp.Or(newErr, oldErr)
	if errors.Is(err, errLongNotebook) {
		return NotebookChange{}, err
	}
	if err != nil {
		return NotebookChange{}, fmt.Errorf("malformed notebook: %w", err)
	}
	deadline := time.Now().Add(searchTime)
	var change NotebookChange
	counts, metadata := 0, 0
	for _, pair := range alignCells(oldBook.cells, newBook.cells) {
		var was, now cell
		title := fmt.Sprintf("cell %d", pair.New+1)
		switch {
		case pair.New < 0:
			was, title = oldBook.cells[pair.Old], fmt.Sprintf("cell %d removed", pair.Old+1)
		case pair.Old < 0:
			now, title = newBook.cells[pair.New], title+" added"
		default:
			was, now = oldBook.cells[pair.Old], newBook.cells[pair.New]
			counts += differs(was.count, now.count)
			metadata += differs(was.rest, now.rest)
		}
		c := compareCells(was, now, deadline)
		if was.kind == now.kind && was.text == now.text && len(c.Outputs) == 0 {
			continue
		}
		c.Title, c.Language = title+", "+kindChange(was.kind, now.kind), cmp.Or(newBook.language, oldBook.language, "python")
		if cmp.Or(now.kind, was.kind) != "code" {
			c.Language = "markdown"
		}
		change.Cells = append(change.Cells, c)
	}
	var folded []string
	if counts > 0 {
		folded = append(folded, fmt.Sprintf("execution counts (%d)", counts))
	}
	if metadata += differs(oldBook.rest, newBook.rest); metadata > 0 {
		folded = append(folded, fmt.Sprintf("metadata (%d)", metadata))
	}
	change.Folded = strings.Join(folded, ", ")
	return change, nil
}

func differs(a, b digest) int {
	if a == b {
		return 0
	}
	return 1
}

func kindChange(was, now string) string {
	if was != now && was != "" && now != "" {
		return "was " + was + ", now " + now
	}
	return cmp.Or(now, was)
}

// alignCells matches cells that are the same, then those between them by id or by similar source.
func alignCells(before, after []cell) []Pair {
	keys := func(cells []cell) []string {
		out := make([]string, len(cells))
		for i, c := range cells {
			out[i] = c.kind + "\x00" + c.text
		}
		return out
	}
	const lookAhead = 20
	var pairs []Pair
	i, j := 0, 0
	for _, e := range append(edits(keys(before), keys(after)), edit{len(before), len(before), len(after), len(after)}) {
		for ; i < e.oldStart; i, j = i+1, j+1 {
			pairs = append(pairs, Pair{i, j})
		}
		inPlace := e.oldEnd-e.oldStart == e.newEnd-e.newStart
		for ; i < e.oldEnd; i++ {
			skip := slices.IndexFunc(after[j:min(e.newEnd, j+lookAhead)], before[i].resembles)
			if skip < 0 && inPlace && j < e.newEnd && after[j].kind == before[i].kind {
				skip = 0
			}
			if skip < 0 {
				pairs = append(pairs, Pair{i, -1})
				continue
			}
			for ; skip > 0; skip, j = skip-1, j+1 {
				pairs = append(pairs, Pair{-1, j})
			}
			pairs, j = append(pairs, Pair{i, j}), j+1
		}
		for ; j < e.newEnd; j++ {
			pairs = append(pairs, Pair{-1, j})
		}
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

func compareCells(was, now cell, deadline time.Time) Cell {
	var c Cell
	if was.kind == now.kind && was.text == now.text && slices.EqualFunc(was.outputs, now.outputs, output.equal) {
		return c
	}
	c.Lines = interleave(was.source, now.source, editsBy(deadline, was.source, now.source), numbering{1, 1})
	for i := range c.Lines {
		line := &c.Lines[i]
		if line.Old > 0 {
			line.Old = was.at[line.Old-1]
		}
		if line.New > 0 {
			line.New = now.at[line.New-1]
		}
	}
	for i := range max(len(was.outputs), len(now.outputs)) {
		switch {
		case i >= len(now.outputs):
			c.Outputs = append(c.Outputs, was.outputs[i].describe("removed"))
		case i >= len(was.outputs):
			c.Outputs = append(c.Outputs, now.outputs[i].describe("added"))
		case !was.outputs[i].equal(now.outputs[i]):
			c.Outputs = append(c.Outputs, now.outputs[i].describe("changed"))
		}
	}
	return c
}

// Object addresses differ on every run.
var address = regexp.MustCompile(`0x[0-9a-f]{6,16}\b`)

func (o output) equal(other output) bool {
	same := func(a, b string) bool {
		const longestMasked, mostMasked = 1 << 16, 1000
		if a == b {
			return true
		}
		return max(len(a), len(b)) < longestMasked && slices.Equal(address.Split(a, mostMasked), address.Split(b, mostMasked))
	}
	return o.Kind == other.Kind && o.Exception == other.Exception && o.Message == other.Message &&
		same(o.Text, other.Text) && maps.EqualFunc(o.Data, other.Data, same)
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
