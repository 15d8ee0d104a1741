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
	silenceLimit = 15 * time.Second // GitHub gives up on a request after 10 s
	maxReplySize = 1 << 30
)

// transport is the transport under both APIs: it adds the token, waits for a turn, and turns every
// failure into an *Error.
type transport struct {
	endpoint   Endpoint
	next       http.RoundTripper
	token      tokenCache
	budget     budget
	clock      serverClock
	debug      *log.Logger
	partialSSO *atomic.Bool
}

func newTransport(endpoint Endpoint, options Options, partialSSO *atomic.Bool) *transport {
	t := &transport{endpoint: endpoint, next: options.Transport, partialSSO: partialSSO}
	t.token.find = options.Token
	if t.next == nil {
		network := http.DefaultTransport.(*http.Transport).Clone()
		slots := allowances[Now].inFlight
		network.MaxIdleConnsPerHost = slots[restAPI] + slots[graphAPI]
		t.next = network
	}
	if options.Debug != nil {
		t.debug = log.New(options.Debug, "", log.Ltime|log.Lmicroseconds)
	}
	return t
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ours := request.URL.Scheme == t.endpoint.rest.Scheme && strings.EqualFold(request.URL.Host, t.endpoint.rest.Host)
	api := restAPI
	if ours && request.URL.Path == t.endpoint.graphql.Path {
		api = graphAPI
	}
	turn, token, err := t.awaitTurn(request.Context(), api)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(request.Context())
	watch := &watchedBody{timer: time.AfterFunc(silenceLimit, cancel)}
	watch.done = func() {
		cancel()
		turn.release()
	}
	request = request.Clone(ctx)
	request.Header.Set("User-Agent", "revq")
	if ours {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := t.next.RoundTrip(request)
	took := turn.answered()
	noteServerTime(ctx, took)
	t.trace(request, reply, took)
	if err != nil {
		silent := ctx.Err() != nil
		_ = watch.Close()
		if silent {
			return nil, silenceError(t.endpoint.Host)
		}
		return nil, networkError(request.URL.Host, err)
	}
	watch.body = http.MaxBytesReader(nil, reply.Body, maxReplySize)
	reply.Body = watch
	if ours {
		t.budget.observe(api, reply.Header, took)
		t.clock.observe(reply.Header)
	}
	if err := t.inspect(request, reply, api, ours); err != nil {
		_ = watch.Close()
		return nil, err
	}
	return reply, nil
}

// awaitTurn looks for the token twice: first so that a slow keyring is not counted as the server's
// time, and again since it may have been refused during the wait.
func (t *transport) awaitTurn(ctx context.Context, api api) (*turn, string, error) {
	if _, err := t.token.get(); err != nil {
		return nil, "", err
	}
	turn, err := t.budget.acquire(ctx, api)
	if err != nil {
		return nil, "", err
	}
	token, err := t.token.get()
	if err != nil {
		turn.release()
		return nil, "", err
	}
	return turn, token, nil
}

func (t *transport) inspect(request *http.Request, reply *http.Response, api api, ours bool) error {
	if strings.HasPrefix(reply.Header.Get("X-GitHub-SSO"), "partial-results") {
		t.partialSSO.Store(true)
	}
	restWriteSucceeded := api == restAPI && request.Method != http.MethodGet && reply.StatusCode == http.StatusOK
	if restWriteSucceeded && !strings.Contains(reply.Header.Get("Content-Type"), "json") {
		return &Error{
			Fault:   Unsteady,
			message: "something other than GitHub answered",
			advice:  "check the network, which may want you to sign in",
		}
	}
	if reply.StatusCode < http.StatusBadRequest {
		if api == restAPI {
			reply.Header.Del("X-RateLimit-Reset") // or go-github would invent refusals of its own
		}
		return nil
	}
	failure := t.statusError(reply)
	switch {
	case failure.Fault == SignedOut && ours:
		t.token.refuse(failure)
	case failure.Fault == SignedOut:
		failure.Fault = Forbidden // another host refused, so the token is not at fault
		failure.advice = ""
	case failure.Fault == Limited:
		t.budget.pause(api, failure.until)
	}
	return failure
}

type operationKey struct{}

// trace leaves out headers, bodies and query strings, which is where secrets are.
func (t *transport) trace(request *http.Request, reply *http.Response, took time.Duration) {
	if t.debug == nil {
		return
	}
	outcome := "no reply"
	if reply != nil {
		outcome = fmt.Sprintf("%d left=%q", reply.StatusCode, reply.Header.Get("X-RateLimit-Remaining"))
	}
	operation, _ := request.Context().Value(operationKey{}).(string)
	address := request.URL.Host + request.URL.EscapedPath()
	t.debug.Println(request.Method, address, operation, outcome, took.Round(time.Millisecond))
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
