package diff

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Each of these costs more than the few bytes that it can be written in, so their numbers are limited.
const (
	mostCells = 10_000
	mostParts = 200_000 // lines of source, outputs and fields
)

var errLongNotebook = errors.New("the notebook has over 10,000 cells, or 200,000 lines of source, outputs and fields")

type notebook struct {
	cells    []cell
	language string
	rest     digest // everything but the cells
}

type cell struct {
	id, kind string
	text     string
	source   []string // its lines, each with its LF
	sorted   []string // the same, to compare by
	at       []int    // for each, its line in the file
	outputs  []output
	count    digest
	rest     digest
}

type output struct {
	Kind, Exception string
	Text, Message   passage
	Data            map[string]passage
	line            int // on which it starts
}

// digest stands for values of which it only matters whether they changed.
type digest [sha256.Size]byte

// notebookReader keeps count of lines, because a comment needs each source line's place in the file.
type notebookReader struct {
	data         string
	offset, line int
	parts        int
	compacted    bytes.Buffer
}

func readNotebook(text string) (notebook, error) {
	var registry notebook
	if text == "" {
		return registry, nil
	}
	r := &notebookReader{data: strings.TrimPrefix(text, "\uFEFF"), line: 1}
	if !json.Valid([]byte(r.data)) {
		return registry, json.Unmarshal([]byte(r.data), new(struct{})) // says where
	}
	hasCells := false
	err := r.object(firstValue(r.data, 0), func(key string, value jsonValue) (err error) {
		switch key {
		case "cells": // a repeated key replaces the earlier one, as in Jupyter
			hasCells = true
			registry.cells, err = r.cells(value)
			return err
		case "metadata":
			registry.language = languageOf(value.raw)
		}
		r.addTo(&registry.rest, key, value)
		return nil
	})
	if err == nil && !hasCells {
		err = errors.New("it is not in notebook format 4")
	}
	return registry, err
}

func languageOf(metadata string) string {
	var fields struct {
		Info   struct{ Name string }     `json:"language_info"`
		Kernel struct{ Language string } `json:"kernelspec"`
	}
	_ = json.Unmarshal([]byte(metadata), &fields) // odd metadata only costs the colours
	return cmp.Or(fields.Info.Name, fields.Kernel.Language)
}

func (r *notebookReader) cells(list jsonValue) (cells []cell, err error) {
	err = r.list(list, func(value jsonValue) error {
		if len(cells) == mostCells {
			return errLongNotebook
		}
		c, err := r.cell(value)
		cells = append(cells, c)
		return err
	})
	return cells, err
}

func (r *notebookReader) cell(object jsonValue) (c cell, err error) {
	err = r.object(object, func(key string, value jsonValue) (err error) {
		switch key {
		case "id":
			c.id, err = r.string(value)
		case "cell_type":
			c.kind, err = r.string(value)
		case "source":
			err = r.source(&c, value)
		case "outputs":
			c.outputs, err = r.outputs(value)
		case "execution_count":
			r.addTo(&c.count, key, value)
		default:
			r.addTo(&c.rest, key, value)
		}
		return err
	})
	return c, err
}

// source reads a string or a list of strings, neither of which need break at line ends.
func (r *notebookReader) source(c *cell, value jsonValue) error {
	c.at = nil
	var text strings.Builder
	text.Grow(len(value.raw))
	atLineStart := true
	add := func(value jsonValue) error {
		piece, err := r.string(value)
		for line := range strings.Lines(piece) {
			if !atLineStart {
				atLineStart = strings.HasSuffix(line, "\n")
				continue
			}
			c.at = append(c.at, r.lineOf(value))
			atLineStart = strings.HasSuffix(line, "\n")
			if len(line) < len(piece) && !r.countPart() { // a piece that is one line has been counted
				return errLongNotebook
			}
		}
		text.WriteString(piece)
		return err
	}
	var err error
	if value.isList() {
		err = r.list(value, add)
	} else {
		err = add(value)
	}
	if err != nil {
		return err
	}
	if !atLineStart {
		text.WriteByte('\n')
	}
	c.text = text.String()
	c.source = splitLines(c.text)
	c.sorted = slices.Clone(c.source)
	slices.Sort(c.sorted)
	return nil
}

func (r *notebookReader) outputs(list jsonValue) (outputs []output, err error) {
	if list.isNull() {
		return nil, nil
	}
	err = r.list(list, func(value jsonValue) error {
		o, err := r.output(value)
		outputs = append(outputs, o)
		return err
	})
	return outputs, err
}

func (r *notebookReader) output(object jsonValue) (o output, err error) {
	o.line = r.lineOf(object)
	err = r.object(object, func(key string, value jsonValue) error {
		switch key {
		case "output_type":
			o.Kind = value.text()
		case "text":
			o.Text = r.passage(value)
		case "ename":
			o.Exception = value.text()
		case "evalue":
			o.Message = r.passage(value)
		case "data":
			o.Data = map[string]passage{}
			return r.object(value, func(mime string, value jsonValue) error {
				o.Data[mime] = r.passage(value)
				return nil
			})
		}
		return nil
	})
	return o, err
}

func (r *notebookReader) passage(value jsonValue) passage {
	return passage{text: value.text(), value: value, line: r.lineOf(value)}
}

// addTo mixes a field into a digest, whatever its layout.
func (r *notebookReader) addTo(sum *digest, key string, value jsonValue) {
	r.compacted.Reset()
	r.compacted.Write(sum[:])
	r.compacted.WriteString(key)
	_ = json.Compact(&r.compacted, []byte(value.raw)) // it is valid
	*sum = sha256.Sum256(r.compacted.Bytes())
}

// lineOf must be asked about values in the order of the file.
func (r *notebookReader) lineOf(value jsonValue) int {
	r.line += strings.Count(r.data[r.offset:value.offset], "\n")
	r.offset = value.offset
	return r.line
}

func (r *notebookReader) countPart() (allowed bool) {
	r.parts++
	return r.parts <= mostParts
}

func (r *notebookReader) string(value jsonValue) (string, error) {
	if !value.isString() && !value.isNull() {
		return "", fmt.Errorf("expected a string on line %d", r.lineOf(value))
	}
	return value.text(), nil
}

func (r *notebookReader) object(object jsonValue, member func(key string, value jsonValue) error) error {
	if !object.isObject() {
		return fmt.Errorf("expected { on line %d", r.lineOf(object))
	}
	for key, value := range object.members() {
		if !r.countPart() {
			return errLongNotebook
		}
		if err := member(key.text(), value); err != nil {
			return err
		}
	}
	return nil
}

func (r *notebookReader) list(list jsonValue, item func(jsonValue) error) error {
	if !list.isList() {
		return fmt.Errorf("expected [ on line %d", r.lineOf(list))
	}
	for value := range list.items() {
		if !r.countPart() {
			return errLongNotebook
		}
		if err := item(value); err != nil {
			return err
		}
	}
	return nil
}
