package query

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
)

// Answer is whether a row belongs in a query.
type Answer uint8

// The answers, ordered so that the least of several is their conjunction.
const (
	No Answer = iota
	Unjudged
	Yes
)

func answer(matches, known bool) Answer {
	switch {
	case matches:
		return Yes
	case known:
		return No
	}
	return Unjudged
}

// EvalContext is who is asking, and when.
type EvalContext struct {
	Login  string
	Now    time.Time
	Viewer turn.Viewer // only turn: needs it
	mine   bool        // stale:mine narrows the other stale: qualifiers
}

// Need is what has to be fetched before a qualifier can be judged.
type Need uint8

// The needs, each including those before it.
const (
	NeedsNothing Need = iota
	NeedsSignals
	NeedsDiffs
	NeedsOwners
	NeedsHistory
)

type qualifier struct {
	usage string // the values it takes, between bars
	valid func(value string) bool
	need  func(value string) Need
	judge func(value string, p *pr.Pull, from EvalContext) Answer
}

var qualifiers = map[string]qualifier{
	"hidden": {usage: "danger|warning", need: needs(NeedsDiffs, "danger", "warning"), judge: judgeHidden},
	"stale":  {usage: "any|mine|rebased|changed", need: needs(NeedsDiffs, "rebased", "changed"), judge: judgeStale},
	"ci": {
		usage: "failing|running|waiting|passing|none|flaky",
		need:  needs(NeedsHistory, "flaky"),
		judge: judgeCI,
	},
	"risk":      {usage: riskUsage, need: always(NeedsDiffs), judge: judgeRisk},
	"codeowner": {usage: "me", need: always(NeedsOwners), judge: judgeCodeOwner},
	"merge":     {usage: "ready|conflict|blocked", need: needs(NeedsSignals), judge: judgeMerge},
	"waiting":   {usage: ">3d|<12h", valid: validWait, need: needs(NeedsSignals), judge: judgeWait},
	"newcomer":  {usage: "yes|no", need: needs(NeedsSignals), judge: judgeNewcomer},
	turnKey:     {usage: "me|done", need: needs(NeedsSignals), judge: judgeTurn},
}

// needs gives these values a greater need than the row's signals.
func needs(need Need, values ...string) func(string) Need {
	return func(value string) Need {
		if slices.Contains(values, value) {
			return need
		}
		return NeedsSignals
	}
}

func judgeHidden(value string, p *pr.Pull, _ EvalContext) Answer {
	level := p.Hidden.Level()
	return answer(level == hidden.Danger || level.String() == value, p.Hidden.Status == pr.Complete)
}

func judgeStale(value string, p *pr.Pull, from EvalContext) Answer {
	best := answer(false, p.Loaded())
	onlyMine := from.mine || value == "mine"
	for _, review := range p.Reviews {
		if onlyMine && !strings.EqualFold(review.Author, from.Login) {
			continue
		}
		if value == "any" || value == "mine" {
			best = max(best, answer(review.Stale(), true))
		} else {
			best = max(best, answer(string(review.Freshness) == value, review.Freshness != pr.Unknown))
		}
	}
	return best
}

func judgeCI(value string, p *pr.Pull, _ EvalContext) Answer {
	if value == "flaky" {
		return answer(p.CI.Flaky > 0, p.CI.HasHistory)
	}
	return answer(string(p.CI.State) == value, p.CI.State != ci.Unknown)
}

func judgeMerge(value string, p *pr.Pull, _ EvalContext) Answer {
	state := p.Merge
	if state == pr.MergeBehind || (state == pr.MergeReady && p.Draft) {
		state = pr.MergeBlocked
	}
	return answer(string(state) == value, state != pr.MergeUnknown || p.State != pr.Open)
}

func judgeNewcomer(value string, p *pr.Pull, _ EvalContext) Answer {
	if p.Association == "" {
		return Unjudged
	}
	return answer(p.Association.IsNewcomer() == (value == "yes"), true)
}

func validWait(value string) bool {
	_, ok := parseSpan(strings.TrimLeft(value, "<>="))
	return ok
}

func judgeWait(value string, p *pr.Pull, from EvalContext) Answer {
	limit, _ := parseSpan(strings.TrimLeft(value, "<>="))
	waited := p.Waited(from.Now)
	wantsShorter := strings.HasPrefix(value, "<")
	isShorter := waited < limit
	return answer(waited > 0 && isShorter == wantsShorter, p.Loaded())
}

func (t token) checkOwn() error {
	own := qualifiers[t.key]
	value := strings.ToLower(t.value)
	if slices.Contains(strings.Split(own.usage, "|"), value) || (own.valid != nil && own.valid(value)) {
		return nil
	}
	return fmt.Errorf("%s is not known: write %s:%s", t.text, t.key, own.usage)
}

func judgeAll(conditions []term, p *pr.Pull, from EvalContext) Answer {
	isMine := func(t term) bool { return t.key == "stale" && strings.EqualFold(t.value, "mine") && !t.negated }
	from.mine = from.mine || slices.ContainsFunc(conditions, isMine)
	result := Yes
	for _, condition := range conditions {
		result = min(result, condition.judge(p, from))
	}
	return result
}

// judge applies a term that holds only revq's own qualifiers.
func (t term) judge(p *pr.Pull, from EvalContext) Answer {
	if t.isOr {
		result := No
		for _, part := range t.parts {
			result = max(result, part.judge(p, from))
		}
		return result
	}
	if t.isGroup() {
		return judgeAll(t.parts, p, from)
	}
	result := qualifiers[t.key].judge(strings.ToLower(t.value), p, from)
	if t.negated {
		return Yes - result
	}
	return result
}

// Judge applies revq's own qualifiers. It also drops what GitHub's lagging index wrongly lists as open.
func (q Query) Judge(p *pr.Pull, from EvalContext) Answer {
	if p.State != pr.Open && q.onlyOpen() {
		return No
	}
	return judgeAll(q.conditions, p, from)
}

// Needs is the most that any of the query's qualifiers needs.
func (q Query) Needs() (need Need) {
	for _, condition := range q.conditions {
		for _, t := range condition.tokens() {
			need = max(need, qualifiers[t.key].need(strings.ToLower(t.value)))
		}
	}
	return need
}
