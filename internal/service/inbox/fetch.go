package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"revq/ghclient"
	"revq/internal/rules/query"
)

// In a longer query, per-commit work is done only for the rows that come on screen. It is also how
// many rows a command has in the pipeline at once.
const eagerRows = 200

// Depth is how much of each row a command wants.
type Depth uint8

// The depths.
const (
	Stored   Depth = iota // no network
	Signals               // no request for any one pull request
	Finished              // with the scan and the review verdicts
	WithTurn              // and whose turn it is, even if the query does not ask
)

// limit lowers a need to what the depth allows.
func (d Depth) limit(need query.Need) query.Need {
	if d < Finished {
		return query.NeedsSignals
	}
	return need
}

// turnNeed is how much is read of whose turn it is, to judge a query.
func (d Depth) turnNeed(q query.Query) turnNeed {
	if d < Finished {
		return min(turnNeedOf(q), turnByTalk)
	}
	return turnNeedOf(q)
}

// command drives the pipeline until its rows are done, where the UI's Refresher drives it for ever.
type command struct {
	*pipeline
	startedAt time.Time
	turn      turnNeed // of the rows that it completes
	rowErr    error    // the first
	aborted   bool     // a failure would be shared by any other request
}

func (s *Service) newCommand(ctx context.Context) *command {
	c := &command{pipeline: s.newPipeline(ctx), startedAt: time.Now()}
	c.forCommand = true
	return c
}

// drive plans again each time that a job ends, until none is left.
func (c *command) drive(plan func()) {
	for {
		c.beginRound()
		plan()
		if len(c.jobs) == 0 {
			return
		}
		select {
		case j := <-c.ended:
			c.record(j)
			c.note(j.err)
		case <-c.ctx.Done():
			c.note(c.ctx.Err())
			return
		}
	}
}

func (c *command) note(err error) {
	c.rowErr = cmp.Or(c.rowErr, err)
	c.aborted = c.aborted || ghclient.StopsAll(err)
}

// list reads pages until a pass has this many rows in order; 0 reads them all. It reports whether pages are left.
func (c *command) list(ps *pass, rows int) (hasMore bool) {
	c.drive(func() {
		ordered, bounded := ps.orderedRows()
		hasMore = rows > 0 && bounded && ordered >= rows
		if !hasMore {
			c.startPages(commandLane, ps)
		}
	})
	_, err := ps.outcome()
	c.aborted = c.aborted || ghclient.StopsAll(err)
	return hasMore && c.ctx.Err() == nil
}

// complete takes rows through the steps that a need calls for.
func (c *command) complete(keys []string, need query.Need, detail bool, progress func()) {
	for part := range slices.Chunk(keys, eagerRows) {
		c.drive(func() {
			if progress != nil {
				progress()
			}
			if c.aborted {
				return
			}
			var wants []want
			for _, row := range c.rows(part) {
				wants = append(wants, want{
					key:        row.Ref.Key(),
					row:        row,
					need:       need,
					freshAfter: c.startedAt,
					detail:     detail,
					turn:       c.turn,
				})
			}
			c.startRows(commandLane, wants)
		})
	}
}

// Fetch brings a query up to date and returns its first rows; a limit of 0 is all of them. When part
// of it fails, the rest is returned, and View.Err says why.
func (s *Service) Fetch(ctx context.Context, q query.Query, limit int, depth Depth) View {
	if depth == Stored || q.Refusal != nil {
		return s.View(q).top(limit)
	}
	c := s.newCommand(ctx)
	defer c.close()
	c.turn = depth.turnNeed(q)
	stopsEarly := limit > 0 && !q.Sort.Local()
	options := passOptions{firstPage: pageSize, inOrder: stopsEarly}
	if stopsEarly {
		options.limit = limit
	}
	if stopsEarly && q.Needs() == query.NeedsNothing {
		options.firstPage = min(limit, pageSize)
	}
	ps := s.startPass(q, options)
	var done []string
	isEnough := true
	if stopsEarly {
		done, isEnough = c.findFirst(ps, limit, depth)
	} else {
		c.list(ps, 0)
		done = c.keysToShow(ps)
		c.complete(done, depth.limit(max(q.Needs(), q.Sort.Needs())), false, nil)
	}
	if finished, _ := ps.outcome(); !finished && ctx.Err() == nil {
		c.note(ps.finish(ctx))
	}
	view := s.viewOf(q, s.listing(q), done)
	if stopsEarly {
		ps.sortAsListed(view.Rows)
	}
	view = view.top(limit)
	slices.SortFunc(view.Rows, q.Sort.Compare(time.Now()))
	shown := keysOf(view.Rows)
	if depth == WithTurn {
		c.turn = wholeTurn
	}
	if q.Needs() < query.NeedsDiffs || depth == WithTurn {
		c.complete(shown, depth.limit(query.NeedsDiffs), false, nil)
	}
	view.Rows = s.rows(shown)
	if stopsEarly && isEnough {
		listed := max(len(c.keysToShow(ps)), view.Total)
		view.Cut = view.Cut || len(done) < listed
	}
	_, listErr := ps.outcome()
	view.Err = errors.Join(listErr, c.rowErr)
	s.View(q) // stores the query's Front for the next start
	return view
}

