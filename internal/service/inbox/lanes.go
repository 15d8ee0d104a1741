package inbox

import (
	"revq/ghclient"
	"revq/internal/rules/pr"
)

// lane is how work is started: how urgently, in what batches, and how much of it at once.
type lane struct {
	urgency     ghclient.Urgency
	rows        int // in a batch, if the pace allows as many
	checks      int // in a batch of jobs, likewise
	batchSlots  int // for listings and the batched steps
	singleSlots int // for the others
}

var (
	// Small batches go side by side, and each is shown as it arrives.
	screenLane = &lane{urgency: ghclient.Soon, rows: 6, checks: 100, batchSlots: 7, singleSlots: 16}
	// A command waits for all of its rows, so fewer and larger requests serve it better.
	commandLane = &lane{urgency: ghclient.Bulk, rows: ghclient.BatchSize, checks: 400, batchSlots: 6, singleSlots: 8}
	// It looks for the rows that a query with revq's own qualifiers still lacks to fill the screen.
	searchLane = &lane{urgency: ghclient.Next, rows: 12, checks: 200, batchSlots: 6, singleSlots: 8}
	// It reads what the user is likely to need in a moment.
	nextLane = &lane{urgency: ghclient.Next, rows: ghclient.BatchSize, checks: 400, batchSlots: 3, singleSlots: 2}
	// It reads the rest, with what the other lanes leave.
	backgroundLane = &lane{
		urgency:     ghclient.Later,
		rows:        ghclient.BatchSize,
		checks:      400,
		batchSlots:  4,
		singleSlots: 3,
	}
)

var mostUrgentFirst = []*lane{screenLane, commandLane, searchLane, nextLane, backgroundLane}

// capacity is how much a batch of a step may hold.
func (l *lane) capacity(s step, sizes ghclient.BatchSizes) int {
	switch s {
	case signalsStep:
		return min(l.rows, sizes.Rows)
	case talkStep, teamsStep:
		return l.rows
	case pollStep:
		return min(l.rows, sizes.Polls)
	case jobsStep:
		return min(l.checks, sizes.Checks)
	}
	return 1
}

// weight is how much of a batch's capacity a row takes.
func (s step) weight(row *pr.Pull) int {
	if s == jobsStep {
		const ownCost = 16 // what reading the row costs, as a number of checks
		return row.CI.Total + ownCost
	}
	return 1
}
