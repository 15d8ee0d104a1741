package outline

import (
	"regexp"
	"slices"
	"strings"
)

// annotations take brackets in a declaration, and are not its name.
var annotations = []string{
	"__attribute__", "__declspec", "__launch_bounds__", "alignas", "decltype", "noexcept", "throw", "requires",
	"sizeof", "static_assert",
}

var macroName = regexp.MustCompile(`^[A-Z][A-Z0-9_]{2,}$`)

// matchC does not look inside functions.
func matchC(p *parser, i int, in scope) (match, bool) {
	switch {
	case p.is(i, "template"): // passes over any "class T"
		return match{end: p.afterAngles(i+1) - 1}, true
	case p.is(i, "class", "struct", "union", "enum"):
		return p.matchCType(i)
	case p.is(i, statements...) || p.is(i, annotations...):
		return match{}, false
	}
	open := p.afterAngles(i + 1)
	name := p.at(i).text
	if name == "operator" {
		open = p.seek(i+2, "(", ";")
		if p.isPair(i+1, "()") {
			open = i + 3
		}
		name = p.join(i, open)
	}
	if !p.is(open, "(") {
		return match{}, false
	}
	m := p.named(Function, i)
	m.name = name
	m.signature = p.bracketed(open)
	p.qualify(&m)
	isMacro := macroName.MatchString(name) && m.owner == "" && !strings.HasSuffix(in.prefix, name+"::")
	isCall := isMacro && (m.start == i || p.startsLine(i))
	if body := p.cBody(p.after(open)); body != nowhere {
		if isCall { // as in TEST(Suite, Case) { … }
			m.name += m.signature
		}
		m.end = p.partner[body]
		return m, true
	}
	if isCall && in.kind == "" {
		return p.matchRegistration(m, open)
	}
	return match{end: p.partner[open]}, true
}

// qualify takes in the tilde of a destructor, and the class before a method.
func (p *parser) qualify(m *match) {
	i := m.at
	if p.is(i-1, "~") {
		m.name = "~" + m.name
		i--
	}
	for depth := 0; depth < deepestScope && p.isPair(i-2, "::"); depth++ {
		i = p.beforeAngles(i - 3)
		if !p.isWord(i) {
			return
		}
		m.owner = p.at(i).text + p.separator + m.owner
	}
}

func (p *parser) beforeAngles(last int) int {
	depth := 0
	for i := last; i > max(last-longestHeader, 0); i-- {
		if p.is(i, ">") {
			depth++
		} else if p.is(i, "<") {
			depth--
		}
		if depth == 0 && i < last {
			return i - 1
		}
		if depth == 0 {
			break
		}
	}
	return last
}

// cBody finds the brace after a function's parameters, past its qualifiers and initialisers.
func (p *parser) cBody(i int) int {
	for range longestHeader {
		isMacro := macroName.MatchString(p.at(i).text) && p.at(i).column > 0 // at the margin, it starts the next thing
		switch {
		case p.is(i, "{"):
			return i
		case p.isPair(i, "->"), p.is(i, "requires"):
			i = p.seek(i, "{", ";", "=")
		case p.is(i, ":") && !p.is(i+1, ":"):
			return p.afterInitialisers(i)
		case p.is(i, annotations...) && p.is(i+1, "("), isMacro && p.is(i+1, "(") && !p.startsLine(i):
			i = p.after(i + 1)
		case p.is(i, "const", "volatile", "noexcept", "override", "final", "try", "&"), isMacro:
			i++
		default:
			return nowhere
		}
	}
	return nowhere
}

// afterInitialisers tells a constructor's body from the braces of a member, which follow its name.
func (p *parser) afterInitialisers(i int) int {
	for range deepestScope * longestHeader {
		switch {
		case p.is(i, "{") && p.is(i-1, ")", "}", "."):
			return i
		case p.is(i, ";", "}") || i >= len(p.tokens):
			return nowhere
		}
		i = p.after(i)
	}
	return nowhere
}

// matchCType takes the last word before the bases or the body, since a macro may come before the name.
func (p *parser) matchCType(keyword int) (match, bool) {
	name := nowhere
	i := keyword + 1
	for i < keyword+longestHeader && (p.isWord(i) || p.isPair(i, "::") || p.isPair(i, "[[")) {
		isAnnotation := p.is(i, annotations...) || macroName.MatchString(p.at(i).text)
		switch {
		case p.is(i, ":"):
			i += 2
		case p.is(i, "["):
			i = p.after(i)
		case isAnnotation && p.is(i+1, "("):
			i = p.after(i + 1)
		case p.is(i, "final", "class", "struct"):
			i++
		default:
			name = i
			i = p.afterAngles(i + 1)
		}
	}
	if p.is(i, ":") {
		i = p.seek(i, "{", ";")
	}
	if name == nowhere && p.is(i, "{") && p.is(keyword-1, "typedef") {
		name = p.after(i)
	}
	if !p.isWord(name) {
		return match{}, false
	}
	m := p.named(Type, name)
	m.start = p.statementStart(keyword)
	m.at = min(name, i)
	if p.is(keyword, "class") {
		m.kind = Class
	}
	return p.withBody(m, i)
}

// matchRegistration recognises a macro's call of several lines outside any function, such as
// REGISTER_OP(Relu).Input(…). It is named for its first argument.
func (p *parser) matchRegistration(m match, open int) (match, bool) {
	m.end = p.partner[open]
	if p.is(m.end+1, ".", ";") {
		m.end = max(m.end, p.seek(m.end+1, ";"))
	}
	if p.at(m.end).line == p.at(m.at).line {
		return match{end: m.end}, true
	}
	m.kind = Macro
	m.start = m.at
	firstEnd := p.seek(open+1, ",", ")")
	m.name += "(" + p.join(open+1, firstEnd) + ")"
	m.signature = p.join(open, p.seek(firstEnd+1, ",", ")"))
	return m, true
}

var define = regexp.MustCompile(`^\s*#\s*define\s+(\w+)(\(|.*\\\s*$)`)

// findDefines adds the macros that take parameters or span lines. The lexer passes over them.
func (p *parser) findDefines() {
	for i := 0; i < len(p.lines); i++ {
		if !strings.Contains(p.lines[i], "define") {
			continue
		}
		name := define.FindStringSubmatch(p.lines[i])
		if name == nil {
			continue
		}
		first := i + 1
		for i+1 < len(p.lines) && strings.HasSuffix(strings.TrimSpace(p.lines[i]), `\`) {
			i++
		}
		p.found = append(p.found, Definition{Kind: Macro, Name: name[1], Line: first, First: first, Last: i + 1})
	}
	slices.SortStableFunc(p.found, func(a, b Definition) int { return a.First - b.First })
}
