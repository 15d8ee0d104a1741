package inbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"revq/ghclient"
)

const (
	// A step may leave its row still due once, as when it changed under the request. After that it
	// rests as if it had failed.
	backoffAfterSuccess = time.Second
	backoffAfterFailure = 5 * time.Second // and twice as long each time
	maxBackoff          = 160 * time.Second
	// A command gives a step a second run, for a row that changed under the first.
	commandRuns = 2
)

// task is one step for one row, or one walk of a listing.
type task struct {
	step step
	key  string
}

// attempt is how a task has fared.
type attempt struct {
	job      *job // while it runs
	endedAt  time.Time
	runs     int
	failures int // in a row
	unmet    int // runs in a row that left the row still due, with or without an error
	err      error
	version  string // of the row, when it last started
}

// setbacks is how many runs in a row call for a longer rest.
func (a attempt) setbacks() int { return max(a.failures, a.unmet-1) }

// job is tasks that run together.
type job struct {
	step      step
	lane      *lane
	keys      []string
	wants     []want // one for each key, unless it is a listing's
	startedAt time.Time
	abandon   func()
	abandoned bool

	err   error
	crash *panics.Recovered
}

// pipeline starts the steps that wanted rows lack, and remembers how they fared. One goroutine owns
// it. It knows nothing of rate limits: a request waits for its turn in ghclient, and is abandoned
// if it stops being wanted first.
type pipeline struct {
	*Service
	ctx        context.Context
	stop       context.CancelFunc
	forCommand bool // nothing is tried again after a failure

	group     conc.WaitGroup
	ended     chan *job
	jobs      []*job
	attempts  map[task]attempt
	checkedAt map[string]time.Time // when each row was last found to be up to date

	// These are set afresh in each round.
	now     time.Time
	wakeAt  time.Time // when a resting task may start
	failure Failure   // of the first wanted task that has failed
}

// Failure is a read that failed, and when it is tried again.
type Failure struct {
	Err     error
	RetryAt time.Time
}

func (s *Service) newPipeline(ctx context.Context) *pipeline {
	p := &pipeline{Service: s, ended: make(chan *job), attempts: map[task]attempt{}, checkedAt: map[string]time.Time{}}
	p.ctx, p.stop = context.WithCancel(ctx)
	return p
}

func (p *pipeline) close() {
	p.stop()
	p.group.Wait()
}

func (p *pipeline) beginRound() {
	p.now = time.Now()
	p.wakeAt = time.Time{}
	p.failure = Failure{}
}

// wakeBy asks for another round no later than this.
func (p *pipeline) wakeBy(when time.Time) {
	if p.wakeAt.IsZero() || when.Before(p.wakeAt) {
		p.wakeAt = when
	}
}

// hasRoom reports whether a lane can start another job of a step.
func (p *pipeline) hasRoom(l *lane, s step) bool {
	isBatch := func(s step) bool { return s.isBatched() || s == listStep }
	slots := l.singleSlots
	if isBatch(s) {
		slots = l.batchSlots
	}
	for _, j := range p.jobs {
		if j.lane == l && !j.abandoned && isBatch(j.step) == isBatch(s) {
			slots--
		}
	}
	return slots > 0
}

// isBusy reports whether any of these lanes has work that is still wanted.
func (p *pipeline) isBusy(lanes ...*lane) bool {
	return slices.ContainsFunc(p.jobs, func(j *job) bool { return !j.abandoned && slices.Contains(lanes, j.lane) })
}

func (l *lane) overtakes(other *lane) bool {
	return l.urgency != other.urgency && slices.Index(mostUrgentFirst, l) < slices.Index(mostUrgentFirst, other)
}

// mayStart reports whether a task that is due is neither running nor resting. A more urgent lane
// starts it again while it runs, since that run may be waiting for its allowance.
func (p *pipeline) mayStart(t task, l *lane) bool {
	a := p.attempts[t]
	if a.job != nil {
		return l.overtakes(a.job.lane)
	}
	if p.forCommand {
		return a.failures == 0 && a.runs < commandRuns
	}
	rest := backoffAfterSuccess
	if a.setbacks() > 0 {
		rest = backoffAfter(a.setbacks())
	}
	readyAt := a.endedAt.Add(rest)
	if !readyAt.After(p.now) {
		return true
	}
	p.wakeBy(readyAt)
	if a.failures > 0 && p.failure.Err == nil && t.step.isBatched() { // a row tells of its other failures itself
		p.failure = Failure{Err: a.err, RetryAt: readyAt}
	}
	return false
}

func backoffAfter(failures int) time.Duration {
	return min(backoffAfterFailure<<min(failures-1, 8), maxBackoff)
}

// isPending reports whether a row has a step that is running, or that could start.
func (p *pipeline) isPending(w want) bool {
	return slices.ContainsFunc(rowSteps, func(s step) bool {
		a := p.attempts[task{s, w.key}]
		return p.isDue(s, w) && (a.job != nil || a.setbacks() == 0)
	})
}

// startRows starts what the rows lack, the earlier rows first, while the lane has room.
func (p *pipeline) startRows(l *lane, wants []want) {
	sizes := p.github.BatchSizes()
	hasRoom := map[step]bool{}
	countRoom := func() (hasAny bool) {
		for _, s := range rowSteps {
			hasRoom[s] = p.hasRoom(l, s)
			hasAny = hasAny || hasRoom[s]
		}
		return hasAny
	}
	countRoom()
	for i, w := range wants {
		for _, s := range rowSteps {
			if !p.isDue(s, w) || !hasRoom[s] || !p.mayStart(task{s, w.key}, l) {
				continue
			}
			p.startBatch(l, s, p.gather(l, s, wants[i:], l.capacity(s, sizes)))
			if !countRoom() {
				return
			}
		}
	}
}

