package ghclient

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/go-github/v62/github"
)

const (
	readTries    = 3
	shrinkTries  = 5 // 25, 12, 6, 3 and 1 at a time
	firstBackoff = 200 * time.Millisecond

	// BatchSize is how many pull requests GitHub can describe within its time limit.
	BatchSize = 25
)

// read tries a request that is safe to repeat.
func (c *Client) read(ctx context.Context, try func() error) error {
	return c.retry(ctx, readTries, try)
}

func (c *Client) retry(ctx context.Context, overloadedTries int, try func() error) error {
	for tries := 1; ; tries++ {
		err := settle(ctx, try())
		var failure *Error
		if !errors.As(err, &failure) || !Passing(err) {
			return err
		}
		most := readTries
		if failure.Fault == Overloaded {
			most = overloadedTries
		}
		if tries >= most || UrgencyOf(ctx) == Now && time.Until(failure.until) > longestWait {
			return err
		}
		if err := sleep(ctx, firstBackoff<<(tries-1)); err != nil {
			return err
		}
	}
}

// readShrinking halves the size of a request each time that GitHub finds it too large.
func (c *Client) readShrinking(ctx context.Context, size int, try func(size int) error) (used int, err error) {
	err = c.retry(ctx, shrinkTries, func() error {
		err := try(size)
		if Is(err, Overloaded) {
			size = max(size/2, 1)
		}
		return err
	})
	return size, err
}

// inBatches hands the items to fetch, a batch at a time. It stops at a batch that keeps failing.
func inBatches[T any](ctx context.Context, c *Client, items []T, size int, fetch func([]T) error) (used int, err error) {
	for len(items) > 0 && err == nil {
		first := min(size, len(items))
		used, err = c.readShrinking(ctx, first, func(size int) error { return fetch(items[:size]) })
		if used < first {
			size = used
		}
		items = items[used:]
	}
	return size, err
}

// batchSize remembers what GitHub last coped with, so that each batch need not time out to learn it.
type batchSize struct {
	mu     sync.Mutex
	shrunk int
	when   time.Time
}

func (b *batchSize) get() int {
	const memory = 5 * time.Minute
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.when) < memory {
		return b.shrunk
	}
	return BatchSize
}

func (b *batchSize) learn(size int) {
	if size < b.get() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.shrunk, b.when = size, time.Now()
	}
}

// write tries once. Whether a failure may be repeated is the outbox's decision.
func (c *Client) write(ctx context.Context, try func() error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if err := sleep(ctx, c.options.WriteSpacing-time.Since(c.wroteAt)); err != nil {
		return &Error{Fault: Offline, unsent: true, message: "stopped before sending"}
	}
	err := try()
	c.wroteAt = time.Now()
	if errors.As(err, new(*github.AcceptedError)) {
		return nil
	}
	return settle(ctx, err)
}

// pages reads a REST list to its end.
func pages[T any](ctx context.Context, c *Client, get func(github.ListOptions) ([]T, *github.Response, error)) (all []T, err error) {
	for page := 1; page > 0 && err == nil; {
		err = c.read(ctx, func() error {
			items, reply, err := get(github.ListOptions{Page: page, PerPage: 100})
			if err == nil {
				all, page = append(all, items...), reply.NextPage
			}
			return err
		})
	}
	return all, err
}
