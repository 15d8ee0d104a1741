package query

import (
	"slices"
	"strings"
	"time"

	"revq/internal/rules/pr"
)

// Slice is a part of a query's results that one search can reach.
type Slice struct {
	Scopes      []string
	Alternative string    // one of the query's Alternatives
	Stable      bool      // newest first by creation, an order that updates do not disturb
	Until       time.Time // only those up to this Position, to get past GitHub's 1,000 results
}

// IsAdvanced reports whether the query needs GitHub's advanced search. The classic one finds nothing
// for OR or parentheses, but every server has it.
func (q Query) IsAdvanced() bool { return slices.ContainsFunc(q.remote, term.isGroup) }

const (
	mostScopes   = 50
	maxOperators = 5 // of AND, OR and NOT in one search: GitHub's limit
)

// ScopesPerSearch is how many scopes one search can take. The advanced syntax needs an OR between each two.
func (q Query) ScopesPerSearch() int {
	if !q.IsAdvanced() {
		return mostScopes
	}
	return 1 + max(maxOperators-q.operators(), 0)
}

// operators counts those that GitHub is sent, apart from any between the scopes.
func (q Query) operators() int {
	count := 0
	for _, t := range q.remote {
		count += t.operators()
	}
	return count
}

// Order is the order that GitHub is asked for, as in "updated-desc".
func (q Query) Order(slice Slice) string {
	if slice.Stable {
		return "created-desc"
	}
	for _, t := range slices.Backward(q.remote) {
		if t.key == "sort" {
			return t.value
		}
	}
	return q.Sort.remote()
}

// RemoteCompare is the order that GitHub is asked for, if rows hold what it goes by.
func (q Query) RemoteCompare() (compare func(a, b *pr.Pull) int, ok bool) {
	field, direction, _ := strings.Cut(q.Order(Slice{}), "-")
	sign := -1
	if direction == "asc" {
		sign = 1
	}
	switch field {
	case "created":
		return func(a, b *pr.Pull) int { return sign * a.Created.Compare(b.Created) }, true
	case "updated":
		return func(a, b *pr.Pull) int { return sign * a.Updated.Compare(b.Updated) }, true
	}
	return nil, false
}

// Position is the time by which a result is ordered, newest first. It is zero for any other order.
func (q Query) Position(slice Slice, b pr.Brief) time.Time {
	switch q.Order(slice) {
	case "created-desc":
		return b.Created
	case "updated-desc":
		return b.Updated
	}
	return time.Time{}
}

// Text is what GitHub is asked.
func (q Query) Text(slice Slice, now time.Time) string {
	parts := []string{"is:pr"}
	if !q.has(token.namesState) {
		parts = append(parts, "is:open")
	}
	orderedBy := strings.TrimSuffix(q.Order(slice), "-desc")
	advanced := q.IsAdvanced()
	since := "*"
	for _, t := range q.remote {
		switch {
		case t.key == "sort":
		case t.key == orderedBy && !t.negated && !slice.Until.IsZero():
			since = max(since, lowerBound(resolveDates(t.value, now))) // GitHub honours only one range of a field
		default:
			parts = append(parts, t.write(func(t token) string { return t.spell(advanced, now) }))
		}
	}
	if slice.Alternative != "" {
		parts = append(parts, slice.Alternative)
	}
	if !slice.Until.IsZero() {
		parts = append(parts, orderedBy+":"+since+".."+slice.Until.UTC().Format(time.RFC3339))
	}
	if advanced && len(slice.Scopes) > 1 {
		parts = append(parts, "("+strings.Join(slice.Scopes, " OR ")+")")
	} else {
		parts = append(parts, slice.Scopes...)
	}
	return strings.Join(append(parts, "sort:"+q.Order(slice)), " ")
}

// spell writes a token for GitHub.
func (t token) spell(advanced bool, now time.Time) string {
	prefix := ""
	switch {
	case t.key != "":
		prefix = t.text[:strings.IndexByte(t.text, ':')+1]
	case t.negated:
		prefix = "NOT "
	}
	switch {
	case t.isScope():
		return t.scope()
	case t.isDate():
		return prefix + resolveDates(t.value, now)
	case advanced && strings.ContainsAny(quoted.ReplaceAllString(t.text, ""), "()"):
		return prefix + `"` + t.value + `"`
	}
	return t.text
}
