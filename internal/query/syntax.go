package query

import (
	"regexp"
	"slices"
	"strings"
)

// token is a word, a quoted phrase or a qualifier.
type token struct {
	negated    bool
	key, value string // no key for free text
	text       string
}

var (
	tokenPattern = regexp.MustCompile(`(?:"[^"]*"?|[^\s"])+`)
	keyPattern   = regexp.MustCompile(`^(-?)([A-Za-z-]+):(.*)$`)
	quoted       = regexp.MustCompile(`"[^"]*"?`)
)

func tokenOf(text string) token {
	t := token{value: strings.ReplaceAll(text, `"`, ""), text: text}
	if match := keyPattern.FindStringSubmatch(text); match != nil {
		t.negated = match[1] != ""
		t.key = strings.ToLower(match[2])
		t.value = strings.ReplaceAll(match[3], `"`, "")
	}
	return t
}

// tokenize takes parentheses and operators as plain words.
func tokenize(search string) (tokens []token) {
	for _, text := range tokenPattern.FindAllString(search, -1) {
		tokens = append(tokens, tokenOf(text))
	}
	return tokens
}

func (t token) isScope() bool {
	return !t.negated && slices.Contains([]string{"repo", "org", "user", "owner"}, t.key)
}

func (t token) isDate() bool {
	return slices.Contains([]string{"created", "updated", "closed", "merged"}, t.key)
}

// isOwn reports whether revq applies the qualifier, rather than GitHub.
func (t token) isOwn() bool {
	_, own := qualifiers[t.key]
	return own
}

func (t token) opposite() token {
	t.negated = !t.negated
	switch {
	case t.key == "" && t.negated:
		t.text = "NOT " + t.text
	case t.key == "":
		t.text = strings.TrimPrefix(t.text, "NOT ")
	case t.negated:
		t.text = "-" + t.text
	default:
		t.text = t.text[1:]
	}
	return t
}

// term is a token, or a group of terms. Only a token is ever negated.
type term struct {
	token
	parts []term
	isOr  bool // one of the parts must match, rather than all
}

func (t term) isGroup() bool { return t.parts != nil }

