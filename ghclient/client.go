// Package ghclient is the only code that speaks to GitHub. The types of go-github and GraphQL stop
// here. Reads are retried and kept within the rate limits; a write is tried once.
//
// It serves revq's own packages, whose types it returns, and is not an API for other programs.
package ghclient

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-github/v62/github"
)

// Options are the parts of a Client that callers may replace.
type Options struct {
	Token     func() (string, error)   // called on first use
	Transport http.RoundTripper        // nil for the network
	OnLogin   func(login string) error // called before the first reply is returned
	// OnCredential is told, after OnLogin, whom the token with this fingerprint belongs to.
	OnCredential func(credential, login string)
	Debug        io.Writer     // gets a line for each request
	WriteSpacing time.Duration // GitHub asks for a second between writes
	Pace         PaceStore     // nil to learn the pace afresh
}

// Client is safe for concurrent use.
type Client struct {
	endpoint  Endpoint
	options   Options
	http      *http.Client
	rest      *github.Client
	transport *transport

	pace       pace
	retries    retryList
	splitPulls sync.Map // the keys of the pull requests that are too large to read at once

	writing sync.Mutex
	wroteAt time.Time

	mu      sync.Mutex
	login   string
	missing []string // optional fields that this server or token lacks
	sso     atomic.Bool
}

// New makes no request, and does not look for the token yet.
func New(endpoint Endpoint, options Options) *Client {
	c := &Client{endpoint: endpoint, options: options}
	c.pace.store = options.Pace
	c.transport = newTransport(endpoint, options, &c.sso)
	c.http = &http.Client{Transport: c.transport, CheckRedirect: checkRedirect}
	c.rest = github.NewClient(c.http)
	c.rest.BaseURL = endpoint.rest
	return c
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case next.Method != via[0].Method:
		return &Error{Fault: Rejected, message: "the repository has moved", advice: "refresh, then try again"}
	case next.URL.Scheme != "https" && !isLoopback(next.URL.Hostname()), len(via) > 5:
		return &Error{Fault: Rejected, message: "GitHub redirected to an address that revq will not follow"}
	}
	return nil
}

// Login asks whom the token belongs to, unless a reply has said so already.
func (c *Client) Login(ctx context.Context) (string, error) {
	if login := c.knownLogin(); login != "" {
		return login, nil
	}
	problems, err := query(ctx, c, "Viewer", nil, &struct{}{})
	if login := c.knownLogin(); login != "" || err != nil {
		return login, err
	}
	return "", cmp.Or(problems.first(), errors.New("GitHub did not say whom the token belongs to"))
}

func (c *Client) knownLogin() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.login
}

func (c *Client) sawLogin(login string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if login == "" || login == c.login {
		return nil
	}
	if c.options.OnLogin != nil {
		if err := c.options.OnLogin(login); err != nil {
			return err
		}
	}
	if c.options.OnCredential != nil {
		c.options.OnCredential(c.Credential(), login)
	}
	c.login = login
	return nil
}

// SignInAgain looks for the token anew, if the last one was refused.
func (c *Client) SignInAgain() {
	if c.transport.token.forget() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.login = ""
	}
}

// Health is what the token can do.
type Health struct {
	Scopes      []string // empty for a fine-grained token
	REST, Graph Quota    // zero where the server sets no limits
	Server      string   // an Enterprise Server's version
}

// Quota is an hourly limit, and what is left of it.
type Quota struct{ Left, Limit int }

// Health asks for the token's scopes and limits.
func (c *Client) Health(ctx context.Context) (health Health, err error) {
	err = c.read(ctx, func() error {
		_, reply, err := c.rest.Users.Get(ctx, "")
		if err == nil {
			health.Scopes = strings.Fields(strings.ReplaceAll(reply.Header.Get("X-OAuth-Scopes"), ",", " "))
			health.Server = reply.Header.Get("X-GitHub-Enterprise-Version")
		}
		return err
	})
	health.REST = c.transport.budget.quota(restAPI)
	health.Graph = c.transport.budget.quota(graphAPI)
	return health, err
}

func ownerAndName(repo string) (owner, name string) {
	owner, name, _ = strings.Cut(repo, "/")
	return owner, name
}
