package fakehub

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"
)

// Pace is how long GitHub takes: a model, in which a reply costs time for each node in it. A paced
// Hub also sends limit headers, gives up on a request after 10 s, and refuses GraphQL past 60 s of
// server time in a minute.
type Pace struct {
	Request, Search, Compare time.Duration // for any request; more for a search; in all for a comparison
	Listed, Polled, Read     time.Duration // for a pull request: its scalars; with merge state and counts; with reviews and rules
	Talked                   time.Duration // more for its timeline and threads
	Check                    time.Duration // for a check or a suite
}

// Usual is GitHub on a usual day.
var Usual = Pace{
	Request: 200 * time.Millisecond, Search: 400 * time.Millisecond, Compare: 500 * time.Millisecond,
	Listed: 4 * time.Millisecond, Polled: 42 * time.Millisecond, Read: 56 * time.Millisecond,
	Talked: 18 * time.Millisecond, Check: 3800 * time.Microsecond,
}

// Busy is GitHub under load.
var Busy = Usual.Slower(2.4)

// Slower multiplies the cost of every node.
func (p Pace) Slower(factor float64) Pace {
	for _, cost := range []*time.Duration{&p.Listed, &p.Polled, &p.Read, &p.Talked, &p.Check} {
		*cost = time.Duration(float64(*cost) * factor)
	}
	return p
}

// cost counts the nodes of a reply by a field that only they have.
func (p Pace) cost(r *http.Request, reply string) time.Duration {
	if strings.Contains(r.URL.Path, "/compare/") {
		return p.Compare
	}
	count := func(field string) time.Duration { return time.Duration(strings.Count(reply, `"`+field+`"`)) }
	read := count("verdicts")
	polled := count("mergeStateStatus") - read
	listed := count("headRefOid") - polled - read
	talked := count("reviewThreads")
	checks := count("CheckRun") + count("StatusContext") + count("workflowRun") - count("checkSuite")
	pulls := listed*p.Listed + polled*p.Polled + read*p.Read + talked*p.Talked
	return p.Request + count("issueCount")*p.Search + pulls + checks*p.Check
}

// Load is what a paced Hub has been put through.
type Load struct {
	GraphTime         time.Duration
	Timeouts, Refused int
}

type span struct{ start, end time.Time }

type meter struct {
	Load
	spans []span
}

// Load reads the meter.
func (h *Hub) Load() (load Load) {
	h.Do(func() { load = h.meter.Load })
	return load
}

const longestRequest = 10 * time.Second

// spend accounts for a GraphQL request, and reports whether the last minute had room for it.
func (m *meter) spend(cost time.Duration) bool {
	now := time.Now()
	m.spans = slices.DeleteFunc(m.spans, func(s span) bool { return now.Sub(s.end) >= time.Minute })
	var spent time.Duration
	for _, s := range m.spans {
		spent += min(now.Sub(s.start), time.Minute) - max(now.Sub(s.end), 0)
	}
	if spent >= time.Minute {
		m.Refused++
		return false
	}
	if cost > longestRequest {
		m.Timeouts++
		cost = longestRequest
	}
	m.spans = append(m.spans, span{now, now.Add(cost)})
	m.GraphTime += cost
	return true
}

func (h *Hub) servePaced(w http.ResponseWriter, r *http.Request, body []byte) {
	reply := httptest.NewRecorder()
	h.serve(reply, r, body)
	cost := h.Pace.cost(r, reply.Body.String())
	hasRoom := true
	if r.URL.Path == "/graphql" {
		h.Do(func() { hasRoom = h.meter.spend(cost) })
	}
	if !hasRoom {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusForbidden)
		return
	}
	time.Sleep(min(cost, longestRequest))
	if cost > longestRequest {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	maps.Copy(w.Header(), reply.Header())
	w.Header().Set("X-RateLimit-Limit", "5000")
	w.Header().Set("X-RateLimit-Remaining", "5000")
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // the client may have gone
}
