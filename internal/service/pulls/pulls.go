// Package pulls keeps two copies of each pull request up to date: its row, which is small and is read
// for whole lists, and its details, which are read when it is opened.
//
// The copies are read at different times, and replies arrive out of order. Every rule for which of
// two reads wins is in reconcile.go, and every rule for what a screen shows is in snapshot.go.
package pulls

import (
	"sync"

	"revq/ghclient"
	"revq/internal/rules/conventions"
	"revq/internal/service/analysis"
	"revq/internal/service/flight"
	"revq/internal/store"
)

// Service is safe for concurrent use.
type Service struct {
	github   *ghclient.Client
	store    *store.Store
	analysis *analysis.Service
	registry *conventions.Registry
	flights  flight.Group
	details  sync.Mutex // held to replace stored details
	teams    knownTeams
}

// New makes a Service.
func New(github *ghclient.Client, st *store.Store, a *analysis.Service, registry *conventions.Registry) *Service {
	return &Service{github: github, store: st, analysis: a, registry: registry}
}

// Login is whose pull requests these are.
func (s *Service) Login() string { return s.store.Login() }
