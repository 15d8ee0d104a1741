// Package pulls keeps one pull request up to date: its row, details, diff, scan and review verdicts.
package pulls

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"revq/ghclient"
	"revq/internal/ci"
	"revq/internal/conventions"
	"revq/internal/pr"
	"revq/internal/store"
)

// Service is safe for concurrent use.
type Service struct {
	github  *ghclient.Client
	store   *store.Store
	book    *conventions.Book
	flights singleflight.Group
	details sync.Mutex // held to replace a stored detail
}

// New makes a Service.
func New(github *ghclient.Client, st *store.Store, book *conventions.Book) *Service {
	return &Service{github: github, store: st, book: book}
}

// Login is whose pull requests these are.
func (s *Service) Login() string { return s.store.Login() }

// share does the work once for those who want it at the same time. Urgent callers never join
// background work, which may be waiting for its share of the rate limit.
func share[T any](ctx context.Context, s *Service, key string, work func() (T, error)) (T, error) {
	result, err, _ := s.flights.Do(fmt.Sprint(ghclient.UrgencyOf(ctx), key), func() (any, error) { return work() })
	return result.(T), err
}

func refsOf[T any](items []T, ref func(T) pr.Ref) []pr.Ref {
	refs := make([]pr.Ref, len(items))
	for i, item := range items {
		refs[i] = ref(item)
	}
	return refs
}

