package related

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

// MostHolders is how many pull requests may remove one line, or close one issue, before it says
// nothing about any of them. It also bounds the work for each row.
const MostHolders = 100

// Rival is another open pull request that sets out to do the same.
type Rival struct {
	pr.Brief
	Issue pr.Ref `json:",omitzero"`  // that both close
	Lines int    `json:",omitempty"` // that both replace
}

// Reason says why it is taken for a rival.
func (r Rival) Reason() string {
	var reasons []string
	if r.Issue.Number > 0 {
		reasons = append(reasons, "also closes "+Name(r.Issue, r.Ref.Repo))
	}
	if r.Lines > 0 {
		reasons = append(reasons, fmt.Sprintf("replaces %d of the same lines", r.Lines))
	}
	return strings.Join(reasons, "; ")
}

// Name writes a reference as briefly as it can be written in a repository.
func Name(ref pr.Ref, repo string) string {
	if strings.EqualFold(ref.Repo, repo) {
		ref.Repo = ""
	}
	return ref.String()
}

// Contender is a row, and what is known of its change.
type Contender struct {
	Row       *pr.Pull
	Footprint Footprint
}

// Index finds rivals by what they share, so that no pull request is compared with one that shares
// nothing. It is for one goroutine.
type Index struct {
	contenders []Contender
	byLine     postings // the contenders that remove each line from each base
	byIssue    map[string][]int32
	common     []int32 // for each contender, during one search
}

// NewIndex takes time in proportion to the lines of all the footprints.
func NewIndex(contenders []Contender) *Index {
	lines := 0
	for _, c := range contenders {
		lines += len(c.Footprint.Lines)
	}
	x := &Index{
		contenders: contenders,
		byLine:     newPostings(lines),
		byIssue:    map[string][]int32{},
		common:     make([]int32, len(contenders)),
	}
	for i, c := range contenders {
		if c.Row.State != pr.Open {
			continue
		}
		base := baseHash(c.Row.Brief)
		for _, line := range c.Footprint.Lines {
			x.byLine.add(line^base, int32(i))
		}
		for _, issue := range c.Row.Leads.Closes {
			x.byIssue[issue.Key()] = append(x.byIssue[issue.Key()], int32(i))
		}
	}
	return x
}

// baseHash keeps branches apart: a backport replaces the same lines as its original, and is no rival.
func baseHash(b pr.Brief) uint64 { return hashOf(strings.ToLower(b.Ref.Repo), b.Base) }

// ByLines finds the other authors' pull requests that replace mostly the same lines.
func (x *Index) ByLines(c Contender) (rivals []Rival) {
	if c.Row.State != pr.Open {
		return nil
	}
	var sharers []int32
	holders := make([]int32, 0, MostHolders+1)
	base := baseHash(c.Row.Brief)
	for _, line := range c.Footprint.Lines {
		for _, i := range unlessTooMany(x.byLine.appendHolders(holders, line^base)) {
			if x.common[i] == 0 {
				sharers = append(sharers, i)
			}
			x.common[i]++
		}
	}
	for _, i := range sharers {
		other := &x.contenders[i]
		common := int(x.common[i])
		x.common[i] = 0
		if other.Row.Author != c.Row.Author && c.Footprint.isRivalOf(other.Footprint, common) {
			rivals = append(rivals, Rival{Brief: other.Row.Brief, Lines: common})
		}
	}
	return rivals
}

// ByIssue finds the pull requests whose descriptions say that they close the same issue.
func (x *Index) ByIssue(row *pr.Pull) (rivals []Rival) {
	if row.State != pr.Open {
		return nil
	}
	for _, issue := range row.Leads.Closes {
		for _, i := range unlessTooMany(x.byIssue[issue.Key()]) {
			if other := x.contenders[i].Row; competes(other.Brief, row.Brief) {
				rivals = append(rivals, Rival{Brief: other.Brief, Issue: issue})
			}
		}
	}
	return rivals
}

func unlessTooMany(holders []int32) []int32 {
	if len(holders) > MostHolders {
		return nil
	}
	return holders
}

// RivalsClosing lists the pull requests that GitHub says close the same issues as one.
func RivalsClosing(b pr.Brief, issues []Issue) (rivals []Rival) {
	for _, issue := range issues {
		for _, closer := range issue.Closers {
			if competes(closer, b) {
				rivals = append(rivals, Rival{Brief: closer, Issue: issue.Ref})
			}
		}
	}
	return rivals
}

// competes is for two that close one issue, which may take a fix in each of several repositories and branches.
func competes(a, b pr.Brief) bool {
	return a.ID != b.ID && strings.EqualFold(a.Ref.Repo, b.Ref.Repo) && a.Base == b.Base
}

// JoinRivals lists each open one once, with all its reasons, oldest first. The layers of one stack are no rivals.
func JoinRivals(found []Rival, stack Stack) (rivals []Rival) {
	at := map[pr.ID]int{}
	for _, rival := range found {
		if rival.State != pr.Open || stack.Has(rival.Ref) {
			continue
		}
		if i, isListed := at[rival.ID]; isListed {
			rivals[i].Issue = cmp.Or(rivals[i].Issue, rival.Issue)
			rivals[i].Lines = max(rivals[i].Lines, rival.Lines)
			continue
		}
		at[rival.ID] = len(rivals)
		rivals = append(rivals, rival)
	}
	slices.SortFunc(rivals, func(a, b Rival) int { return cmp.Compare(a.Ref.Number, b.Ref.Number) })
	return rivals
}

// WithoutLayers drops the rivals of a row that a marker, its own or theirs, puts in one stack with it.
// The rows are by Ref.Key.
func WithoutLayers(rivals []Rival, row *pr.Pull, rows map[string]*pr.Pull) []Rival {
	return slices.DeleteFunc(rivals, func(rival Rival) bool {
		if rival.Author != row.Author {
			return false
		}
		other := rows[rival.Ref.Key()]
		return slices.Contains(row.Leads.Below, other.Ref.Number) || slices.Contains(other.Leads.Below, row.Ref.Number)
	})
}