// group joins terms, without a group of one, or one group directly inside another of its kind.
func group(isOr bool, terms []term) term {
	parts := []term{}
	for _, t := range terms {
		if t.isGroup() && (t.isOr == isOr || len(t.parts) == 0) {
			parts = append(parts, t.parts...)
		} else {
			parts = append(parts, t)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return term{parts: parts, isOr: isOr}
}

func (t term) opposite() term {
	if !t.isGroup() {
		return term{token: t.token.opposite()}
	}
	var parts []term
	for _, part := range t.parts {
		parts = append(parts, part.opposite())
	}
	return group(!t.isOr, parts)
}

// required lists the terms that must all match.
func (t term) required() []term {
	if t.isGroup() && !t.isOr {
		return t.parts
	}
	return []term{t}
}

func (t term) tokens() (all []token) {
	if !t.isGroup() {
		return []token{t.token}
	}
	for _, part := range t.parts {
		all = append(all, part.tokens()...)
	}
	return all
}

func (t term) anyToken(test func(token) bool) bool { return slices.ContainsFunc(t.tokens(), test) }

func (t term) everyToken(test func(token) bool) bool {
	return !t.anyToken(func(t token) bool { return !test(t) })
}

// implies reports whether everything that matches the term matches a token that passes the test.
func (t term) implies(test func(token) bool) bool {
	implies := func(part term) bool { return part.implies(test) }
	switch {
	case !t.isGroup():
		return test(t.token)
	case t.isOr:
		return !slices.ContainsFunc(t.parts, func(part term) bool { return !implies(part) })
	}
	return slices.ContainsFunc(t.parts, implies)
}

// write gives the term as text, with each token as spell has it.
func (t term) write(spell func(token) string) string {
	if !t.isGroup() {
		return spell(t.token)
	}
	var parts []string
	for _, part := range t.parts {
		parts = append(parts, part.write(spell))
	}
	if t.isOr {
		return "(" + strings.Join(parts, " OR ") + ")"
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func asTyped(t token) string { return t.text }

// GroupError is a use of OR or parentheses that cannot be searched for. It spoils only its own query.
type GroupError string

func (e GroupError) Error() string { return string(e) }

// deepestGroup is GitHub's limit.
const deepestGroup = 5

// splitParentheses makes words of those that open or close a group. Others, as in fix(core), are text.
func splitParentheses(search string) (words []string) {
	depth := 0
	for _, word := range tokenPattern.FindAllString(search, -1) {
		for strings.HasPrefix(word, "(") || strings.HasPrefix(word, "-(") {
			if word[0] == '-' {
				words = append(words, "NOT")
			}
			words = append(words, "(")
			word = word[strings.IndexByte(word, '(')+1:]
			depth++
		}
		bare := quoted.ReplaceAllString(word, `""`)
		trailing := len(bare) - len(strings.TrimRight(bare, ")"))
		unmatched := strings.Count(bare, ")") - strings.Count(bare, "(")
		closing := max(min(trailing, unmatched, depth), 0)
		if word = word[:len(word)-closing]; word != "" {
			words = append(words, word)
		}
		words = append(words, slices.Repeat([]string{")"}, closing)...)
		depth -= closing
	}
	return words
}

// parser reads GitHub's advanced syntax, in which a space binds more tightly than OR.
type parser struct {
	words []string
	sorts []term // they order the whole search, wherever they stand
	err   error
}

// parseTerms reads a search into the terms that must all match.
func parseTerms(search string) ([]term, error) {
	p := &parser{words: splitParentheses(search)}
	whole := p.alternatives(0)
	return slices.Concat(whole.required(), p.sorts), p.err
}

func (p *parser) fail(problem string) term {
	if p.err == nil {
		p.err = GroupError(problem)
	}
	p.words = nil
	return group(false, nil)
}

func (p *parser) take(word string) bool {
	if len(p.words) == 0 || p.words[0] != word {
		return false
	}
	p.words = p.words[1:]
	return true
}

func (p *parser) alternatives(depth int) term {
	all := []term{p.sequence(depth)}
	for p.take("OR") {
		all = append(all, p.sequence(depth))
	}
	isEmpty := func(t term) bool { return t.isGroup() && len(t.parts) == 0 }
	if len(all) == 1 {
		return all[0]
	}
	if slices.ContainsFunc(all, isEmpty) {
		return p.fail(`an OR has nothing on one side; remove it, or write "OR" to search for the word`)
	}
	return group(true, all)
}

func (p *parser) sequence(depth int) term {
	var all []term
	for len(p.words) > 0 && p.words[0] != "OR" && (p.words[0] != ")" || depth == 0) {
		if p.take("AND") {
			continue
		}
		next := p.operand(depth)
		if next.key == "sort" {
			p.sorts = append(p.sorts, next)
		} else {
			all = append(all, next)
		}
	}
	return group(false, all)
}

func (p *parser) operand(depth int) term {
	negated := false
	for p.take("NOT") {
		negated = !negated
	}
	var operand term
	switch {
	case len(p.words) == 0, p.words[0] == "OR", p.words[0] == ")" && depth > 0:
		return p.fail(`a NOT has nothing after it; remove it, or write "NOT" to search for the word`)
	case !p.take("("):
		operand = term{token: tokenOf(p.words[0])}
		p.words = p.words[1:]
	case depth == deepestGroup:
		return p.fail("GitHub takes parentheses only five deep; flatten the search")
	default:
		operand = p.alternatives(depth + 1)
		if !p.take(")") {
			return p.fail("the search has a ( that is never closed")
		}
	}
	if negated {
		return operand.opposite()
	}
	return operand
}

func hasOr(search string) bool { return slices.Contains(splitParentheses(search), "OR") }

// Both is the search for what two searches both find.
func Both(first, second string) string {
	if strings.TrimSpace(first) == "" || strings.TrimSpace(second) == "" {
		return strings.TrimSpace(first + second)
	}
	enclose := func(search string) string {
		if hasOr(search) {
			return "(" + search + ")"
		}
		return search
	}
	return enclose(first) + " " + enclose(second)
}
