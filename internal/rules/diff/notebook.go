package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Cell is the change to one notebook cell. Its lines carry the numbers of the notebook's JSON file.
type Cell struct {
	Title    string
	Language string
	Lines    []Line
	Outputs  []Output // those that changed
}

// NotebookChange is a notebook's change, cell by cell.
type NotebookChange struct {
	Cells  []Cell
	Folded string // the changes that are only counted
}

// Notebook compares two notebooks; "" is an absent one.
func Notebook(before, after string) (NotebookChange, error) {
	if _, isPointer := PointerSize(after); isPointer {
		return NotebookChange{}, errors.New("the notebook has moved into Git LFS")
	}
	if _, isPointer := PointerSize(before); isPointer {
		before = "" // every cell is new to the repository
	}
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
	counts := 0
	metadata := differs(oldBook.rest, newBook.rest)
	for _, pair := range alignCells(oldBook.cells, newBook.cells) {
		var was, now cell
		title := fmt.Sprintf("cell %d", pair.New+1)
		switch {
		case pair.New < 0:
			was = oldBook.cells[pair.Old]
			title = fmt.Sprintf("cell %d removed", pair.Old+1)
		case pair.Old < 0:
			now = newBook.cells[pair.New]
			title += " added"
		default:
			was = oldBook.cells[pair.Old]
			now = newBook.cells[pair.New]
			counts += differs(was.count, now.count)
			metadata += differs(was.rest, now.rest)
		}
		c := compareCells(was, now, deadline)
		if was.kind == now.kind && was.text == now.text && len(c.Outputs) == 0 {
			continue
		}
		c.Title = title + ", " + kindChange(was.kind, now.kind)
		c.Language = cmp.Or(newBook.language, oldBook.language, "python")
		if cmp.Or(now.kind, was.kind) != "code" {
			c.Language = "markdown"
		}
		change.Cells = append(change.Cells, c)
	}
	var folded []string
	if counts > 0 {
		folded = append(folded, fmt.Sprintf("execution counts (%d)", counts))
	}
	if metadata > 0 {
		folded = append(folded, fmt.Sprintf("metadata (%d)", metadata))
	}
	change.Folded = strings.Join(folded, ", ")
	return change, nil
}

// differs is 1 or 0, to be added to a count.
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
	c.Outputs = compareOutputs(was.outputs, now.outputs, deadline)
	return c
}
