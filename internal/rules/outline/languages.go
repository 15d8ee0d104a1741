package outline

// findPython ends a definition before the next statement that is indented no further.
func findPython(p *parser) {
	type open struct{ index, column int }
	var stack []open
	decorator := nowhere
	for i := 0; i < len(p.tokens); i = p.pythonStatementEnd(i) + 1 {
		column := p.at(i).column
		for len(stack) > 0 && stack[len(stack)-1].column >= column {
			stack = stack[:len(stack)-1]
		}
		if p.is(i, "@") && decorator == nowhere {
			decorator = i
		}
		m, isDefinition := p.matchPython(i)
		if isDefinition && len(stack) < deepestScope {
			if decorator != nowhere {
				m.start = decorator
			}
			prefix := ""
			if len(stack) > 0 {
				prefix = p.found[stack[len(stack)-1].index].FullName() + p.separator
			}
			stack = append(stack, open{len(p.found), column})
			p.add(m, prefix)
		}
		if !p.is(i, "@") {
			decorator = nowhere
		}
		last := p.at(p.pythonStatementEnd(i)).lastLine
		for _, around := range stack {
			p.found[around.index].Last = max(p.found[around.index].Last, last)
		}
	}
}

func (p *parser) pythonStatementEnd(from int) int {
	end := p.lineEnd(from)
	for p.is(end, `\`) && end+1 < len(p.tokens) {
		end = p.lineEnd(end + 1)
	}
	return end
}

func (p *parser) matchPython(start int) (match, bool) {
	i := start
	if p.is(i, "async") {
		i++
	}
	m := match{kind: Class, name: p.at(i + 1).text, start: start, at: i + 1, end: i + 1}
	if p.is(i, "def") {
		m.kind = Function
		m.signature = p.bracketed(i + 2)
	}
	return m, p.is(i, "def", "class") && p.isWord(i+1)
}

// findGo looks at each line outside brackets.
func findGo(p *parser) {
	for i := 0; i < len(p.tokens); i = p.lineEnd(i) + 1 {
		switch {
		case p.is(i, "func"):
			p.addGoFunction(i)
		case p.is(i, "type") && p.is(i+1, "("):
			for inner := i + 2; inner < p.partner[i+1]; inner = p.lineEnd(inner) + 1 {
				p.addGoType(inner, inner)
			}
		case p.is(i, "type"):
			p.addGoType(i, i+1)
		}
	}
}

func (p *parser) addGoType(start, name int) {
	if p.isWord(name) {
		p.add(match{kind: Type, name: p.at(name).text, start: start, at: name, end: p.lineEnd(name)}, "")
	}
}

func (p *parser) addGoFunction(start int) {
	m := match{kind: Function, start: start, at: start + 1, end: p.lineEnd(start)}
	if receiver := start + 1; p.is(receiver, "(") {
		for i := receiver + 1; i < p.partner[receiver]; i = p.after(i) {
			if p.isWord(i) {
				m.owner = p.at(i).text + p.separator
			}
		}
		m.at = p.after(receiver)
	}
	if p.isWord(m.at) {
		m.name = p.at(m.at).text
		p.add(m, "")
	}
}

func matchRust(p *parser, i int, _ scope) (match, bool) {
	var m match
	switch {
	case p.is(i, "impl") && (p.statementStart(i) == i || p.is(i-1, "unsafe")):
		return p.matchRustImpl(i)
	case p.is(i, "macro_rules") && p.is(i+1, "!") && p.isWord(i+2):
		m = p.named(Macro, i+2)
		m.end = p.after(i+3) - 1
		return m, true
	case !p.isWord(i + 1):
		return match{}, false
	case p.is(i, "fn"):
		m = p.named(Function, i+1)
	case p.is(i, "struct", "enum", "trait", "union"):
		m = p.named(Type, i+1)
	case p.is(i, "mod"):
		m = p.named("", i+1)
	default:
		return match{}, false
	}
	m.end = p.seek(i, "{", ";")
	if p.is(m.end, ";") {
		return m, true
	}
	return p.withBody(m, m.end)
}

// matchRustImpl names the block for its type: the last word outside angle brackets, before any where clause.
func (p *parser) matchRustImpl(start int) (match, bool) {
	var m match
	end := p.seek(start, "{", "where", ";")
	for i := p.afterAngles(start + 1); i < end; i = p.afterAngles(p.after(i)) {
		if p.isWord(i) {
			m.name = p.at(i).text
		}
	}
	return p.withBody(m, p.seek(start, "{", ";"))
}

// statements are the words that come before brackets and a brace, and are no function's name.
var statements = []string{"if", "for", "while", "switch", "catch", "try", "synchronized", "return", "with", "else"}

func matchJava(p *parser, i int, in scope) (match, bool) {
	isRecord := p.is(i, "record") && p.is(i+2, "(", "<")
	switch {
	case p.is(i-1, ".", "new"):
		return match{}, false
	case p.is(i, "class") && p.isWord(i+1):
		return p.withBody(p.named(Class, i+1), p.seek(i, "{", ";"))
	case (p.is(i, "interface", "enum") || isRecord) && p.isWord(i+1):
		return p.withBody(p.named(Type, i+1), p.seek(i, "{", ";"))
	case !p.is(i+1, "(") || p.is(i, statements...) || p.is(i-1, "@"):
		return match{}, false
	}
	m := p.named(Function, i)
	m.signature = p.bracketed(i + 1)
	m.end = p.after(i + 1)
	if p.is(m.end, "throws") {
		m.end = p.seek(m.end, "{", ";")
	}
	hasResult := p.isWord(i-1) || (p.is(i-1, ">", "]") && !p.is(i-2, "-"))
	if p.is(m.end, ";") { // in an interface, or abstract
		return m, hasResult && in.kind != Function && !p.is(i-1, "return", "throw")
	}
	return p.withBody(m, m.end)
}

func matchScript(p *parser, i int, in scope) (match, bool) {
	name := i + 1
	if p.is(i, "function") && p.is(name, "*") {
		name++
	}
	hasName := p.isWord(name) && !p.is(name, "extends") && !p.startsLine(name)
	switch {
	case p.is(i-1, ".") && !p.is(i+1, "="):
		return match{}, false
	case p.is(i, "class") && hasName:
		return p.withBody(p.namedInScript(Class, name), p.seek(p.afterAngles(name+1), "{", ";"))
	case p.is(i, "interface", "enum") && hasName:
		return p.withBody(p.namedInScript(Type, name), p.seek(p.afterAngles(name+1), "{", ";"))
	case p.is(i, "type") && hasName && p.is(p.afterAngles(name+1), "="):
		m := p.namedInScript(Type, name)
		m.end = p.scriptExpressionEnd(p.afterAngles(name + 1))
		return m, true
	case p.is(i, "function") && hasName:
		return p.withBody(p.namedInScript(Function, name), p.afterScriptSignature(name+1))
	case p.is(i+1, "=") && !p.is(i+2, "=", ">"):
		return p.matchScriptValue(i, i+2)
	case p.is(i-1, "const", "let") && p.is(i+1, ":") && p.is(p.seek(i, "=", ";"), "="):
		return p.matchScriptValue(i, p.seek(i, "=")+1)
	case p.is(i+1, ":") && p.is(i-1, "{", ",") && in.kind == "":
		m, isMatch := p.matchScriptValue(i, i+2)
		return m, isMatch && m.body > 0 // with no braces it may be a type
	case p.is(i, statements...) || p.is(i, "function", "await") || !p.is(i+1, "(", "<"):
		return match{}, false
	}
	return p.withBody(p.namedInScript(Function, i), p.afterScriptSignature(i+1))
}

// namedInScript starts on the name's own line, since the statement before may have no semicolon.
func (p *parser) namedInScript(kind Kind, name int) match {
	m := p.named(kind, name)
	for m.start < name && p.at(m.start).line < p.at(name).line && !p.is(m.start, "@") {
		m.start++
	}
	return m
}

// afterScriptSignature skips a function's parameters and the type of its result.
func (p *parser) afterScriptSignature(from int) int {
	i := p.afterAngles(from)
	if !p.is(i, "(") {
		return nowhere
	}
	i = p.after(i)
	if !p.is(i, ":") {
		return i
	}
	for range longestHeader {
		i = p.afterAngles(p.after(i))
		isBody := p.is(i, "{") && !p.is(i-1, ":", "|", "&")
		if isBody || p.isPair(i, "=>") {
			return i
		}
		if p.is(i, ";", ",", ")", "}") || (p.startsLine(i) && !p.is(i, "|", "&")) {
			break
		}
	}
	return nowhere
}

// matchScriptValue recognises a name that is given a function.
func (p *parser) matchScriptValue(name, value int) (match, bool) {
	m := p.namedInScript(Function, name)
	if p.is(value, "async") {
		value++
	}
	if p.is(value, "function") {
		return p.withBody(m, p.afterScriptSignature(p.seek(value, "(")))
	}
	arrow := p.afterScriptSignature(value)
	if p.isWord(value) {
		arrow = value + 1
	}
	if !p.isPair(arrow, "=>") {
		return match{}, false
	}
	if p.is(arrow+2, "{") {
		return p.withBody(m, arrow+2)
	}
	m.end = p.scriptExpressionEnd(arrow)
	return m, true
}

// scriptExpressionEnd goes on to the next line while an operator joins the two.
func (p *parser) scriptExpressionEnd(from int) int {
	end := p.lineEnd(from)
	for end+1 < len(p.tokens) {
		isOpen := p.is(end, "=", "|", "&", "?", ":", "+") || p.isPair(end-1, "=>")
		if !isOpen && !p.is(end+1, ".", "|", "&", "?", ":") {
			break
		}
		end = p.lineEnd(end + 1)
	}
	return end
}
