package inbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/rules/turn"
)

// want is a row, and how much of it someone wants.
type want struct {
	key        string
	row        *pr.Pull
	need       query.Need
	freshAfter time.Time // what was read before this is to be checked
	cellsOnly  bool      // leave out what changes no cell of the row
	detail     bool      // it may be opened
	opened     bool      // it is, so whose fault a failure is matters too
	rereadAt   time.Time // if set, details that were read before this are read again
	turn       turnNeed
	recountAt  time.Time // open threads that were counted before this are counted again
}

// turnNeed is how much is read to tell whose turn it is.
type turnNeed uint8

const (
	noTurn     turnNeed = iota
	turnByTalk          // only what comes in batches
	wholeTurn           // and whether a push since the user's review was more than a rebase
)

func turnNeedOf(q query.Query) turnNeed {
	if q.NeedsTalk() {
		return wholeTurn
	}
	return noTurn
}

// step is one thing that is done to a row.
type step uint8

const (
	signalsStep step = iota // reviews, and CI as counts
	talkStep                // who said and did what; it needs only the listing
	teamsStep               // the user's teams, once for all the rows that ask a team
	jobsStep                // CI job by job, where counts cannot settle it
	pollStep                // whether anything changed; CI does not move a row's time
	scanStep                // hidden Unicode and what can run; it needs only the listing
	judgeStep               // whether each stale review was only rebased
	ownersStep              // whether the user owns any file; only for a query that asks
	detailStep              // all that opening it needs
	listStep                // a page of a listing; it is a pass's, not a row's
)

// rowSteps are in the order in which they start.
var rowSteps = []step{
	signalsStep, talkStep, teamsStep, jobsStep, pollStep, scanStep, judgeStep, ownersStep, detailStep,
}

// isBatched reports whether one request serves many rows.
func (s step) isBatched() bool { return s <= pollStep }

// isDue reports whether a row lacks what a step brings.
func (p *pipeline) isDue(s step, w want) bool {
	row := w.row
	isRead := row.Fingerprint != ""
	switch s {
	case signalsStep:
		return !isRead || (needsFullRead(row) && p.isStale(w))
	case talkStep:
		mayBeResolved := row.Talk.Unresolved > 0 && row.Talk.ReadAt.Before(w.recountAt)
		return w.turn > noTurn && (!row.HasTalk() || mayBeResolved)
	case teamsStep:
		return w.turn > noTurn && turn.AsksATeam(row) && !p.pulls.HasTeams()
	case jobsStep:
		return isRead && row.NeedsJobs
	case pollStep:
		return isRead && !needsFullRead(row) && p.isStale(w)
	case scanStep:
		return w.need >= query.NeedsDiffs && p.analysis.NeedsInspecting(row)
	case ownersStep:
		return w.need >= query.NeedsOwners && !row.Stake.ReadAt.After(w.freshAfter)
	case judgeStep:
		decidesTurn := w.turn == wholeTurn && turn.AwaitsFreshness(row, p.store.Login())
		return isRead && (decidesTurn || (w.need >= query.NeedsDiffs && p.needsJudging(w)))
	}
	wantsHistory := w.need == query.NeedsHistory && !row.CI.HasHistory
	if !isRead || row.NeedsJobs || (!w.detail && !wantsHistory) {
		return false
	}
	last := p.attempts[task{detailStep, w.key}]
	return last.version != versionOf(row) || last.failures > 0 || last.endedAt.Before(w.rereadAt)
}

// isUnmet reports whether a row still lacks what a step that has just ended was to bring.
func (p *pipeline) isUnmet(s step, w want) bool {
	w.row = p.store.Rows([]string{w.key})[0]
	if w.row == nil {
		return false
	}
	// Jobs of another head send the row back to be read, after which they are due again.
	return p.isDue(s, w) || (s == jobsStep && w.row.NeedsJobs)
}

func (p *pipeline) needsJudging(w want) bool {
	if w.cellsOnly {
		return slices.ContainsFunc(w.row.Reviews, pr.Review.NeedsFreshness)
	}
	return p.analysis.NeedsJudging(w.row)
}

// needsFullRead is true of a row that has surely changed, and of one whose changes a poll cannot see.
func needsFullRead(row *pr.Pull) bool { return row.CI.Running > 0 || row.CIDigest == "" }

func versionOf(row *pr.Pull) string { return row.Fingerprint + row.CIDigest + row.CIRules }

// isStale distrusts a stored time that is in the future, since the clock has then been set back.
func (p *pipeline) isStale(w want) bool {
	if !p.checkedAt[w.key].Before(w.freshAfter) {
		return false
	}
	return w.row.ReadAt.Before(w.freshAfter) || w.row.ReadAt.After(p.now)
}

// run does a step for rows. Only a batched step has more than one.
func (s *Service) run(ctx context.Context, step step, wants []want, evenIfUnchanged bool) error {
	rows := make([]*pr.Pull, len(wants))
	for i, w := range wants {
		rows[i] = w.row
	}
	row := rows[0]
	switch step {
	case signalsStep:
		return s.pulls.ReadSignals(ctx, rows)
	case talkStep:
		return s.pulls.ReadTalk(ctx, rows)
	case teamsStep:
		return s.pulls.ReadTeams(ctx)
	case jobsStep:
		return s.pulls.ReadJobs(ctx, rows)
	case pollStep:
		_, err := s.pulls.Poll(ctx, rows)
		return err
	case scanStep:
		return scanFailure(row.Ref, s.pulls.InspectRow(ctx, row.Brief).Hidden)
	case ownersStep:
		return s.pulls.ReadOwners(ctx, row)
	case judgeStep:
		return judgeFailure(s.pulls.JudgeRow(ctx, row))
	}
	d, err := s.pulls.Prefetch(ctx, row, evenIfUnchanged)
	if err != nil || !wants[0].detail {
		return err
	}
	if wants[0].opened {
		d = s.pulls.Enrich(ctx, d)
	}
	return cmp.Or(scanFailure(d.Ref, d.Hidden), judgeFailure(&d.Pull), s.content.FetchNotebooks(ctx, d.Brief))
}

func scanFailure(ref pr.Ref, scan pr.Scan) error {
	switch {
	case scan.Retry:
		return fmt.Errorf("%s was not fully scanned: %s", ref, cmp.Or(scan.Gaps...))
	case scan.Status == pr.Unscanned:
		return context.Canceled
	}
	return nil
}

func judgeFailure(p *pr.Pull) error {
	for _, review := range p.Reviews {
		switch {
		case review.Retry:
			return fmt.Errorf("%s: the review by %s could not be judged: %s", p.Ref, review.Author, review.Reason)
		case review.NeedsFreshness():
			return context.Canceled
		}
	}
	return nil
}
