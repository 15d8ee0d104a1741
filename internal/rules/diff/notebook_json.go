package diff

import (
	"encoding/json"
	"iter"
	"strings"
)

// jsonValue is a part of a document that is known to be valid. It is walked in place: encoding/json
// would copy a notebook's outputs once for each level that they lie in, and tell nothing's position.
type jsonValue struct {
	raw    string
	offset int // in the document
}

// firstValue finds the value that comes next in a part of a document, past any space and separator.
func firstValue(text string, offset int) jsonValue {
	rest := strings.TrimLeft(text, " \t\r\n,:")
	return jsonValue{rest[:valueLength(rest)], offset + len(text) - len(rest)}
}

func valueLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += stringLength(text[i:]) - 1
		case '{', '[':
			depth++
			continue
		case '}', ']':
			if depth == 0 {
				return i
			}
			depth--
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		default:
			continue
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

func stringLength(text string) int {
	i := 1
	for text[i] != '"' {
		if text[i] == '\\' {
			i++
		}
		i++
	}
	return i + 1
}

func (v jsonValue) isString() bool { return v.raw[0] == '"' }
func (v jsonValue) isList() bool   { return v.raw[0] == '[' }
func (v jsonValue) isObject() bool { return v.raw[0] == '{' }
func (v jsonValue) isNull() bool   { return v.raw[0] == 'n' }

// items are those of a list, or the keys and values of an object in turn.
func (v jsonValue) items() iter.Seq[jsonValue] {
	return func(yield func(jsonValue) bool) {
		for done := 1; ; {
			item := firstValue(v.raw[done:], v.offset+done)
			if item.raw == "" || !yield(item) {
				return
			}
			done = item.offset + len(item.raw) - v.offset
		}
	}
}

// members are those of an object.
func (v jsonValue) members() iter.Seq2[jsonValue, jsonValue] {
	return func(yield func(key, value jsonValue) bool) {
		var key jsonValue
		for item := range v.items() {
			if key.raw == "" {
				key = item
				continue
			}
			if !yield(key, item) {
				return
			}
			key = jsonValue{}
		}
	}
}

// text reads a string, or a list of strings as one. Any other value stays as written.
func (v jsonValue) text() string {
	switch {
	case v.isNull():
		return ""
	case v.isString():
		return unquote(v.raw)
	case !v.isList():
		return v.raw
	}
	var joined strings.Builder
	joined.Grow(len(v.raw))
	joined.WriteByte('"')
	for item := range v.items() {
		if !item.isString() {
			return v.raw
		}
		joined.WriteString(item.raw[1 : len(item.raw)-1])
	}
	joined.WriteByte('"')
	return unquote(joined.String())
}

func unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(quoted), &text) // it is valid
	return text
}
