package query

import (
	"slices"
	"strconv"
	"strings"

	"revq/internal/rules/pr"
)

// SearchText is the text that a filter's words are looked for in.
func SearchText(p *pr.Pull) string {
	return strings.ToLower(p.Ref.Repo + "#" + strconv.Itoa(p.Ref.Number) + " " + p.Title + " " + p.Author)
}

// Filter narrows rows that are already here, as the user types.
type Filter struct {
	words      []string
	fields     []token
	conditions []term
	Remote     bool // it holds a qualifier that only GitHub can apply
}

var fields = map[string]func(*pr.Pull) []string{
	"repo":   func(p *pr.Pull) []string { return []string{p.Ref.Repo} },
	"author": func(p *pr.Pull) []string { return []string{p.Author} },
	"base":   func(p *pr.Pull) []string { return []string{p.Base} },
	"label":  func(p *pr.Pull) []string { return p.Labels },
}

// ParseFilter never fails: a half-typed qualifier filters nothing yet.
func ParseFilter(text string) Filter {
	var f Filter
	if hasOr(text) {
		return Filter{Remote: true}
	}
	for _, t := range tokenize(strings.ToLower(text)) {
		switch {
		case t.key == "":
			f.words = append(f.words, t.value)
		case t.isOwn():
			if t.checkOwn() == nil {
				f.conditions = append(f.conditions, term{token: t})
			}
		case t.value == "":
		case fields[t.key] != nil:
			f.fields = append(f.fields, t)
		default:
			f.Remote = true
		}
	}
	return f
}

// Apply returns the indexes of the matching rows, and how many more cannot be judged yet. Words
// match loosely, with letters between theirs, only when no row holds them as typed.
func (f Filter) Apply(rows []*pr.Pull, haystacks []string, from EvalContext) (matches []int, unjudged int) {
	for _, has := range []func(haystack, word string) bool{strings.Contains, holdsInOrder} {
		for i, row := range rows {
			if slices.ContainsFunc(f.words, func(word string) bool { return !has(haystacks[i], word) }) {
				continue
			}
			switch min(f.judgeFields(row, from), judgeAll(f.conditions, row, from)) {
			case Yes:
				matches = append(matches, i)
			case Unjudged:
				unjudged++
			}
		}
		if len(matches)+unjudged > 0 || len(f.words) == 0 {
			break
		}
	}
	return matches, unjudged
}

func (f Filter) judgeFields(p *pr.Pull, from EvalContext) Answer {
	for _, t := range f.fields {
		if t.value == "@me" {
			t.value = strings.ToLower(from.Login)
		}
		if t.key == "label" && !p.Loaded() {
			return Unjudged
		}
		holdsValue := func(text string) bool { return strings.Contains(strings.ToLower(text), t.value) }
		matches := slices.ContainsFunc(fields[t.key](p), holdsValue)
		if matches == t.negated {
			return No
		}
	}
	return Yes
}

func holdsInOrder(haystack, word string) bool {
	for _, r := range word {
		at := strings.IndexRune(haystack, r)
		if at < 0 {
			return false
		}
		haystack = haystack[at+1:]
	}
	return true
}

// Refine is the query that finds what a filter shows of another. A filter's repo: matches any part
// of a name, which GitHub's does not, so it becomes the repositories of the rows that are shown.
func (q Query) Refine(filter string, shown []*pr.Pull) Saved {
	saved := q.Saved
	saved.Name = ""
	if hasOr(filter) {
		saved.Search = And(q.Search, filter)
		return saved
	}
	var words, repos []string
	for _, t := range tokenize(filter) {
		switch {
		case t.key != "repo" || t.negated:
			words = append(words, completed(t, shown))
		case len(shown) == 0:
			repos = append(repos, t.value)
		default:
			for _, row := range shown {
				repos = append(repos, row.Ref.Repo)
			}
		}
	}
	var kept []string
	terms, _ := parseTerms(q.Search) // it has been parsed before
	for _, t := range terms {
		if len(repos) == 0 || !t.isScopes() {
			kept = append(kept, t.write(asTyped))
		}
	}
	for _, repo := range slices.Compact(slices.Sorted(slices.Values(repos))) {
		words = append(words, "repo:"+repo)
	}
	saved.Search = strings.Join(append(kept, words...), " ")
	return saved
}

// completed spells out a half-typed author, base or label, where the rows leave no doubt which is meant.
func completed(t token, shown []*pr.Pull) string {
	if fields[t.key] == nil || t.key == "repo" || t.value == "" {
		return t.text
	}
	var whole []string
	for _, row := range shown {
		for _, value := range fields[t.key](row) {
			if strings.Contains(strings.ToLower(value), strings.ToLower(t.value)) && !slices.Contains(whole, value) {
				whole = append(whole, value)
			}
		}
	}
	switch {
	case len(whole) != 1 || strings.EqualFold(whole[0], t.value) || strings.Contains(whole[0], `"`):
		return t.text
	case strings.ContainsAny(whole[0], " ,"):
		return t.key + `:"` + whole[0] + `"`
	}
	return t.key + ":" + whole[0]
}

// Qualified reports whether the filter holds a qualifier of GitHub's.
func (f Filter) Qualified() bool { return f.Remote || len(f.fields) > 0 }

// HasWords reports whether the filter holds free text.
func (f Filter) HasWords() bool { return len(f.words) > 0 }