func idsOf(rows []*pr.Pull) []pr.ID {
	ids := make([]pr.ID, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	return ids
}

// Listed stores what a listing said.
func (s *Service) Listed(briefs []pr.Brief) {
	s.store.UpdateRows(refsOf(briefs, func(b pr.Brief) pr.Ref { return b.Ref }), func(i int, old *pr.Pull) *pr.Pull { return withBrief(old, briefs[i]) })
}

// withBrief keeps of the old row only what is still true, and asks for the rest to be read.
func withBrief(old *pr.Pull, brief pr.Brief) *pr.Pull {
	row := &pr.Pull{Brief: brief, CI: ci.Summary{State: ci.Unknown}, Hidden: pr.Scan{}.WithNames(brief)}
	if old == nil || old.ID != brief.ID {
		return row
	}
	if old.State == pr.Merged && brief.State == pr.Closed {
		brief.State = pr.Merged // a bot landed it
	}
	switch {
	case old.Brief == brief, brief.Updated.Before(old.Updated):
		return old
	case old.SameCommits(brief):
		scan := row.Hidden
		*row = *old
		row.Brief, row.Pulse = brief, ""
		if old.Title != brief.Title || old.Branch != brief.Branch {
			row.Hidden = scan
		}
	default:
		row.Labels = old.Labels
		row.Requests = old.Requests
		row.Mine = old.Mine
		row.Permission = old.Permission
		for _, review := range old.Reviews {
			review.NewBase = review.NewBase || old.Base != brief.Base
			row.Reviews = append(row.Reviews, review.Against(brief.Head))
		}
	}
	return row
}

// Signals reads the reviews of rows, and their CI as far as counts settle it. Each batch is stored as it arrives.
func (s *Service) Signals(ctx context.Context, rows []*pr.Pull) error {
	return s.github.Rows(ctx, idsOf(rows), func(read []*pr.Pull) {
		read = underAskedNames(rows, read)
		for _, row := range read {
			rules := s.book.For(row.Ref.Repo)
			row.State = rules.State(row)
			row.CIRules = rules.CIDigest(row)
			if rules.NeedsJobs(row) {
				row.NeedsJobs = true
				row.CI = ci.Summary{State: ci.Unknown, Total: row.CI.Total}
			}
			s.attach(row)
		}
		s.storeRows(read)
	})
}

// underAskedNames gives each reply the name of the row that it answers. After a repository is renamed
// or transferred, lists hold the old name until they are read again, and GitHub still answers to it.
func underAskedNames(asked, read []*pr.Pull) []*pr.Pull {
	var named []*pr.Pull
	for _, row := range asked {
		at := slices.IndexFunc(read, func(reply *pr.Pull) bool { return reply.ID == row.ID })
		if at < 0 {
			continue
		}
		reply := *read[at]
		if reply.Ref.Key() != row.Ref.Key() {
			reply.Ref = row.Ref
		}
		named = append(named, &reply)
	}
	return named
}

// Jobs settles the CI of the rows that counts could not.
func (s *Service) Jobs(ctx context.Context, rows []*pr.Pull) error {
	return s.github.Jobs(ctx, rows, func(checks ghclient.Checks) {
		at := slices.IndexFunc(rows, func(row *pr.Pull) bool { return row.ID == checks.Pull })
		if at < 0 {
			return
		}
		asked := rows[at]
		rules := s.book.For(asked.Ref.Repo)
		s.store.UpdateRows([]pr.Ref{asked.Ref}, func(_ int, old *pr.Pull) *pr.Pull {
			if old == nil || !old.NeedsJobs || !old.ReadAt.Equal(asked.ReadAt) {
				return old // a later read has overtaken this one
			}
			row := *old
			if checks.Head != old.Head {
				row.Pulse = ""
				return &row
			}
			row.CI = ci.Summarize(rules.ApplyTo(old, checks.Jobs, checks.Problem == ""), checks.Problem)
			row.CIDigest = checks.Digest
			row.CIRules = rules.CIDigest(old)
			row.NeedsJobs = false
			return &row
		})
	})
}

func (s *Service) storeRows(read []*pr.Pull) {
	s.store.UpdateRows(refsOf(read, func(p *pr.Pull) pr.Ref { return p.Ref }), func(i int, old *pr.Pull) *pr.Pull {
		row := *read[i]
		row.Hidden = row.Hidden.ForRow()
		if old == nil {
			return &row
		}
		if old.IsReadAfter(&row, time.Now()) || old.Updated.After(row.Updated) {
			return old
		}
		keepKnownCI(&row, old)
		return &row
	})
}

// keepKnownCI carries over what more requests found out about CI, while it is still true.
func keepKnownCI(row, old *pr.Pull) {
	sameChecks := row.CIDigest != "" && row.CIDigest == old.CIDigest && !old.NeedsJobs
	sameGates := row.CIRules == old.CIRules && row.Base == old.Base && slices.Equal(row.Labels, old.Labels)
	looksGreen := old.CI.State == ci.Passing || old.CI.State == ci.None
	switch {
	case row.NeedsJobs && sameChecks && sameGates:
		row.CI = old.CI
		row.NeedsJobs = false
	case row.NeedsJobs && row.Head == old.Head && !looksGreen:
		row.CI = old.CI // until the jobs are read, so that the row does not flicker
		row.CI.HasHistory = false
	case sameChecks && old.CI.HasHistory && !row.CI.HasHistory:
		row.CI.Flaky = old.CI.Flaky
		row.CI.HasHistory = true
	}
}

// Poll notices what changes without moving a pull request's time, CI and the conventions above all,
// and marks those rows for Signals. It returns the ids that GitHub no longer has.
func (s *Service) Poll(ctx context.Context, rows []*pr.Pull) (gone []pr.ID, err error) {
	read, gone, err := s.github.Pulses(ctx, idsOf(rows))
	pulses := make([]*pr.Pull, len(read))
	for i := range read {
		pulses[i] = &read[i]
	}
	pulses = underAskedNames(rows, pulses)
	s.store.UpdateRows(refsOf(pulses, func(p *pr.Pull) pr.Ref { return p.Ref }), func(i int, old *pr.Pull) *pr.Pull {
		pulse := pulses[i]
		row := *withBrief(old, pulse.Brief)
		if row.Pulse != pulse.Pulse || row.CIRules != s.book.For(row.Ref.Repo).CIDigest(&row) {
			row.Pulse = ""
		}
		row.Merge = pulse.Merge
		if old != nil && row.Brief == old.Brief && row.Pulse == old.Pulse && row.Merge == old.Merge {
			return old
		}
		return &row
	})
	return gone, err
}

func (s *Service) mark(id pr.ID) (store.Mark, error) {
	marks, err := store.Marks.List(s.store, string(id))
	if len(marks) == 0 {
		return store.Mark{}, err
	}
	return marks[0], err
}

// Seen is the pull request as the user last opened it; zero if they never have.
func (s *Service) Seen(id pr.ID) (pr.Point, error) {
	mark, err := s.mark(id)
	return mark.Seen, err
}

// LastOpened is the last head that the user opened other than this one.
func (s *Service) LastOpened(b pr.Brief) (pr.Point, bool) {
	mark, _ := s.mark(b.ID)
	if b.Still(mark.Seen) == nil {
		mark.Seen = mark.Before
	}
	return mark.Seen, mark.Seen.Head != ""
}

// MarkSeen records that the user was shown this head.
func (s *Service) MarkSeen(b pr.Brief) error {
	if mark, err := s.mark(b.ID); err != nil || mark.Seen == b.Point() && !b.Updated.After(mark.Updated) {
		return err
	}
	defer s.store.Announce()
	return s.store.Write(func(tx *store.Tx) {
		mark := store.Mark{Pull: b.ID, Seen: b.Point(), Updated: b.Updated}
		for _, old := range store.Marks.In(tx, string(b.ID)) {
			if mark.Before = old.Before; b.Still(old.Seen) != nil {
				mark.Before = old.Seen
			}
		}
		store.Marks.Put(tx, string(b.ID), "", mark)
	})
}

// Watch turns notices for a pull request on or off, and says which it did.
func (s *Service) Watch(p *pr.Pull) (watching bool, err error) {
	defer s.store.Announce()
	err = s.store.Write(func(tx *store.Tx) {
		if watching = len(store.Watches.In(tx, string(p.ID))) == 0; watching {
			store.Watches.Put(tx, string(p.ID), "", store.Watch{Pull: p.ID, Ref: p.Ref, Head: p.Head, CI: p.CI.State})
		} else {
			store.Watches.Delete(tx, string(p.ID), "")
		}
	})
	return watching, err
}

// Notices says, once, what has happened to the watched pull requests.
func (s *Service) Notices() (notices []string) {
	watches, _ := store.Watches.List(s.store, store.Everywhere)
	for _, was := range watches {
		row := s.store.Row(was.Ref)
		if row == nil || !row.Loaded() || row.CI.State == ci.Unknown {
			continue
		}
		now := store.Watch{Pull: was.Pull, Ref: was.Ref, Head: row.Head, CI: row.CI.State}
		if row.CI.Running > 0 {
			now.CI = ci.Running
		}
		if now == was && row.State == pr.Open {
			continue
		}
		err := s.store.Write(func(tx *store.Tx) {
			if store.Watches.Put(tx, string(was.Pull), "", now); row.State != pr.Open {
				store.Watches.Delete(tx, string(was.Pull), "")
			}
		})
		switch {
		case err != nil:
		case row.State != pr.Open:
			notices = append(notices, fmt.Sprintf("%s was %s", row.Ref, row.State))
		case now.Head != was.Head:
			notices = append(notices, fmt.Sprintf("%s was pushed to", row.Ref))
		case slices.Contains([]ci.State{ci.Passing, ci.Failing}, now.CI):
			notices = append(notices, fmt.Sprintf("%s: CI ended, %s", row.Ref, now.CI))
		}
	}
	return notices
}

// dated is a cached value that goes out of date.
type dated[T any] struct {
	At    time.Time
	Value T
}

func recent[T any](ctx context.Context, s *Service, name, key string, fetch func() (T, error)) (T, error) {
	const life = 10 * time.Minute
	table := store.Table[dated[T]]{Name: name}
	if stored, ok := table.Get(s.store, key); ok && time.Since(stored.At).Abs() < life {
		return stored.Value, nil
	}
	return share(ctx, s, name+key, func() (T, error) {
		value, err := fetch()
		if err == nil {
			table.Put(s.store, key, dated[T]{time.Now(), value})
		}
		return value, err
	})
}
