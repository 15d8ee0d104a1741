package fakehub

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// searchTerm is a word, or one level of alternatives in parentheses.
var searchTerm = regexp.MustCompile(`\([^()]*\)|\S+`)

func (h *Hub) search(v variables, advanced bool) object {
	const searchCap = 1000
	var terms [][]string // of each, one alternative must match
	var scopes []string
	for _, term := range searchTerm.FindAllString(strings.ToLower(strings.ReplaceAll(v.Text, "@me", h.Viewer)), -1) {
		key, _, _ := strings.Cut(term, ":")
		switch {
		case term[0] == '(' && !advanced:
			return object{"search": nodes()}
		case term[0] == '(':
			terms = append(terms, strings.Split(strings.Trim(term, "()"), " or "))
		case !advanced && (key == "repo" || key == "user" || key == "org"):
			scopes = append(scopes, term)
		default:
			terms = append(terms, []string{term})
		}
	}
	if len(scopes) > 0 {
		terms = append(terms, scopes)
	}
	var found []*Pull
	for _, repo := range h.repos {
		for _, p := range repo.pulls {
			matches := func(term string) bool { return p.matches(strings.TrimPrefix(term, "-")) != (term[0] == '-') }
			if !slices.ContainsFunc(terms, func(either []string) bool { return !slices.ContainsFunc(either, matches) }) {
				found = append(found, p)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *Pull) int { return b.created.Compare(a.created) })
	if strings.Contains(v.Text, "sort:updated") {
		slices.SortStableFunc(found, func(a, b *Pull) int { return b.updated.Compare(a.updated) })
	}
	if strings.Contains(v.Text, "-asc") {
		slices.Reverse(found)
	}
	return object{"search": page(found[:min(len(found), searchCap)], v.After, v.Size, (*Pull).brief).with(object{"issueCount": len(found)})}
}

func (p *Pull) matches(term string) bool {
	key, value, qualified := strings.Cut(term, ":")
	reviewed := slices.ContainsFunc(p.reviews, func(r *review) bool { return r.author == value && r.state != "PENDING" })
	switch key {
	case "is":
		return value == "pr" || strings.EqualFold(value, p.state) || value == "draft" && p.Draft || value == "closed" && p.state == "MERGED"
	case "archived":
		return value == fmt.Sprint(p.repo.Archived)
	case "author":
		return p.Author == value
	case "review-requested":
		return slices.Contains(p.Requested, value)
	case "reviewed-by":
		return reviewed
	case "involves":
		return reviewed || p.Author == value || slices.Contains(p.Requested, value) || p.hasCommentByOrFor(value)
	case "base":
		return p.Base == value
	case "label":
		return slices.Contains(p.Labels, strings.Trim(value, `"`))
	case "repo":
		return strings.EqualFold(p.repo.Name, value)
	case "user", "org":
		return strings.HasPrefix(strings.ToLower(p.repo.Name), value+"/")
	case "created", "updated":
		when := map[string]time.Time{"created": p.created, "updated": p.updated}[key]
		until, err := time.Parse(time.RFC3339, strings.ToUpper(value[strings.LastIndexByte(value, '.')+1:]))
		return err != nil || !when.After(until)
	}
	return qualified || strings.Contains(strings.ToLower(p.Title), term)
}
