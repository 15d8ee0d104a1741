// Package analysis works out what follows from a pull request's commits: its hidden Unicode, what it
// can run, who owns its files, and whether each review still speaks of its head. Results are stored by commit ids.
package analysis

import (
	"context"
	"time"

	"revq/internal/rules/conventions"
	"revq/internal/rules/diff"
	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/internal/store"
)

// GitHub is what analysis asks beside content.
type GitHub interface {
	Compare(ctx context.Context, repo, base string, head diff.OID) (*diff.Set, error)
	// BranchAsOf gives a revision that holds what the branch held then, or "" if there is none to trust.
	BranchAsOf(ctx context.Context, repo, branch string, when time.Time) (string, error)
	Memberships(ctx context.Context) (owners.Person, error)
	TeamsOf(ctx context.Context, org, login string) (owners.Person, error)
	Now() time.Time
}

// Service is safe for concurrent use.
type Service struct {
	github   GitHub
	store    *store.Store
	content  *content.Service
	registry *conventions.Registry
	owners   ownersMemory
}

// New makes a Service.
func New(github GitHub, st *store.Store, c *content.Service, registry *conventions.Registry) *Service {
	return &Service{github: github, store: st, content: c, registry: registry}
}

// AddStored gives a pull request the results that have been worked out already. It makes no request.
func (s *Service) AddStored(p *pr.Pull) {
	s.addStoredScan(p)
	s.addStoredFreshness(p)
}

// WithStored is a copy of the row with its whole scan, where the row itself lists only the worst findings.
func (s *Service) WithStored(row *pr.Pull) *pr.Pull {
	p := *row
	s.AddStored(&p)
	return &p
}
