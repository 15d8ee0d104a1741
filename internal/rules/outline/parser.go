package outline

import (
	"slices"
	"strings"
	"time"
)

// These keep the cost of any text linear.
const (
	longestHeader = 120 // tokens from a name to its body, with each pair of brackets counted once
	deepestScope  = 12
	longestName   = 200 // bytes
)

// nowhere is the index of a token that was not found.
const nowhere = -1

type parser struct {
	*language
	lines      []string
	tokens     []token
	partner    []int // of a bracket; for any other token, its own index
	isBalanced bool
	found      []Definition
	deadline   time.Time
}

func newParser(lang *language, text string, tokens []token) *parser {
	p := &parser{language: lang, lines: strings.Split(text, "\n"), tokens: tokens}
	p.pairBrackets()
	return p
}

// pairBrackets pairs each kind by itself, so that a stray one does not upset the others.
func (p *parser) pairBrackets() {
	const openers, closers = "([{", ")]}"
	var open [len(openers)][]int
	p.partner = make([]int, len(p.tokens))
	p.isBalanced = true
	for i, t := range p.tokens {
		p.partner[i] = i
		if t.kind != symbol {
			continue
		}
		if kind := strings.Index(openers, t.text); kind >= 0 {
			open[kind] = append(open[kind], i)
		}
		kind := strings.Index(closers, t.text)
		switch {
		case kind < 0:
		case len(open[kind]) == 0:
			p.isBalanced = false
		default:
			last := len(open[kind]) - 1
			p.partner[i] = open[kind][last]
			p.partner[open[kind][last]] = i
			open[kind] = open[kind][:last]
		}
	}
	for _, unclosed := range open {
		p.isBalanced = p.isBalanced && len(unclosed) == 0
	}
}

// at gives an empty symbol past either end.
func (p *parser) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{}
	}
	return p.tokens[i]
}

// is reports whether a token is one of these words or symbols.
func (p *parser) is(i int, texts ...string) bool {
	return p.at(i).kind != literal && slices.Contains(texts, p.at(i).text)
}

func (p *parser) isWord(i int) bool { return p.at(i).kind == word }

// isPair reports whether two symbols follow each other, as in :: and =>.
func (p *parser) isPair(i int, pair string) bool { return p.is(i, pair[:1]) && p.is(i+1, pair[1:]) }

// after is the next token, or the one past all that a bracket holds.
func (p *parser) after(i int) int {
	if i < 0 || i >= len(p.tokens) {
		return len(p.tokens)
	}
	return max(p.partner[i], i) + 1
}

// seek finds the first of some symbols, outside brackets and not far off.
func (p *parser) seek(from int, symbols ...string) int {
	for range longestHeader {
		if p.is(from, symbols...) {
			return from
		}
		if from >= len(p.tokens) || p.is(from, ")", "]", "}") {
			break
		}
		from = p.after(from)
	}
	return nowhere
}

// afterAngles skips the parameters of a template or a generic, if there are any.
func (p *parser) afterAngles(from int) int {
	depth := 0
	i := from
	for range longestHeader {
		switch {
		case p.is(i, "<"):
			depth++
		case p.is(i, ">") && !p.is(i-1, "-", "="):
			depth--
		}
		if depth <= 0 {
			break
		}
		i = p.after(i)
	}
	if i == from || depth != 0 {
		return from
	}
	return i + 1
}

func (p *parser) startsLine(i int) bool { return p.at(i-1).lastLine < p.at(i).line }

// lineEnd is the last token of a line, which goes on while a bracket is open.
func (p *parser) lineEnd(from int) int {
	i := p.after(from)
	for i < len(p.tokens) && !p.startsLine(i) && !p.is(i, ")", "]", "}") {
		i = p.after(i)
	}
	return i - 1
}

// statementStart goes back to the end of the statement before, or to a blank line.
func (p *parser) statementStart(i int) int {
	for range longestHeader {
		isAfterLabel := p.is(i-1, ":") && p.is(i-2, "public", "protected", "private")
		isApart := p.at(i-1).lastLine < p.at(i).line-1
		if i == 0 || p.is(i-1, ";", "{", "}", "(", "[") || isAfterLabel || isApart {
			break
		}
		i = min(p.partner[i-1], i-1)
	}
	return i
}

// join spells some tokens, with a space only where one was written or would be.
func (p *parser) join(from, to int) string {
	var text strings.Builder
	for i := from; i < min(to, len(p.tokens)) && text.Len() < longestName; i++ {
		if i > from && (p.is(i-1, ",") || (p.isWord(i-1) && p.isWord(i))) {
			text.WriteByte(' ')
		}
		text.WriteString(p.tokens[i].text)
	}
	return text.String()
}

// bracketed spells a bracket with what it holds.
func (p *parser) bracketed(open int) string { return p.join(open, p.after(open)) }

// match is a definition, by the indexes of its tokens.
type match struct {
	kind            Kind // empty for what only gives its name to those inside it
	name, signature string
	owner           string // the class that it names as its own, with a separator
	start, at, end  int    // its first token, its name and its last
	body            int    // the brace that opens it; 0 if nothing inside it is looked at
}

func (p *parser) add(m match, scope string) {
	first := p.at(m.start).line
	for first-1 > p.at(m.start-1).lastLine && strings.TrimSpace(p.lines[first-2]) != "" {
		first-- // a line with no tokens and some text is a comment
	}
	p.found = append(p.found, Definition{
		Kind: m.kind, Name: m.name, Scope: scope + m.owner, Signature: m.signature,
		Line: p.at(m.at).line, First: first, Last: p.at(max(m.end, m.at)).lastLine,
	})
}

// scope is where the parser is.
type scope struct {
	prefix string
	kind   Kind // of the nearest definition
	depth  int
	end    int
}

func (p *parser) inside(outer scope, m match) scope {
	prefix := outer.prefix + m.owner + m.name + p.separator
	return scope{prefix: prefix, kind: m.kind, depth: outer.depth + 1, end: m.end}
}

// matcher recognises a definition at a word.
type matcher func(p *parser, i int, in scope) (match, bool)

// inBraces finds the definitions of a language whose bodies are in braces.
func inBraces(matchAt matcher) func(*parser) {
	return func(p *parser) {
		scopes := []scope{{end: len(p.tokens)}}
		for i := 0; i < len(p.tokens) && time.Now().Before(p.deadline); i++ {
			for i > scopes[len(scopes)-1].end {
				scopes = scopes[:len(scopes)-1]
			}
			in := scopes[len(scopes)-1]
			if !p.isWord(i) || in.depth >= deepestScope {
				continue
			}
			m, isMatch := matchAt(p, i, in)
			if !isMatch {
				continue
			}
			if m.kind != "" {
				p.add(m, in.prefix)
			}
			i = max(i, m.end)
			if m.body > 0 {
				scopes = append(scopes, p.inside(in, m))
				i = m.body
			}
		}
	}
}

// withBody ends a match with a pair of braces, and has what is in them looked at.
func (p *parser) withBody(m match, brace int) (match, bool) {
	if !p.is(brace, "{") {
		return match{}, false
	}
	m.body = brace
	m.end = p.partner[brace]
	return m, true
}

// named starts a match at a name, in a language whose statements end in a semicolon.
func (p *parser) named(kind Kind, i int) match {
	return match{kind: kind, name: p.at(i).text, start: p.statementStart(i), at: i}
}
