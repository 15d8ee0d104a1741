// Package flight does a read once for all who want it at the same time.
package flight

import (
	"context"
	"fmt"

	"golang.org/x/sync/singleflight"

	"revq/ghclient"
)

// Group holds the reads that are under way. Its zero value is ready to use.
type Group struct{ calls singleflight.Group }

// Do runs work, or waits for the call with the same key that is running. Only callers of the same
// urgency share a call, since background work may be waiting for its part of the rate limit.
func Do[T any](ctx context.Context, group *Group, key string, work func() (T, error)) (T, error) {
	key = fmt.Sprint(ghclient.UrgencyOf(ctx), " ", key)
	result, err, _ := group.calls.Do(key, func() (any, error) { return work() })
	return result.(T), err
}