// gather fills a batch, starting with the first of the wants.
func (p *pipeline) gather(l *lane, s step, wants []want, capacity int) []want {
	batch := wants[:1:1]
	capacity -= s.weight(wants[0].row)
	for _, w := range wants[1:] {
		if capacity <= 0 {
			break
		}
		if s == pollStep { // rows that are nearly due ride along, so that batches stay full
			w.freshAfter = w.freshAfter.Add(p.earlyPoll(w))
		}
		if s.weight(w.row) <= capacity && p.isDue(s, w) && p.mayStart(task{s, w.key}, l) {
			batch = append(batch, w)
			capacity -= s.weight(w.row)
		}
	}
	return batch
}

func (p *pipeline) earlyPoll(w want) time.Duration {
	if p.forCommand {
		return 0
	}
	return p.now.Sub(w.freshAfter) / 4
}

func (p *pipeline) startBatch(l *lane, s step, batch []want) {
	last := p.attempts[task{s, batch[0].key}]
	isReread := !last.endedAt.IsZero() && last.endedAt.Before(batch[0].rereadAt)
	var keys []string
	for _, w := range batch {
		keys = append(keys, w.key)
		a := p.attempts[task{s, w.key}]
		a.version = versionOf(w.row)
		p.attempts[task{s, w.key}] = a
	}
	j := &job{step: s, lane: l, keys: keys, wants: batch}
	p.start(j, func(ctx context.Context) error { return p.run(ctx, s, batch, isReread) })
}

// startPages reads the next page of each of a pass's walks, or finishes it if none has any.
func (p *pipeline) startPages(l *lane, ps *pass) {
	if finished, _ := ps.outcome(); finished {
		return
	}
	walks := ps.openWalks()
	for _, w := range walks {
		p.startListJob(l, fmt.Sprintf("%p", w), func(ctx context.Context) error { return ps.readPage(ctx, w) })
	}
	if len(walks) == 0 {
		p.startListJob(l, fmt.Sprintf("%p", ps), ps.finish)
	}
}

// startListJob never runs two for one key, since they would share a cursor. A more urgent lane
// abandons the one that runs, and starts it again in a later round.
func (p *pipeline) startListJob(l *lane, key string, work func(context.Context) error) {
	running := p.attempts[task{listStep, key}].job
	switch {
	case running == nil && p.hasRoom(l, listStep):
		p.start(&job{step: listStep, lane: l, keys: []string{key}}, work)
	case running != nil && l.overtakes(running.lane):
		p.abandonIf(func(j *job) bool { return j == running })
	}
}

func (p *pipeline) start(j *job, work func(context.Context) error) {
	ctx, abandon := ghclient.WithAbandon(ghclient.WithUrgency(p.ctx, j.lane.urgency))
	j.startedAt = time.Now()
	j.abandon = abandon
	p.jobs = append(p.jobs, j)
	for _, key := range j.keys {
		a := p.attempts[task{j.step, key}]
		a.job = j
		p.attempts[task{j.step, key}] = a
	}
	p.group.Go(func() {
		j.crash = panics.Try(func() { j.err = work(ctx) })
		select {
		case p.ended <- j:
		case <-p.ctx.Done():
		}
	})
}

// abandonIf drops the requests that these jobs have yet to send.
func (p *pipeline) abandonIf(unwanted func(*job) bool) {
	for _, j := range p.jobs {
		if !j.abandoned && unwanted(j) {
			j.abandoned = true
			j.abandon()
		}
	}
}

// record takes in a job that has ended.
func (p *pipeline) record(j *job) {
	if j.crash != nil {
		panic(j.crash.String()) // on this goroutine, whose owner can restore the terminal
	}
	j.abandon() // frees its context
	p.jobs = slices.DeleteFunc(p.jobs, func(other *job) bool { return other == j })
	for i, key := range j.keys {
		t := task{j.step, key}
		if j.err == nil && (j.step == signalsStep || j.step == pollStep) {
			p.checkedAt[key] = j.startedAt
		}
		switch a := p.attempts[t]; {
		case a.job != j: // it was overtaken
		case j.step == listStep:
			delete(p.attempts, t)
		case j.abandoned && errors.Is(j.err, context.Canceled):
			a.job = nil
			a.version = ""
			p.attempts[t] = a
		default:
			p.recordRun(t, j.wants[i], j.err)
		}
	}
}

// recordRun judges a run by what the row has now, and not only by its error.
func (p *pipeline) recordRun(t task, w want, err error) {
	a := p.attempts[t].after(err)
	p.attempts[t] = a // whether details are due depends on it
	if p.isUnmet(t.step, w) {
		a.unmet++
	} else {
		a.unmet = 0
	}
	p.attempts[t] = a
}

func (a attempt) after(err error) attempt {
	a.job = nil
	a.endedAt = time.Now()
	a.runs++
	switch {
	case errors.Is(err, context.Canceled): // it shared its work with a job that was abandoned
		a.version = ""
	case err != nil:
		a.err = err
		a.failures++
	default:
		a.err = nil
		a.failures = 0
	}
	return a
}

// recordEnded takes in the jobs that have ended, without waiting for any.
func (p *pipeline) recordEnded() {
	for {
		select {
		case j := <-p.ended:
			p.record(j)
		default:
			return
		}
	}
}
