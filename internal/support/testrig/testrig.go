// Package testrig wires the real services to a fake GitHub, with faults in between. Only tests import it.
package testrig

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"revq/ghclient"
	"revq/internal/account"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/store"
	"revq/internal/support/fakehub"
)

// Request is one that reached the network.
type Request struct {
	Name string // a GraphQL operation, or a method and a path
	Body string
	At   time.Time
}

// IsWrite reports whether it may change something.
func (r Request) IsWrite() bool {
	return strings.Contains(r.Body, `"query":"mutation`) || strings.Contains(r.Name, " /") && !strings.HasPrefix(r.Name, "GET ")
}

// Fault may answer in GitHub's place. Forward passes the request on.
type Fault func(request Request, forward func() (*http.Response, error)) (*http.Response, error)

// Network is the transport between revq and the fake.
type Network struct {
	hub      *fakehub.Hub
	mu       sync.Mutex
	fault    Fault
	requests []Request
}

// Break puts a fault in the way of every request, or with nil takes it out.
func (n *Network) Break(fault Fault) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.fault = fault
}

// Take returns the requests since it was last called.
func (n *Network) Take() (requests []Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	requests, n.requests = n.requests, nil
	return requests
}

// RoundTrip implements http.RoundTripper.
func (n *Network) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	request := Request{r.Method + " " + r.URL.Path, string(body), time.Now()}
	if graph := (struct{ OperationName string }{}); json.Unmarshal(body, &graph) == nil && graph.OperationName != "" {
		request.Name = graph.OperationName
	}
	n.mu.Lock()
	fault := n.fault
	n.requests = append(n.requests, request)
	n.mu.Unlock()
	forward := func() (*http.Response, error) {
		r.Body = io.NopCloser(bytes.NewReader(body))
		return n.hub.RoundTrip(r)
	}
	if fault == nil {
		return forward()
	}
	return fault(request, forward)
}

// Reply is a response with headers given as name, value.
func Reply(status int, body string, headers ...string) (*http.Response, error) {
	reply := &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
	for pair := range slices.Chunk(headers, 2) {
		reply.Header.Set(pair[0], pair[1])
	}
	return reply, nil
}

// ErrReset is a connection that broke.
var ErrReset = errors.New("connection reset by peer")

// Offline fails every request.
func Offline(Request, func() (*http.Response, error)) (*http.Response, error) { return nil, ErrReset }

// On applies a fault to the first few requests whose name holds a text.
func On(name string, times int, fault Fault) Fault {
	var mu sync.Mutex
	return func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		mu.Lock()
		hit := times > 0 && strings.Contains(request.Name, name)
		if hit {
			times--
		}
		mu.Unlock()
		if hit {
			return fault(request, forward)
		}
		return forward()
	}
}

// Answer is a fault that gives one reply.
func Answer(status int, body string, headers ...string) Fault {
	return func(Request, func() (*http.Response, error)) (*http.Response, error) {
		return Reply(status, body, headers...)
	}
}

// LoseReply lets a request through, and loses what comes back.
func LoseReply(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
	if reply, err := forward(); err == nil {
		_ = reply.Body.Close()
	}
	return nil, ErrReset
}

// Rig is one running copy of revq.
type Rig struct {
	*account.Account
	Hub         *fakehub.Hub
	Network     *Network
	Dirs        store.Dirs
	Token       string
	Conventions *conventions.Registry
	t           testing.TB
}

// New starts a copy with empty files.
func New(t testing.TB, hub *fakehub.Hub) *Rig {
	// A cancelled read may still touch SQLite's files as the test ends, which t.TempDir takes for a failure.
	dir, err := os.MkdirTemp("", "revq-test-")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	dirs := store.Dirs{Cache: filepath.Join(dir, "cache"), State: filepath.Join(dir, "state")}
	return (&Rig{Hub: hub, Dirs: dirs, t: t}).Again()
}

// Again starts another copy on the same files.
func (r *Rig) Again() *Rig { return r.AgainWith("secret") }

// AgainWith is Again with another token.
func (r *Rig) AgainWith(token string) *Rig {
	rig := &Rig{Hub: r.Hub, Network: &Network{hub: r.Hub}, Dirs: r.Dirs, Token: token, Conventions: &conventions.Registry{}, t: r.t}
	endpoint, err := ghclient.Locate("https://github.example")
	Must(r.t, err)
	rig.Account, err = account.Open(account.Options{
		Endpoint: endpoint, Dirs: rig.Dirs, Conventions: rig.Conventions,
		Client: ghclient.Options{Token: func() (string, error) { return rig.Token, nil }, Transport: rig.Network},
	})
	Must(r.t, err)
	r.t.Cleanup(rig.Close)
	return rig
}

// Read refreshes a pull request, whole.
func (r *Rig) Read(repo string, number int) *pr.Detail {
	r.t.Helper()
	d, err := r.Pulls.Refresh(r.t.Context(), pr.Ref{Repo: repo, Number: number})
	Must(r.t, err)
	return r.Pulls.Enrich(r.t.Context(), d)
}

// Query parses a search.
func (r *Rig) Query(search string, repos ...string) query.Query {
	q, err := query.Parse(query.Saved{Name: "Test", Search: search, Repos: repos})
	Must(r.t, err)
	return q
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Says fails unless the error holds the text.
func Says(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one that says %q", err, text)
	}
}
