package query

import (
	"slices"

	"revq/internal/rules/pr"
)

const turnKey = "turn"

func judgeTurn(value string, p *pr.Pull, from EvalContext) Answer {
	wanted := pr.Wanted
	if value == "done" {
		wanted = pr.Done
	}
	state := from.Viewer.Attention(p).State
	return answer(state == wanted, state != pr.AttentionUnknown)
}

func (t token) isTurn() bool { return t.key == turnKey }

// NeedsTalk reports whether the query goes by whose turn it is, which takes each row's conversation.
func (q Query) NeedsTalk() bool {
	return slices.ContainsFunc(q.conditions, func(t term) bool { return t.anyToken(token.isTurn) })
}

// IsOfMyTurn reports whether every row of the query waits for the user, or would but for their mark.
func (q Query) IsOfMyTurn() bool {
	isMyTurn := func(t token) bool { return t.isTurn() && !t.negated }
	return slices.ContainsFunc(q.conditions, func(t term) bool { return t.implies(isMyTurn) })
}

// involvements together find all that can wait for the user. They are searched for one by one, since
// an OR needs the advanced search, which older servers lack, and leaves room for few repositories.
var involvements = []string{"review-requested:@me", "involves:@me", "reviewed-by:@me"}

// Alternatives are the qualifiers that each take a search of their own, and whose results add up to
// the query's. Most queries have one, which is empty.
func (q Query) Alternatives() []string {
	if q.searchesInvolvement() {
		return involvements
	}
	return []string{""}
}

func (q Query) searchesInvolvement() bool { return q.IsOfMyTurn() && !q.implies(token.namesPerson) }
