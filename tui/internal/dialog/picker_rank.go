package dialog

import (
	"context"
	"strings"

	"revq/tui/internal/ui"
)

// mostRankedAtOnce is the longest list that is ranked within a key's own time.
const mostRankedAtOnce = 3000

// query is without the newline that a pasted line may end in.
func (p *picker) query() string { return strings.TrimSpace(p.input.Value()) }

func (p *picker) setMatches(query string, matches []int) {
	p.matched = query
	p.matches = matches
	p.pager = ui.Pager{Count: len(matches)}
}

// match ranks a long list off the UI's goroutine, one text at a time. The last matches stay meanwhile.
func (p *picker) match() {
	if len(p.items) <= mostRankedAtOnce {
		p.catchUp()
		return
	}
	query, ranker := p.query(), p.ranker
	if p.isRanking || query == p.matched {
		return
	}
	p.isRanking = true
	p.host.Go(func(context.Context) func() {
		matches := ranker.rank(query)
		return func() {
			p.isRanking = false
			if p.matched != p.query() && len(ranker.items) == len(p.items) {
				p.setMatches(query, matches)
			}
			p.match()
		}
	})
}

// catchUp is for a key that acts on the matches, which must be those of what is typed.
func (p *picker) catchUp() {
	if query := p.query(); query != p.matched {
		p.setMatches(query, p.ranker.rank(query))
	}
}
