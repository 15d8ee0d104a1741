package outbox

import (
	"context"
	"sync"
	"time"
)

// patience is how long GitHub may take to apply a write, with a second to spare.
const patience = 11 * time.Second

// doubts times the wait for a write whose reply was lost. No stored time can, since the clock may have
// been set in between: the wait starts when this process learns of the write, on the monotonic clock.
type doubts struct {
	mu      sync.Mutex
	learned map[attempt]time.Time
}

type attempt struct {
	action string
	number int
}

// end is the time after which the action's last request can no longer arrive.
func (d *doubts) end(a Action) time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := attempt{a.ID, a.Attempts}
	if d.learned == nil {
		d.learned = map[attempt]time.Time{}
	}
	if d.learned[key].IsZero() {
		d.learned[key] = time.Now()
	}
	return d.learned[key].Add(patience)
}

func sleepUntil(ctx context.Context, when time.Time) error {
	select {
	case <-time.After(time.Until(when)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
