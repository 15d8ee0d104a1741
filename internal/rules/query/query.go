// Package query reads a saved search: what goes to GitHub as it is, and revq's own qualifiers.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/pr"
)

// Saved is a query as the user wrote it.
type Saved struct {
	Name    string
	Search  string
	Repos   []string // searched unless Search names a repo or an org
	Sort    Sort
	Columns []Column
}

// Query is a search, parsed.
type Query struct {
	Saved
	Refusal error // why it cannot be searched for, if it cannot

	remote     []term // for GitHub to apply
	scopes     []string
	conditions []term // for revq to apply
}

const maxSearchLength = 16 << 10

// Parse checks a saved query. Beside a GroupError it returns a query that can be shown, and finds nothing.
func Parse(saved Saved) (Query, error) {
	q := Query{Saved: saved}
	switch {
	case len(saved.Search) > maxSearchLength:
		return q, fmt.Errorf("the search is longer than %d bytes; put its repositories under repos", maxSearchLength)
	case strings.Count(saved.Search, `"`)%2 != 0:
		return q, errors.New(`the search has a " that is never closed`)
	}
	terms, err := parseTerms(saved.Search)
	hasPlainScope := slices.ContainsFunc(terms, term.isPlainScope)
	for _, t := range terms {
		if err == nil {
			err = q.add(t, hasPlainScope)
		}
	}
	if err == nil && q.operators() > maxOperators {
		err = GroupError("GitHub takes only five of OR and NOT in a search; write label:a,b for a choice of labels, " +
			"or save two queries")
	}
	if err != nil {
		return Query{Saved: saved, Refusal: err}, err
	}
	if len(q.scopes) == 0 && !q.has(token.isScope) {
		for _, repo := range saved.Repos {
			q.addScope(repoScope(repo))
		}
	}
	if q.Sort == "" {
		q.Sort = ByUpdated
	}
	return q, nil
}

// add files a term. Plain scopes are alternatives to each other, but a group of them narrows the rest.
func (q *Query) add(t term, hasPlainScope bool) error {
	for _, token := range t.tokens() {
		err := token.check()
		if err != nil && (t.isGroup() || token.enclosed) {
			return GroupError(err.Error())
		}
		if err != nil {
			return err
		}
	}
	switch {
	case t.everyToken(token.isOwn):
		q.conditions = append(q.conditions, t)
	case t.anyToken(token.isOwn):
		tokens := t.tokens()
		own := tokens[slices.IndexFunc(tokens, token.isOwn)]
		return GroupError(own.text + " is revq's own, so it cannot share an OR with what GitHub searches for; " +
			"move it outside the parentheses, or save two queries")
	case t.isPlainScope(), t.isScopes() && !hasPlainScope && len(q.scopes) == 0:
		for _, scope := range t.tokens() {
			q.addScope(scope.scope())
		}
	default:
		q.remote = append(q.remote, t)
	}
	if t.key == "sort" && q.Sort == "" && strings.HasPrefix(t.value, "created") {
		q.Sort = ByCreated
		if strings.HasSuffix(t.value, "-asc") {
			q.Sort = ByOldest
		}
	}
	return nil
}

func (t token) check() error {
	someTime := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	switch {
	case t.isOwn():
		return t.checkOwn()
	case t.isScope() && t.key == "repo":
		_, _, err := pr.ParseRepo(t.value)
		return err
	case t.isDate() && !datePattern.MatchString(resolveDates(t.value, someTime)):
		return fmt.Errorf("%s is not a date: write %s:>2026-01-31, or %s:>-7d for the last week", t.text, t.key, t.key)
	}
	return nil
}

// isScopes is true of a scope, and of a choice of scopes, which classic search takes as a plain list.
func (t term) isScopes() bool {
	return t.everyToken(token.isScope) && !slices.ContainsFunc(t.parts, term.isGroup)
}

func (t term) isPlainScope() bool { return !t.isGroup() && t.isScope() }

// scope spells a checked scope as GitHub takes it.
func (t token) scope() string {
	if t.key != "repo" {
		return t.key + ":" + t.value
	}
	repo, _, _ := pr.ParseRepo(t.value)
	return repoScope(repo)
}

func repoScope(repo string) string {
	if owner, all := strings.CutSuffix(repo, "/*"); all {
		return "user:" + owner // GitHub's user: finds an organization's repositories too
	}
	return "repo:" + repo
}

func (q *Query) addScope(scope string) {
	if !slices.ContainsFunc(q.scopes, func(s string) bool { return strings.EqualFold(s, scope) }) {
		q.scopes = append(q.scopes, scope)
	}
}

// Key is the same for queries that list the same pull requests.
func (q Query) Key() string {
	if q.Refusal != nil {
		return "refused|" + q.Search
	}
	texts := q.texts()
	if q.searchesInvolvement() {
		texts = append(texts, turnKey+":me")
	}
	return strings.Join(texts, " ") + "|" + strings.ToLower(strings.Join(q.scopes, " "))
}

// Identity is the same for queries that show the same rows in the same order.
func (q Query) Identity() string { return q.Key() + "|" + q.Search + "|" + string(q.Sort) }

func (q Query) texts() []string {
	texts := make([]string, len(q.remote))
	for i, t := range q.remote {
		texts[i] = t.write(asTyped)
	}
	return texts
}

// Scopes are the repo: and org: qualifiers, any one of which a result matches.
func (q Query) Scopes() []string { return q.scopes }

// NamedRepos are the repositories that the query names one by one.
func (q Query) NamedRepos() []string {
	var repos []string
	for _, scope := range q.scopes {
		if repo, ok := strings.CutPrefix(scope, "repo:"); ok {
			repos = append(repos, repo)
		}
	}
	return repos
}

func (q Query) has(test func(token) bool) bool {
	return slices.ContainsFunc(q.remote, func(t term) bool { return t.anyToken(test) })
}

// implies reports whether every result matches a token that passes the test.
func (q Query) implies(test func(token) bool) bool {
	return slices.ContainsFunc(q.remote, func(t term) bool { return t.implies(test) })
}

// people are the qualifiers that name a person or a team.
var people = []string{
	"author", "assignee", "mentions", "commenter", "involves", "reviewed-by",
	"review-requested", "user-review-requested", "team-review-requested", "team",
}

func (t token) namesPerson() bool { return !t.negated && slices.Contains(people, t.key) }

// Unbounded reports whether the query names no repo, org or person, and so could match all of GitHub.
func (q Query) Unbounded() bool {
	bounds := func(t token) bool { return t.isScope() || t.namesPerson() }
	return len(q.scopes) == 0 && !q.implies(bounds) && !q.searchesInvolvement()
}

// Volatile reports whether a pull request can leave the query without being updated.
func (q Query) Volatile() bool {
	return q.has(func(t token) bool { return t.isDate() || t.key == "status" })
}

func (t token) namesState() bool {
	switch t.key {
	case "closed", "merged":
		return true
	case "is", "state":
		return slices.Contains([]string{"open", "closed", "merged", "unmerged"}, strings.ToLower(t.value))
	}
	return false
}

func (q Query) onlyOpen() bool {
	saysOpen := func(t token) bool { return t.namesState() && !t.negated && strings.EqualFold(t.value, "open") }
	return !q.has(token.namesState) || q.implies(saysOpen)
}

// NamesState reports whether a search says which of open, closed and merged it wants.
func NamesState(search string) bool {
	terms, _ := parseTerms(search)
	return Query{remote: terms}.has(token.namesState)
}