// findFirst lists and reads rows, in GitHub's order, until enough of them match. It returns those that it read.
func (c *command) findFirst(ps *pass, limit int, depth Depth) (done []string, isEnough bool) {
	q := ps.query
	stride := limit
	if q.Needs() > query.NeedsNothing {
		stride = pageSize
	}
	matches := 0
	for matches < limit {
		hasMore := c.list(ps, len(done)+stride)
		unread := union(done, c.keysToShow(ps))[len(done):]
		if len(unread) == 0 && !hasMore {
			return done, false
		}
		unread = unread[:min(len(unread), stride)]
		c.complete(unread, depth.limit(q.Needs()), false, nil)
		done = append(done, unread...)
		matches += c.viewOf(q, &listing{}, unread).Count
	}
	return done, true
}

// keysToShow is the rows that a pass has found so far, in GitHub's order. Once it has finished, they
// include those that it kept though it did not find them.
func (c *command) keysToShow(ps *pass) []string {
	keys := ps.listed()
	finished, err := ps.outcome()
	if finished && (err != nil || len(ps.openWalks()) == 0) {
		keys = c.listing(ps.query).Keys
	}
	rows := c.rows(keys)
	ps.sortAsListed(rows)
	return keysOf(rows)
}

func (v View) top(limit int) View {
	if limit > 0 && len(v.Rows) > limit {
		v.Rows = v.Rows[:limit]
		v.Cut = true
		v.Total = max(v.Total, v.Count)
	}
	return v
}

// SyncResult is what Sync did.
type SyncResult struct {
	Rows, Readable int // those in the queries, and those of them that can be read offline
	Err            error
}

// Sync refreshes every query, and stores what is needed to read its first 200 rows offline.
func (s *Service) Sync(ctx context.Context, queries []query.Query, progress func(done, total int)) SyncResult {
	c := s.newCommand(ctx)
	defer c.close()
	var problems []error
	var listedKeys []string
	listed := map[string]bool{}
	for _, q := range queries {
		err := q.Refusal
		if err == nil && !listed[q.Key()] {
			listed[q.Key()] = true
			ps := s.startPass(q, passOptions{firstPage: pageSize})
			c.list(ps, 0)
			_, err = ps.outcome()
		}
		if ghclient.Is(err, ghclient.Offline, ghclient.SignedOut) {
			return SyncResult{Err: err}
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", q.Name, err))
		}
		listedKeys = union(listedKeys, s.listing(q).Keys)
	}
	c.complete(listedKeys, query.NeedsSignals, false, nil)
	var all, wanted []string
	for _, q := range queries {
		c.turn = turnNeedOf(q)
		c.complete(s.listing(q).Keys, q.Needs(), false, nil)
		rows := keysOf(s.View(q).Rows)
		all = union(all, rows)
		wanted = union(wanted, rows[:min(len(rows), eagerRows)])
	}
	c.turn = noTurn // the details tell
	reported := 0
	c.complete(wanted, query.NeedsSignals, true, func() {
		if tried, _ := c.countDetails(wanted); tried > reported {
			reported = tried
			progress(tried, len(wanted))
		}
	})
	for _, q := range queries {
		s.View(q) // stores the query's Front for the next start
	}
	_, readable := c.countDetails(wanted)
	return SyncResult{Rows: len(all), Readable: readable, Err: errors.Join(append(problems, c.rowErr)...)}
}

func (c *command) countDetails(keys []string) (tried, stored int) {
	for _, key := range keys {
		a := c.attempts[task{detailStep, key}]
		if a.runs > 0 {
			tried++
		}
		if a.runs > 0 && a.failures == 0 {
			stored++
		}
	}
	return tried, stored
}
