package config

import (
	"strings"
)

// quote is what a shell is inside of.
type quote int

const (
	unquoted quote = iota
	singleQuoted
	doubleQuoted
	dollarQuoted // $'...', in which a backslash escapes
	commented
)

var closers = map[quote]byte{singleQuoted: '\'', doubleQuoted: '"', dollarQuoted: '\'', commented: '\n'}

// shellQuoting follows which quotes are open. A $( or a ( starts afresh until its ).
type shellQuoting struct {
	inside quote
	outer  []quote
}

func (q *shellQuoting) read(text string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case q.inside != unquoted && c == closers[q.inside]:
			q.inside = unquoted
		case q.inside == singleQuoted, q.inside == commented:
		case c == '\\':
			i++
		case q.inside == dollarQuoted:
		case strings.HasPrefix(text[i:], "$("):
			q.enter()
			i++
		case q.inside == doubleQuoted:
		case strings.HasPrefix(text[i:], "$'"):
			q.inside = dollarQuoted
			i++
		case c == '(':
			q.enter()
		case c == ')' && len(q.outer) > 0:
			q.leave()
		case c == '#' && i > 0 && strings.ContainsRune(" \t\n;", rune(text[i-1])):
			q.inside = commented
		case c == '"':
			q.inside = doubleQuoted
		case c == '\'':
			q.inside = singleQuoted
		}
	}
}

func (q *shellQuoting) enter() {
	q.outer = append(q.outer, q.inside)
	q.inside = unquoted
}

func (q *shellQuoting) leave() {
	last := len(q.outer) - 1
	q.inside = q.outer[last]
	q.outer = q.outer[:last]
}

func (q *shellQuoting) expand(name string) string {
	switch q.inside {
	case doubleQuoted:
		return "${" + name + "}"
	case singleQuoted:
		return `'"${` + name + `}"'`
	case dollarQuoted:
		return `'"${` + name + `}"$'`
	}
	return `"${` + name + `}"`
}
