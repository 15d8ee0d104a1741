package diff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

type notebook struct {
	cells    []cell
	language string
	rest     string // everything but the cells
}

type cell struct {
	id, kind string
	source   []string // lines, each with its LF
	at       []int    // for each, its line in the file
	outputs  []output
	count    string
	rest     string
}

func (c cell) text() string { return strings.Join(c.source, "") }

// notebookReader walks the JSON token by token, because a comment needs each source line's place in the file.
type notebookReader struct {
	*json.Decoder
	text         string
	offset, line int
}

func readNotebook(text string) (notebook, error) {
	var book notebook
	if text == "" {
		return book, nil
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	r := &notebookReader{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	hasCells := false
	err := r.object(func(key string) error {
		if key == "cells" {
			hasCells, book.cells = true, nil // a repeated key replaces the earlier one, as in Jupyter
			return r.sequence('[', func() error {
				c, err := r.cell()
				book.cells = append(book.cells, c)
				return err
			})
		}
		value, err := r.compact()
		book.rest += key + value
		if key == "metadata" {
			book.language = languageOf(value)
		}
		return err
	})
	if err == nil && (!hasCells || strings.TrimSpace(text[r.InputOffset():]) != "") {
		err = errors.New("it is not in notebook format 4")
	}
	return book, err
}

func languageOf(metadata string) string {
	var fields struct {
		Info   struct{ Name string }     `json:"language_info"`
		Kernel struct{ Language string } `json:"kernelspec"`
	}
	_ = json.Unmarshal([]byte(metadata), &fields) // odd metadata only costs the colours
	return cmp.Or(fields.Info.Name, fields.Kernel.Language)
}

func (r *notebookReader) cell() (cell, error) {
	var c cell
	err := r.object(func(key string) (err error) {
		switch key {
		case "id":
			return r.Decode(&c.id)
		case "cell_type":
			return r.Decode(&c.kind)
		case "source":
			return r.source(&c)
		case "outputs":
			return r.Decode(&c.outputs)
		case "execution_count":
			c.count, err = r.compact()
			return err
		}
		value, err := r.compact()
		c.rest += key + value
		return err
	})
	return c, err
}

// source reads a string or a list of strings, neither of which need break at line ends.
func (r *notebookReader) source(c *cell) error {
	c.source, c.at = nil, nil
	var open strings.Builder
	end := func() {
		c.source = append(c.source, open.String())
		open.Reset()
	}
	add := func() error {
		var piece string
		err := r.Decode(&piece)
		for line := range strings.Lines(piece) {
			if open.Len() == 0 {
				c.at = append(c.at, r.lineNumber())
			}
			if open.WriteString(line); strings.HasSuffix(line, "\n") {
				end()
			}
		}
		return err
	}
	var err error
	if strings.HasPrefix(strings.TrimLeft(r.text[r.InputOffset():], ": \t\r\n"), "[") {
		err = r.sequence('[', add)
	} else {
		err = add()
	}
	if open.Len() > 0 {
		open.WriteByte('\n')
		end()
	}
	return err
}

func (r *notebookReader) lineNumber() int {
	offset := int(r.InputOffset())
	r.line += strings.Count(r.text[r.offset:offset], "\n")
	r.offset = offset
	return r.line
}

func (r *notebookReader) compact() (string, error) {
	var raw json.RawMessage
	if err := r.Decode(&raw); err != nil {
		return "", err
	}
	var out bytes.Buffer
	err := json.Compact(&out, raw)
	return out.String(), err
}

func (r *notebookReader) object(member func(key string) error) error {
	return r.sequence('{', func() error {
		token, err := r.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return member(key)
	})
}

func (r *notebookReader) sequence(opener json.Delim, item func() error) error {
	token, err := r.Token()
	if err != nil {
		return err
	}
	if token != opener {
		return fmt.Errorf("expected %s on line %d", opener, r.lineNumber())
	}
	for r.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err = r.Token()
	return err
}

type output struct {
	Kind      string               `json:"output_type"`
	Text      multiline            `json:"text"`
	Data      map[string]multiline `json:"data"`
	Exception string               `json:"ename"`
	Message   string               `json:"evalue"`
}

// multiline is a string or a list of strings. Any other JSON stays as written.
type multiline string

func (m *multiline) UnmarshalJSON(raw []byte) error {
	var whole string
	var parts []string
	switch {
	case json.Unmarshal(raw, &whole) == nil:
		*m = multiline(whole)
	case json.Unmarshal(raw, &parts) == nil:
		*m = multiline(strings.Join(parts, ""))
	default:
		*m = multiline(raw)
	}
	return nil
}
