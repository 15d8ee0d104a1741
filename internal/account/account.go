// Package account wires the services of one GitHub host, once, for the commands, the UI and the tests.
package account

import (
	"revq/ghclient"
	"revq/internal/rules/conventions"
	"revq/internal/service/analysis"
	"revq/internal/service/content"
	"revq/internal/service/inbox"
	"revq/internal/service/joblog"
	"revq/internal/service/landing"
	"revq/internal/service/marks"
	"revq/internal/service/outbox"
	"revq/internal/service/pulls"
	"revq/internal/service/related"
	"revq/internal/service/review"
	"revq/internal/store"
)

// Options say where an account is, and how to reach it.
type Options struct {
	Endpoint    ghclient.Endpoint
	Dirs        store.Dirs
	Conventions *conventions.Registry
	// Client gives the token and the transport. Open connects the rest of it to the store.
	Client ghclient.Options
}

// Account holds the services. Each uses only those that are listed before it.
type Account struct {
	Store  *store.Store
	GitHub *ghclient.Client

	Content  *content.Service
	Analysis *analysis.Service
	Marks    *marks.Service
	Logs     *joblog.Service
	Pulls    *pulls.Service
	Related  *related.Service
	Inbox    *inbox.Service

	Outbox  *outbox.Outbox
	Reviews *review.Service
	Landing *landing.Service
}

// Open makes no request. It fails only if the last login's state file cannot be used.
func Open(options Options) (*Account, error) {
	st, err := store.Open(options.Dirs, options.Endpoint.Host)
	if err != nil {
		return nil, err
	}
	client := options.Client
	client.OnLogin = st.Use
	client.OnCredential = st.RememberOwner
	client.Pace = st
	github := ghclient.New(options.Endpoint, client)

	a := &Account{Store: st, GitHub: github}
	a.Content = content.New(github, st)
	a.Analysis = analysis.New(github, st, a.Content, options.Conventions)
	a.Marks = marks.New(st)
	a.Logs = joblog.New(joblog.Deps{
		GitHub: github, Store: st, Conventions: options.Conventions, Transport: client.Transport,
	})
	a.Pulls = pulls.New(github, st, a.Analysis, options.Conventions)
	a.Related = related.New(related.Deps{GitHub: github, Store: st, Pulls: a.Pulls, Content: a.Content})
	a.Inbox = inbox.New(inbox.Deps{
		GitHub: github, Store: st, Pulls: a.Pulls, Content: a.Content, Analysis: a.Analysis, Marks: a.Marks,
	})
	a.Outbox = outbox.New(github, st)
	a.Reviews = review.New(review.Deps{
		GitHub: github, Store: st, Conventions: options.Conventions, Outbox: a.Outbox,
		Pulls: a.Pulls, Content: a.Content, Analysis: a.Analysis, Marks: a.Marks,
	})
	a.Landing = landing.New(landing.Deps{
		GitHub: github, Store: st, Conventions: options.Conventions, Outbox: a.Outbox, Related: a.Related,
		Pulls: a.Pulls, Content: a.Content, Analysis: a.Analysis, Marks: a.Marks,
	})
	return a, nil
}

// Close closes the account's files.
func (a *Account) Close() { a.Store.Close() }
