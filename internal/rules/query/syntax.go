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
	enclosed   bool // it stood in parentheses
}

var (
	tokenPattern = regexp.MustCompile(`(?:"[^"]*"?|[^\s"])+`)
	keyPattern   = regexp.MustCompile(`^(-?)([A-Za-z-]+):(.*)$`)
	quoted       = regexp.MustCompile(`"[^"]*"?`)
	opening      = regexp.MustCompile(`^(-|NOT|AND|OR)?\(`)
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

// operators counts the ORs and NOTs that write gives.
func (t term) operators() int {
	count := 0
	switch {
	case t.isOr:
		count = len(t.parts) - 1
	case t.negated && t.key == "":
		count = 1
	}
	for _, part := range t.parts {
		count += part.operators()
	}
	return count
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
