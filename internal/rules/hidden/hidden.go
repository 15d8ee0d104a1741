// Package hidden finds characters that make a line read differently from how it runs.
//
// Flagging every bidi or invisible character would bury real findings under Persian, Hindi and
// emoji text, so each one is judged by its neighbours and by whether it sits in live code. A line
// is judged alone, in time linear in its length. docs/hidden-unicode.md lists the rules.
package hidden

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/runenames"
)

// Level says how much a character deserves a reviewer's attention.
type Level uint8

// The levels, in rising order.
const (
	None Level = iota
	Note
	Warning
	Danger
)

var levelNames = [...]string{None: "none", Note: "note", Warning: "warning", Danger: "danger"}

func (l Level) String() string { return levelNames[l] }

// Class is the way in which a character misleads.
type Class uint8

// The classes.
const (
	Bidi Class = iota
	Invisible
	Control
	InvalidByte
	Space
	LookAlike
)

var classNames = [...]string{
	Bidi:        "bidi",
	Invisible:   "invisible",
	Control:     "control",
	InvalidByte: "byte",
	Space:       "space",
	LookAlike:   "look-alike",
}

func (c Class) String() string { return classNames[c] }

// Content tells source code from prose and data, where most oddities are harmless.
type Content uint8

// The kinds of content.
const (
	Code Content = iota
	Text
)

var textExtensions = strings.Fields(`
	.md .mdx .rst .txt .tex .po .srt .vtt
	.csv .tsv .jsonl .conllu .vocab .log .pb .onnx`)

// ContentOf classifies a file by its name.
func ContentOf(file string) Content {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	switch {
	case name == "cmakelists.txt", strings.HasPrefix(name, "requirements"):
		return Code
	case slices.Contains(textExtensions, extension),
		extension == ".json" && (strings.Contains(name, "vocab") || strings.Contains(name, "tokenizer")):
		return Text
	}
	return Code
}

// Mark is one flagged character of a line.
type Mark struct {
	Offset, Size int  // in bytes
	Column       int  // in code points, from 1
	Rune         rune // for an InvalidByte, its value
	Class        Class
	Level        Level
}

// Codepoint spells the character, as U+202E or 0xE4.
func (m Mark) Codepoint() string {
	if m.Class == InvalidByte {
		return fmt.Sprintf("0x%02X", m.Rune)
	}
	return fmt.Sprintf("U+%04X", m.Rune)
}

// Explain names the character and says what it can do.
func (m Mark) Explain() string {
	name := strings.Trim(runenames.Name(m.Rune), "<>")
	switch m.Class {
	case Bidi:
		return name + ": can reorder this line"
	case Invisible:
		return name + ": cannot be seen, but changes the text"
	case Control:
		return "CONTROL CHARACTER: tools disagree on what it does"
	case InvalidByte:
		return "INVALID BYTE: this is not UTF-8"
	case Space:
		return name + ": looks like a space, but is not one"
	default:
		return name + ": looks like a Latin letter"
	}
}

var plainByte = func() (table [256]bool) {
	for b := ' '; b <= '~'; b++ {
		table[b] = true
	}
	table['\t'] = true
	return table
}()

// Plain reports whether s is all printable ASCII and tabs, which no rule flags.
func Plain(s string) bool {
	for i := range len(s) {
		if !plainByte[s[i]] {
			return false
		}
	}
	return true
}
