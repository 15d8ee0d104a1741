package pr

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/ci"
)

// Trailer is a repository's sign-off rule.
type Trailer struct {
	Name     string // such as Signed-off-by; "" if none is wanted
	OnceOnly bool   // one signed commit is enough
}

// Unsigned counts the commits that lack the sign-off that the repository wants.
func (d *Detail) Unsigned() int {
	if d.Trailer.Name == "" {
		return 0
	}
	signed := regexp.MustCompile(`(?im)^` + regexp.QuoteMeta(d.Trailer.Name) + `: *\S`)
	missing := 0
	for _, commit := range d.Commits() {
		switch {
		case commit.IsMerge:
		case !signed.MatchString(commit.Text):
			missing++
		case d.Trailer.OnceOnly:
			return 0
		}
	}
	return missing
}

// Unresolved counts the published threads that are still open.
func (d *Detail) Unresolved() (count int) {
	for _, thread := range d.Threads {
		if !thread.Resolved && len(thread.Comments) > 0 && !thread.Comments[0].Pending {
			count++
		}
	}
	return count
}

var stackBranch = regexp.MustCompile(`^gh/[^/]+/\d+/(head|base)$`)

// IsStacked reports whether ghstack made the pull request, so that its base is not where it should land.
func (d *Detail) IsStacked() bool {
	hasStackBranch := stackBranch.MatchString(d.Branch) || stackBranch.MatchString(d.Base)
	return hasStackBranch || strings.Contains(d.Body, "Stack from [ghstack]")
}

// Turn is who has to act.
type Turn uint8

// The turns.
const (
	NobodysTurn Turn = iota
	YourTurn
	AuthorsTurn
	ReviewersTurn
	CIsTurn
	MaintainersTurn
)

var turnNames = map[Turn]string{
	YourTurn:        "your turn",
	AuthorsTurn:     "the author's turn",
	ReviewersTurn:   "the reviewers' turn",
	CIsTurn:         "waiting for CI",
	MaintainersTurn: "a maintainer's turn",
}

func (t Turn) String() string { return turnNames[t] }

// Step says whose turn it is and what stands between the pull request and its merge.
type Step struct {
	Turn     Turn
	Blockers []string
	Note     string // said when nothing blocks
}

func (s Step) String() string {
	what := cmp.Or(strings.Join(s.Blockers, "; "), s.Note)
	if s.Turn == NobodysTurn {
		return what
	}
	return s.Turn.String() + ": " + what
}

// Next works out the next step, as the user with this login sees it.
func (d *Detail) Next(viewer string) Step {
	switch {
	case d.State != Open:
		return Step{Note: "nothing: it is " + string(d.State)}
	case d.Archived:
		return Step{Note: "nothing: the repository is archived"}
	case !d.Loaded():
		return Step{Note: "not read yet"}
	case d.Queued:
		return Step{Turn: CIsTurn, Note: "it is in the merge queue"}
	}
	var step Step
	d.addBlockers(&step, viewer)
	if len(step.Blockers) == 0 && d.Merge == MergeBlocked {
		step.block(MaintainersTurn, "blocked by "+d.BlockingRule())
	}
	if len(step.Blockers) > 0 {
		return step
	}
	return d.unblocked()
}

// block adds a blocker. The first one decides whose turn it is.
func (s *Step) block(turn Turn, what string) {
	s.Turn = cmp.Or(s.Turn, turn)
	s.Blockers = append(s.Blockers, what)
}

