package ghclient

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// shrinkTries is enough to halve a full batch down to one item.
const shrinkTries = 5

type stopwatchKey struct{}

// withStopwatch has the transport note how long the server took over the context's first request.
func withStopwatch(ctx context.Context) (context.Context, *time.Duration) {
	took := new(time.Duration)
	return context.WithValue(ctx, stopwatchKey{}, took), took
}

func noteServerTime(ctx context.Context, took time.Duration) {
	if stopwatch, ok := ctx.Value(stopwatchKey{}).(*time.Duration); ok && *stopwatch == 0 {
		*stopwatch = took
	}
}

// isTooLarge reports whether a smaller request may succeed. GitHub refuses a large request itself,
// so silence is the network's doing.
func isTooLarge(err error) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.Fault == Overloaded && !failure.silent
}

// timedRequest makes one request, and says how many items came. If it says 0, its time is not learnt from.
type timedRequest func(context.Context) (items int, err error)

// timed makes one request for a number of items, and learns the pace from it.
func (c *Client) timed(ctx context.Context, kind itemKind, asked int, request timedRequest) error {
	ctx, took := withStopwatch(ctx)
	items, err := request(ctx)
	switch {
	case isTooLarge(err):
		c.pace.timedOut(kind, asked, *took)
	case err == nil && items > 0:
		c.pace.answered(kind, items, *took)
	}
	return err
}

// pageRequest asks for one page of at most this size, and says how many items came.
type pageRequest func(ctx context.Context, size int) (int, error)

// readPage reads one page, as large as the pace allows, and smaller each time that it times out.
func (c *Client) readPage(ctx context.Context, kind itemKind, most int, request pageRequest) error {
	return c.retry(ctx, shrinkTries, func() error {
		size := min(most, c.pace.size(kind))
		return c.timed(ctx, kind, size, func(ctx context.Context) (int, error) {
			items, err := request(ctx, size)
			if items < size {
				items = 0 // a short page's time is mostly overhead, and would make each item look slow
			}
			return items, err
		})
	})
}

// batcher reads items a batch at a time.
type batcher[T any] struct {
	kind   itemKind
	weight func(T) int // how many of kind an item holds; nil for one
	read   func(context.Context, []T) error
}

// take counts the first items that fit in a size, and their weight. One always fits.
func (b batcher[T]) take(items []T, size int) (count, total int) {
	for _, item := range items {
		weight := 1
		if b.weight != nil {
			weight = b.weight(item)
		}
		if count == BatchSize && b.weight != nil {
			break
		}
		if count > 0 && total+weight > size {
			break
		}
		count++
		total += weight
	}
	return count, total
}

// run reads all the items. One that times out even by itself is passed over, so that it does not
// hold up the rest; any other lasting failure ends the run.
func (b batcher[T]) run(ctx context.Context, c *Client, items []T) error {
	var passedOver error
	lastFailed := false
	for len(items) > 0 {
		count := 0
		err := c.retry(ctx, shrinkTries, func() error {
			var weight int
			count, weight = b.take(items, c.pace.size(b.kind))
			return c.timed(ctx, b.kind, weight, func(ctx context.Context) (int, error) {
				return weight, b.read(ctx, items[:count])
			})
		})
		oneBadItem := isTooLarge(err) && count == 1 && !lastFailed
		if err != nil && !oneBadItem {
			return err
		}
		lastFailed = err != nil
		passedOver = cmp.Or(passedOver, err)
		items = items[count:]
	}
	return passedOver
}
