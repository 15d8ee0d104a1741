package analysis

import (
	"context"
	"maps"
	"sync"
	"time"

	"revq/ghclient"
	"revq/internal/service/flight"
)

const recentFor = 10 * time.Minute

// recent remembers for a while what seldom changes. The zero value is ready to use.
type recent[T any] struct {
	flights flight.Group
	mu      sync.Mutex
	byKey   map[string]recentRead[T]
}

type recentRead[T any] struct {
	value T
	err   error
	at    time.Time
}

// get also remembers a refusal, so that a list does not ask again for each row.
func (r *recent[T]) get(ctx context.Context, key string, read func(context.Context) (T, error)) (T, error) {
	return flight.Do(ctx, &r.flights, key, func() (T, error) {
		if last, ok := r.lookUp(key); ok {
			return last.value, last.err
		}
		value, err := read(ctx)
		if err == nil || ghclient.Is(err, ghclient.Forbidden, ghclient.Missing, ghclient.Rejected) {
			r.put(key, recentRead[T]{value: value, err: err, at: time.Now()})
		}
		return value, err
	})
}

func (r *recent[T]) lookUp(key string) (recentRead[T], bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	last, ok := r.byKey[key]
	return last, ok && !last.isOld()
}

func (r *recent[T]) put(key string, read recentRead[T]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byKey == nil {
		r.byKey = map[string]recentRead[T]{}
	}
	maps.DeleteFunc(r.byKey, func(_ string, other recentRead[T]) bool { return other.isOld() })
	r.byKey[key] = read
}

func (r recentRead[T]) isOld() bool { return time.Since(r.at) > recentFor }
