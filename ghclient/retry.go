package ghclient

import (
	"context"
	"errors"
	"time"

	"github.com/google/go-github/v62/github"
)

const (
	readTries    = 3
	firstBackoff = 200 * time.Millisecond
)

// read tries a request that is safe to repeat.
func (c *Client) read(ctx context.Context, try func() error) error {
	return c.retry(ctx, readTries, try)
}

// retry repeats a request while it may yet succeed. One that GitHub finds too large has its own
// number of tries: more if it shrinks, and one if the caller has another way.
func (c *Client) retry(ctx context.Context, tooLargeTries int, try func() error) error {
	err := unwrapFailure(ctx, try())
	for tries := 1; isWorthRetrying(ctx, err); tries++ {
		most := readTries
		if isTooLarge(err) {
			most = tooLargeTries
		}
		if tries >= most {
			break
		}
		unlist := c.retries.add(UrgencyOf(ctx), err)
		err = sleep(ctx, firstBackoff<<(tries-1))
		if err == nil {
			err = unwrapFailure(ctx, try())
		}
		unlist()
	}
	return err
}

func isWorthRetrying(ctx context.Context, err error) bool {
	var failure *Error
	if !errors.As(err, &failure) || !IsTransient(err) {
		return false
	}
	return !isAwaited(UrgencyOf(ctx)) || time.Until(failure.until) <= maxRateLimitWait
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
	return unwrapFailure(ctx, err)
}

// restPage asks for one page of a REST list.
type restPage[T any] func(github.ListOptions) ([]T, *github.Response, error)

// pages reads a REST list to its end.
func pages[T any](ctx context.Context, c *Client, get restPage[T]) (all []T, err error) {
	for page := 1; page > 0 && err == nil; {
		err = c.read(ctx, func() error {
			items, reply, err := get(github.ListOptions{Page: page, PerPage: 100})
			if err != nil {
				return err
			}
			all = append(all, items...)
			page = reply.NextPage
			return nil
		})
	}
	return all, err
}