// addBlockers adds all that is known to stand in the way of the merge, the most pressing first.
func (d *Detail) addBlockers(step *Step, viewer string) {
	author, reviewer := AuthorsTurn, ReviewersTurn
	if d.Mine {
		author = YourTurn
	} else if d.awaits(viewer) {
		reviewer = YourTurn
	}
	objector, answered := d.objection()
	needsReview := d.Decision == ReviewRequired || (d.Decision == NoRule && len(d.Requests) > 0)
	needsStart := func(j ci.Job) bool { return j.Source == ci.Held || j.Source == ci.Gated }

	if d.Draft {
		step.block(author, "still a draft")
	}
	if objector != "" && !answered {
		step.block(author, objector+" requested changes")
	}
	if objector == "" && d.Decision == ReviewRejected {
		step.block(author, "changes were requested")
	}
	if d.Merge == MergeConflict {
		step.block(author, "conflicts with "+d.Base)
	}
	if objector != "" && answered {
		step.block(reviewer, objector+" requested changes, and it has changed since")
	}
	if objector == "" && needsReview {
		step.block(reviewer, "needs a review")
	}
	if d.CI.RequiredRed > 0 {
		step.block(author, Plural(d.CI.RequiredRed, "required job")+" failing")
	}
	if d.Merge == MergeBehind {
		step.block(author, "behind "+d.Base)
	}
	if count := d.Unresolved(); count > 0 {
		step.block(author, Plural(count, "unresolved thread"))
	}
	if count := d.Unsigned(); count > 0 {
		step.block(author, Plural(count, "commit")+" without "+d.Trailer.Name)
	}
	if slices.ContainsFunc(d.Jobs, needsStart) {
		step.block(MaintainersTurn, "CI has to be started")
	}
	if d.CI.RequiredUnfinished > 0 {
		step.block(CIsTurn, Plural(d.CI.RequiredUnfinished, "required job")+" not finished")
	}
}

// BlockingRule names the rules that may be why GitHub says that the merge is blocked.
func (d *Detail) BlockingRule() string {
	if len(d.Rules) == 0 {
		return "a rule of " + d.Base
	}
	return "a rule of " + d.Base + " (" + strings.Join(d.Rules, ", ") + ")"
}

// OnlyRuleBlocks reports whether the pull request is approved and green, and GitHub still calls it
// blocked. A rule that restricts who may merge makes it say so even to those who may.
func (d *Detail) OnlyRuleBlocks() bool {
	hasApproval := slices.ContainsFunc(d.Reviews, func(r Review) bool { return r.Verdict == Approved && r.Counts() })
	approved := d.Decision == ReviewApproved || (d.Decision == NoRule && hasApproval)
	green := d.CI.State == ci.Passing || d.CI.State == ci.None
	disputed := slices.ContainsFunc(d.Reviews, Review.Blocks) || d.Unresolved() > 0
	return d.Merge == MergeBlocked && !d.Draft && approved && green && !disputed && !d.Incomplete
}

// AutoMergeNote says that auto-merge is on, and is empty if it is not.
func (p *Pull) AutoMergeNote() string {
	if !p.AutoMerge {
		return ""
	}
	note := "auto-merge is on"
	if p.AutoMergeMethod != "" {
		note += " (" + string(p.AutoMergeMethod) + ", by " + p.AutoMergeBy + ")"
	}
	return note
}

func (d *Detail) unblocked() Step {
	step := Step{Turn: MaintainersTurn, Note: "ready to merge"}
	if d.Permission == Write {
		step.Turn = YourTurn
	}
	switch {
	case d.Merge == MergeUnknown:
		return Step{Note: "GitHub has not yet worked out whether it can merge"}
	case d.AutoMerge:
		return Step{Note: "GitHub is about to merge it"}
	case d.BasePull != 0:
		return Step{Note: d.StackNote()}
	case stackBranch.MatchString(d.Base):
		return Step{Note: "it would merge into " + d.Base + ", which is only ghstack's stand-in for the layers below"}
	case d.CI.State != ci.Passing:
		step.Note = "can be merged, but " + d.CI.State.Sentence()
	}
	return step
}

// awaits reports whether the user's review is stale, or has been asked for.
func (d *Detail) awaits(viewer string) bool {
	if mine, reviewed := d.ReviewBy(viewer); reviewed && mine.Stale() {
		return true
	}
	return slices.ContainsFunc(d.Requests, func(r Request) bool { return strings.EqualFold(r.Reviewer, viewer) })
}

// objection finds a standing request for changes, and whether the author has changed anything since.
func (d *Detail) objection() (login string, answered bool) {
	for _, review := range d.Reviews {
		if review.Blocks() {
			return review.Author, review.Freshness == Changed
		}
	}
	return "", false
}
