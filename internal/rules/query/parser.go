package query

import (
	"slices"
	"strings"
)

// GroupError is a use of OR or parentheses that cannot be searched for. It spoils only its own query.
type GroupError string

func (e GroupError) Error() string { return string(e) }

// maxGroupDepth is GitHub's limit.
const maxGroupDepth = 5

// splitParentheses makes words of those that open or close a group. Others, as in fix(core), are text.
func splitParentheses(search string) (words []string) {
	depth := 0
	for _, word := range tokenPattern.FindAllString(search, -1) {
		for word != "" {
			first := firstWords(word, depth)
			word = word[len(strings.Join(first, "")):]
			switch first[len(first)-1] {
			case "(":
				depth++
			case ")":
				depth--
			}
			if slices.Equal(first, []string{"-", "("}) {
				first[0] = "NOT"
			}
			words = append(words, first...)
		}
	}
	return words
}

// firstWords splits off the start of a word, up to and with its first parenthesis that is not text.
func firstWords(word string, depth int) []string {
	if match := opening.FindStringSubmatch(word); match != nil {
		if match[1] == "" {
			return []string{"("}
		}
		return []string{match[1], "("}
	}
	at := unmatchedClosing(word)
	isText := depth <= 0 && !keyPattern.MatchString(word) // such as a smiley
	switch {
	case at == 0:
		return []string{")"}
	case at < 0, isText:
		return []string{word}
	}
	return []string{word[:at], ")"}
}

// unmatchedClosing finds the first ) outside quotes that the word itself did not open, or gives -1.
func unmatchedClosing(word string) int {
	open := 0
	inQuotes := false
	for i, r := range word {
		switch {
		case r == '"':
			inQuotes = !inQuotes
		case inQuotes:
		case r == '(':
			open++
		case r == ')' && open == 0:
			return i
		case r == ')':
			open--
		}
	}
	return -1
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
	if p.take(")") {
		p.fail(`the search has a ) that was never opened; remove it, or put its word in quotes`)
	}
	terms := slices.Concat(whole.required(), p.sorts)
	for i, t := range terms {
		if t.isPlainScope() && t.enclosed { // it stays a group, which narrows the other scopes
			terms[i] = term{parts: []term{t}}
		}
	}
	return terms, p.err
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
	for len(p.words) > 0 && p.words[0] != "OR" && p.words[0] != ")" {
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
	case len(p.words) == 0, p.words[0] == "OR", p.words[0] == ")":
		return p.fail(`a NOT has nothing after it; remove it, or write "NOT" to search for the word`)
	case !p.take("("):
		operand = term{token: tokenOf(p.words[0])}
		operand.enclosed = depth > 0
		p.words = p.words[1:]
	case depth == maxGroupDepth:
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

func hasOrOutsideGroups(search string) bool {
	depth := 0
	for _, word := range splitParentheses(search) {
		switch {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case word == "OR" && depth == 0:
			return true
		}
	}
	return false
}

// And is the search for what two searches both find.
func And(first, second string) string {
	if strings.TrimSpace(first) == "" || strings.TrimSpace(second) == "" {
		return strings.TrimSpace(first + second)
	}
	enclose := func(search string) string {
		if hasOrOutsideGroups(search) {
			return "(" + search + ")"
		}
		return search
	}
	return enclose(first) + " " + enclose(second)
}
