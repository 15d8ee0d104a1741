// Package query reads a saved search: what goes to GitHub as it is, and revq's own qualifiers.
package query

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"revq/internal/pr"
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
	remote     []token
	scopes     []string
	conditions []condition
}

type token struct {
	negated    bool
	key, value string // no key for free text
	text       string
}

const longestSearch = 16 << 10

var (
	tokenPattern = regexp.MustCompile(`(?:"[^"]*"?|[^\s"])+`)
	keyPattern   = regexp.MustCompile(`^(-?)([A-Za-z-]+):(.*)$`)
)

// GitHub's website writes several repositories so. To its API, they are alternatives as they stand.
var scopeGroup = regexp.MustCompile(`(^|\s)\((?:repo|org|user):[^\s()]+(?: OR (?:repo|org|user):[^\s()]+)*\)`)

func tokenize(search string) []token {
	var tokens []token
	search = scopeGroup.ReplaceAllStringFunc(search, strings.NewReplacer("(", "", ")", "", " OR ", " ").Replace)
	for _, text := range tokenPattern.FindAllString(search, -1) {
		t := token{value: strings.ReplaceAll(text, `"`, ""), text: text}
		if match := keyPattern.FindStringSubmatch(text); match != nil {
			t.negated, t.key, t.value = match[1] != "", strings.ToLower(match[2]), strings.ReplaceAll(match[3], `"`, "")
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func (t token) isScope() bool {
	return !t.negated && (t.key == "repo" || t.key == "org" || t.key == "user" || t.key == "owner")
}

func (t token) isDate() bool {
	return t.key == "created" || t.key == "updated" || t.key == "closed" || t.key == "merged"
}

// Parse checks a saved query.
func Parse(saved Saved) (Query, error) {
	q := Query{Saved: saved}
	switch {
	case len(saved.Search) > longestSearch:
		return q, fmt.Errorf("the search is longer than %d bytes; put its repositories under repos", longestSearch)
	case strings.Count(saved.Search, `"`)%2 != 0:
		return q, errors.New(`the search has a " that is never closed`)
	}
	for _, t := range tokenize(saved.Search) {
		if err := q.add(t); err != nil {
			return q, err
		}
	}
	if len(q.scopes) == 0 {
		for _, repo := range saved.Repos {
			q.addRepo(repo)
		}
	}
	if q.Sort == "" {
		q.Sort = ByUpdated
	}
	return q, nil
}

var datePattern = regexp.MustCompile(`^([<>]=?)?(\*|\d{4}(-\d\d){0,2}(T[\d:.+Z-]+)?)(\.\.(\*|\d{4}(-\d\d){0,2}(T[\d:.+Z-]+)?))?$`)

func (q *Query) add(t token) error {
	switch _, own := qualifiers[t.key]; {
	case own:
		c, err := parseCondition(t)
		q.conditions = append(q.conditions, c)
		return err
	case t.isScope() && t.key == "repo":
		repo, _, err := pr.ParseRepo(t.value)
		q.addRepo(repo)
		return err
	case t.isScope():
		q.addScope(t.key + ":" + t.value)
	case t.isDate() && !datePattern.MatchString(resolveDates(t.value, time.Unix(0, 0).AddDate(50, 0, 0))):
		return fmt.Errorf("%s is not a date: write %s:>2026-01-31, or %s:>-7d for the last week", t.text, t.key, t.key)
	case t.key == "sort" && q.Sort == "" && strings.HasPrefix(t.value, "created"):
		q.Sort = map[bool]Sort{false: ByCreated, true: ByOldest}[strings.HasSuffix(t.value, "-asc")]
		fallthrough
	default:
		q.remote = append(q.remote, t)
	}
	return nil
}

func (q *Query) addRepo(repo string) {
	if owner, all := strings.CutSuffix(repo, "/*"); all {
		q.addScope("user:" + owner) // GitHub's user: finds an organization's repositories too
	} else {
		q.addScope("repo:" + repo)
	}
}

func (q *Query) addScope(scope string) {
	if !slices.ContainsFunc(q.scopes, func(s string) bool { return strings.EqualFold(s, scope) }) {
		q.scopes = append(q.scopes, scope)
	}
}

// Key is the same for queries that list the same pull requests.
func (q Query) Key() string {
	return strings.Join(q.texts(), " ") + "|" + strings.ToLower(strings.Join(q.scopes, " "))
}

// Identity is the same for queries that show the same rows in the same order.
func (q Query) Identity() string { return q.Key() + "|" + q.Search + "|" + string(q.Sort) }

func (q Query) texts() []string {
	texts := make([]string, len(q.remote))
	for i, t := range q.remote {
		texts[i] = t.text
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

func (q Query) has(test func(token) bool) bool { return slices.ContainsFunc(q.remote, test) }

var people = strings.Fields("author assignee mentions commenter involves reviewed-by review-requested user-review-requested team-review-requested team")

// Unbounded reports whether the query names no repo, org or person, and so could match all of GitHub.
func (q Query) Unbounded() bool {
	return len(q.scopes) == 0 && !q.has(func(t token) bool { return !t.negated && slices.Contains(people, t.key) })
}

// Volatile reports whether a pull request can leave the query without being updated.
func (q Query) Volatile() bool {
	return q.has(func(t token) bool { return t.isDate() || t.key == "status" })
}

func (t token) namesState() bool {
	states := []string{"open", "closed", "merged", "unmerged"}
	return t.key == "closed" || t.key == "merged" || (t.key == "is" || t.key == "state") && slices.Contains(states, strings.ToLower(t.value))
}

func (q Query) onlyOpen() bool {
	return !q.has(token.namesState) || q.has(func(t token) bool { return t.namesState() && !t.negated && strings.EqualFold(t.value, "open") })
}

// Slice is a part of a query's results that one search can reach.
type Slice struct {
	Scopes []string
	Stable bool      // newest first by creation, an order that updates do not disturb
	Until  time.Time // only those created by then, to get past GitHub's 1,000 results
}

// Text is what GitHub is asked.
func (q Query) Text(slice Slice, now time.Time) string {
	parts := []string{"is:pr"}
	if !q.has(token.namesState) {
		parts = append(parts, "is:open")
	}
	order, since := "sort:"+q.Sort.remote(), "*"
	for _, t := range q.remote {
		switch {
		case t.key == "sort":
			order = t.text
		case t.key == "created" && !t.negated && !slice.Until.IsZero():
			since = max(since, lowerBound(resolveDates(t.value, now))) // GitHub honours only one created:
		case t.isDate():
			parts = append(parts, t.text[:strings.IndexByte(t.text, ':')+1]+resolveDates(t.value, now))
		default:
			parts = append(parts, t.text)
		}
	}
	if !slice.Until.IsZero() {
		parts = append(parts, "created:"+since+".."+slice.Until.UTC().Format(time.RFC3339))
	}
	if slice.Stable {
		order = "sort:created-desc"
	}
	return strings.Join(slices.Concat(parts, slice.Scopes, []string{order}), " ")
}

func lowerBound(dates string) string {
	from, _, _ := strings.Cut(strings.TrimLeft(dates, ">="), "..")
	day, err := time.Parse(time.DateOnly, from)
	switch {
	case strings.HasPrefix(dates, "<"):
		return "*"
	case err == nil && dates == ">"+from:
		return day.AddDate(0, 0, 1).Format(time.DateOnly)
	}
	return from
}

var (
	relativeDate = regexp.MustCompile(`(^|[<>=.])([-+])(\d+(?:mo|[hdwy]))`)
	spanPattern  = regexp.MustCompile(`^(\d{1,5})(mo|[mhdwy])$`)
)

// resolveDates turns each -7d into a date, and each -6h into a time.
func resolveDates(value string, now time.Time) string {
	return relativeDate.ReplaceAllStringFunc(value, func(found string) string {
		match := relativeDate.FindStringSubmatch(found)
		span, ok := parseSpan(match[3])
		if !ok {
			return found
		}
		if match[2] == "-" {
			span = -span
		}
		if strings.HasSuffix(found, "h") {
			return match[1] + now.Add(span).UTC().Format(time.RFC3339)
		}
		return match[1] + now.Add(span).Format(time.DateOnly)
	})
}

func parseSpan(text string) (time.Duration, bool) {
	const day = 24 * time.Hour
	match := spanPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	count, _ := strconv.Atoi(match[1])
	unit := map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day, "mo": 30 * day, "y": 365 * day}[match[2]]
	return time.Duration(count) * unit, time.Duration(count) < 200*365*day/unit
}

// NamesState reports whether a search says which of open, closed and merged it wants.
func NamesState(search string) bool { return slices.ContainsFunc(tokenize(search), token.namesState) }
