package query

import (
	"cmp"
	"math"
	"strings"
	"time"

	"revq/internal/rules/pr"
)

// Sort is an order of rows.
type Sort string

// The orders.
const (
	ByUpdated Sort = "updated"
	ByCreated Sort = "created"
	ByOldest  Sort = "oldest"
	ByWaiting Sort = "waiting"
	BySize    Sort = "size"
	ByRepo    Sort = "repo"
	ByReading Sort = "reading"
)

// Sorts lists every order.
var Sorts = []Sort{ByUpdated, ByCreated, ByOldest, ByWaiting, BySize, ByReading, ByRepo}

func (s Sort) remote() string {
	switch s {
	case ByCreated:
		return "created-desc"
	case ByOldest:
		return "created-asc"
	}
	return "updated-desc"
}

// Local reports whether GitHub cannot give this order, so that its first rows may be any rows.
func (s Sort) Local() bool { return s == ByWaiting || s == BySize || s == ByReading || s == ByRepo }

// Needs is what the order takes beyond a row's signals.
func (s Sort) Needs() Need {
	if s == ByReading {
		return NeedsDiffs
	}
	return NeedsNothing
}

// CanPlace reports whether enough is known of a row to say where it belongs.
func (s Sort) CanPlace(p *pr.Pull) bool {
	if s == ByReading {
		return p.Reading != nil
	}
	return !s.Local() || p.Loaded()
}

// linesToRead puts a row whose diff is not stored after all those that are.
func linesToRead(p *pr.Pull) int {
	if p.Reading == nil {
		return math.MaxInt
	}
	return p.Reading.Shown
}

// Compare returns the order as a function.
func (s Sort) Compare(now time.Time) func(a, b *pr.Pull) int {
	return func(a, b *pr.Pull) int {
		var order int
		switch s {
		case ByCreated:
			order = b.Created.Compare(a.Created)
		case ByOldest:
			order = a.Created.Compare(b.Created)
		case ByWaiting:
			order = cmp.Compare(b.Waited(now), a.Waited(now))
		case BySize:
			order = cmp.Compare(a.Additions+a.Deletions, b.Additions+b.Deletions)
		case ByReading:
			order = cmp.Compare(linesToRead(a), linesToRead(b))
		case ByRepo:
			order = strings.Compare(strings.ToLower(a.Ref.Repo), strings.ToLower(b.Ref.Repo))
		}
		return cmp.Or(order, b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID))
	}
}

// Column is a column of the inbox.
type Column string

// The columns.
const (
	ColumnPull    Column = "pr"
	ColumnTitle   Column = "title"
	ColumnTurn    Column = "turn"
	ColumnAuthor  Column = "author"
	ColumnBase    Column = "base"
	ColumnLabels  Column = "labels"
	ColumnReview  Column = "review"
	ColumnCI      Column = "ci"
	ColumnFlags   Column = "flags"
	ColumnSize    Column = "size"
	ColumnReading Column = "reading"
	ColumnAge     Column = "age"
)

// Columns lists every column.
var Columns = []Column{
	ColumnPull, ColumnTitle, ColumnTurn, ColumnAuthor, ColumnBase, ColumnLabels,
	ColumnReview, ColumnCI, ColumnFlags, ColumnSize, ColumnReading, ColumnAge,
}

// DefaultColumns are shown by a query that names none.
var DefaultColumns = []Column{
	ColumnPull, ColumnTitle, ColumnTurn, ColumnAuthor, ColumnReview, ColumnCI, ColumnFlags,
	ColumnSize, ColumnReading, ColumnAge,
}

// Defaults are the queries of a user who has saved none.
func Defaults(repos []string) []Saved {
	failing := "involves:@me ci:failing"
	if len(repos) > 0 {
		failing = "ci:failing"
	}
	queries := []Saved{
		{Name: "Needs my review", Search: "review-requested:@me"},
		{Name: "Your turn", Search: "turn:me"},
		{Name: "Stale reviews", Search: "reviewed-by:@me stale:mine"},
		{Name: "CI failing", Search: failing},
		{Name: "Hidden Unicode", Search: "review-requested:@me hidden:warning"},
		{Name: "Mine", Search: "author:@me"},
	}
	if len(repos) > 0 {
		queries = append(queries, Saved{Name: "All open"})
	}
	for i := range queries {
		queries[i].Search = strings.TrimSpace(queries[i].Search + " archived:false")
		queries[i].Repos = repos
	}
	return queries
}
