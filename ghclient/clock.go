package ghclient

import (
	"net/http"
	"sync/atomic"
	"time"
)

// serverClock follows GitHub's time by the Date of its replies, since this machine's may be wrong.
type serverClock struct{ offset atomic.Int64 }

func (c *serverClock) observe(header http.Header) {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		c.offset.Store(int64(time.Until(date)))
	}
}

func (c *serverClock) now() time.Time {
	return time.Now().Round(0).Add(time.Duration(c.offset.Load()))
}

// Now is GitHub's time, to within a second or two. Before its first reply, it is this machine's.
func (c *Client) Now() time.Time { return c.transport.clock.now() }
