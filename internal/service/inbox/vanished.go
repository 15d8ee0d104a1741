package inbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// finish ends a pass whose walks have no request under way, and stores what it found. Only one that
// read every page without a problem removes rows.
func (p *pass) finish(ctx context.Context) error {
	err := errors.Join(p.problems...)
	change := func(*listing) {}
	switch {
	case err != nil, p.topOnly:
	case len(p.openWalks()) > 0: // a command wanted only the first rows
		_, err = p.checkRepos(ctx, nil)
		change = func(l *listing) {
			l.Total = p.total
			l.Cut = len(l.Keys) < p.total
			l.SyncedAt = cmp.Or(l.SyncedAt, p.startedAt)
			l.Newest = cmp.Or(l.Newest, p.newest)
		}
	default:
		change, err = p.removeVanished(ctx)
	}
	if errors.Is(err, context.Canceled) {
		return err
	}
	stored := p.changeListing(p.query, func(l *listing) {
		change(l)
		if !p.topOnly {
			l.wholeErr = err
		}
		l.err = cmp.Or(err, l.wholeErr)
		l.loading = l.loading && p.topOnly
	})
	listingTable.Put(p.store, p.query.Key(), stored)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished = true
	p.err = err
	return nil
}

// removeVanished works out which stored rows have left the query, and returns the change that removes them.
func (p *pass) removeVanished(ctx context.Context) (func(*listing), error) {
	vanished := slices.DeleteFunc(slices.Clone(p.known), func(key string) bool { return p.found[key] })
	unreadable, err := p.checkRepos(ctx, vanished)
	vanished = slices.DeleteFunc(vanished, func(key string) bool { return unreadable[repoOf(key)] })
	doubted := p.keepUnchanged(ctx, vanished)
	gone := map[string]bool{}
	for _, key := range vanished {
		gone[key] = !slices.Contains(doubted, key)
	}
	rows := p.rows(p.keys)
	slices.SortFunc(rows, p.query.Sort.Compare(p.startedAt))
	return func(l *listing) {
		l.Keys = slices.DeleteFunc(union(keysOf(rows), l.Keys), func(key string) bool { return gone[key] })
		l.MissingOnce = doubted
		l.Total = p.total
		if len(p.query.Alternatives()) > 1 && !p.cut { // their results overlap
			l.Total = len(p.keys)
		}
		l.Cut = p.cut
		l.SyncedAt = p.startedAt
		l.Newest = p.newest
	}, err
}

var checkedRepos = store.Table[time.Time]{Name: "repo-checked"}

func repoOf(key string) string { return key[:strings.LastIndexByte(key, '#')] }

func reposOf(keys []string) map[string]bool {
	repos := map[string]bool{}
	for _, key := range keys {
		repos[repoOf(key)] = true
	}
	return repos
}

// checkRepos asks about the named repositories that gave no rows, since search silently drops one
// that it cannot read. It returns those that are not known to be readable, in lower case.
func (p *pass) checkRepos(ctx context.Context, vanished []string) (unreadable map[string]bool, err error) {
	const recheckAfter = 24 * time.Hour
	gaveRows := reposOf(p.keys)
	lostRows := reposOf(vanished)
	checked := checkedRepos.GetAll(p.store, p.query.NamedRepos())
	silent := slices.DeleteFunc(p.query.NamedRepos(), func(repo string) bool {
		name := strings.ToLower(repo)
		return gaveRows[name] || (!lostRows[name] && time.Since(checked[repo]).Abs() < recheckAfter)
	})
	bad, err := p.github.CheckRepos(ctx, silent)
	problems := []error{err}
	unreadable = map[string]bool{}
	good := map[string]time.Time{}
	for _, repo := range silent {
		problems = append(problems, bad[repo])
		if err == nil && bad[repo] == nil {
			good[repo] = time.Now()
		} else {
			unreadable[strings.ToLower(repo)] = true
		}
	}
	checkedRepos.PutAll(p.store, good)
	return unreadable, errors.Join(problems...)
}

// keepUnchanged reads vanished rows by id, and keeps for one more listing those that have not changed:
// GitHub's index lags, and pages shift while they are read.
func (p *pass) keepUnchanged(ctx context.Context, vanished []string) (doubted []string) {
	const most = 4 * ghclient.BatchSize
	before := p.listing(p.query)
	wasDoubted := func(key string) bool { return slices.Contains(before.MissingOnce, key) }
	vanished = slices.DeleteFunc(slices.Clone(vanished), wasDoubted)
	if p.cut || p.query.Volatile() || len(vanished) > most {
		return nil
	}
	gone, err := p.pulls.Poll(ctx, p.rows(vanished))
	for _, row := range p.rows(vanished) {
		if p.foundIDs[row.ID] {
			continue // its repository has a new name, under which it is listed
		}
		unchanged := row.State == pr.Open && !row.Archived && !row.Updated.After(before.Newest)
		if err != nil || (unchanged && !slices.Contains(gone, row.ID)) {
			doubted = append(doubted, row.Ref.Key())
		}
	}
	return doubted
}
