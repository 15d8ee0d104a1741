package ghclient

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	graphInFlight = 4
	restInFlight  = 8
	silenceLimit  = 15 * time.Second // GitHub gives up on a request after 10 s
	longestReply  = 1 << 30
)

// guard is the transport under both APIs: it adds the token, waits for a turn, and turns every
// failure into an *Error.
type guard struct {
	endpoint    Endpoint
	next        http.RoundTripper
	token       tokenCache
	rest, graph *budget
	debug       *log.Logger
	partialSSO  *atomic.Bool
}

func newGuard(endpoint Endpoint, options Options, partialSSO *atomic.Bool) *guard {
	g := &guard{endpoint: endpoint, next: options.Transport, partialSSO: partialSSO, rest: newBudget(restInFlight, 900, 0), graph: newBudget(graphInFlight, 2000, time.Minute)}
	g.token.find = options.Token
	if g.next == nil {
		network := http.DefaultTransport.(*http.Transport).Clone()
		network.MaxIdleConnsPerHost = graphInFlight + restInFlight
		g.next = network
	}
	if options.Debug != nil {
		g.debug = log.New(options.Debug, "", log.Ltime|log.Lmicroseconds)
	}
	return g
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	ours := request.URL.Scheme == g.endpoint.rest.Scheme && strings.EqualFold(request.URL.Host, g.endpoint.rest.Host)
	limits := g.rest
	if ours && request.URL.Path == g.endpoint.graphql.Path {
		limits = g.graph
	}
	release, err := limits.acquire(request.Context())
	if err != nil {
		return nil, err
	}
	token, err := g.token.get()
	if err != nil {
		release()
		return nil, err
	}
	ctx, cancel := context.WithCancel(request.Context())
	watch := &watchedBody{timer: time.AfterFunc(silenceLimit, cancel), done: func() { cancel(); release() }}
	request = request.Clone(ctx)
	request.Header.Set("User-Agent", "revq")
	if ours {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	start := time.Now()
	reply, err := g.next.RoundTrip(request)
	g.trace(request, reply, start)
	if err != nil {
		silent := ctx.Err() != nil
		_ = watch.Close()
		if silent {
			return nil, &Error{Fault: Overloaded, message: fmt.Sprintf("%s did not answer within %s", g.endpoint.Host, silenceLimit), advice: "check the network"}
		}
		return nil, networkError(request.URL.Host, err)
	}
	watch.body, reply.Body = http.MaxBytesReader(nil, reply.Body, longestReply), watch
	if err := g.inspect(request, reply, limits, ours); err != nil {
		_ = watch.Close()
		return nil, err
	}
	return reply, nil
}

func (g *guard) inspect(request *http.Request, reply *http.Response, limits *budget, ours bool) error {
	limits.observe(reply.Header)
	if strings.HasPrefix(reply.Header.Get("X-GitHub-SSO"), "partial-results") {
		g.partialSSO.Store(true)
	}
	if request.Method != http.MethodGet && reply.StatusCode == http.StatusOK && limits == g.rest && !strings.Contains(reply.Header.Get("Content-Type"), "json") {
		return &Error{Fault: Unsteady, message: "something other than GitHub answered", advice: "check the network, which may want you to sign in"}
	}
	if reply.StatusCode < http.StatusBadRequest {
		if limits == g.rest {
			reply.Header.Del("X-RateLimit-Reset") // or go-github would invent refusals of its own
		}
		return nil
	}
	failure := g.statusError(reply)
	switch {
	case failure.Fault == SignedOut && ours:
		g.token.refuse(failure)
	case failure.Fault == SignedOut:
		failure.Fault, failure.advice = Forbidden, ""
	case failure.Fault == Limited:
		limits.pause(failure.until)
	}
	return failure
}

type operationKey struct{}

// trace leaves out headers, bodies and query strings, which is where secrets are.
func (g *guard) trace(request *http.Request, reply *http.Response, start time.Time) {
	if g.debug == nil {
		return
	}
	outcome := "no reply"
	if reply != nil {
		outcome = fmt.Sprintf("%d left=%q", reply.StatusCode, reply.Header.Get("X-RateLimit-Remaining"))
	}
	operation, _ := request.Context().Value(operationKey{}).(string)
	g.debug.Println(request.Method, request.URL.Host+request.URL.EscapedPath(), operation, outcome, time.Since(start).Round(time.Millisecond))
}

// watchedBody gives up on a reply that falls silent, however long a steady one takes.
type watchedBody struct {
	body  io.ReadCloser
	timer *time.Timer
	done  func()
	once  sync.Once
}

func (w *watchedBody) Read(p []byte) (int, error) {
	w.timer.Reset(silenceLimit)
	defer w.timer.Stop() // a slow reader is not a silent server
	return w.body.Read(p)
}

func (w *watchedBody) Close() (err error) {
	w.timer.Stop()
	if w.body != nil {
		err = w.body.Close()
	}
	w.once.Do(w.done)
	return err
}

// tokenCache stops all requests after a 401, since repeating them gets the user locked out.
type tokenCache struct {
	find    func() (string, error)
	mu      sync.Mutex
	token   string
	refusal error
}

func (t *tokenCache) get() (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.token == "" && t.refusal == nil {
		t.token, t.refusal = t.find()
	}
	return t.token, t.refusal
}

func (t *tokenCache) refuse(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.token, t.refusal = "", err
}

func (t *tokenCache) forget() (wasRefused bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	wasRefused, t.refusal = t.refusal != nil, nil
	return wasRefused
}
