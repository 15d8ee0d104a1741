// Package related finds the pull requests that bear on one: the layers of its stack, the original
// that it backports, and its rivals. The rules are in the package of the same name under rules.
package related

import (
	"sync"

	"revq/ghclient"
	"revq/internal/service/content"
	"revq/internal/service/flight"
	"revq/internal/service/pulls"
	"revq/internal/store"
)

// Deps are what a Service is made from.
type Deps struct {
	GitHub  *ghclient.Client
	Store   *store.Store
	Pulls   *pulls.Service
	Content *content.Service
}

// Service is safe for concurrent use.
type Service struct {
	github  *ghclient.Client
	store   *store.Store
	pulls   *pulls.Service
	content *content.Service
	flights flight.Group

	notesMu    sync.Mutex
	notes      map[string]*note // by Ref.Key
	notesLogin string           // whose cache they were read from
}

// New makes a Service.
func New(deps Deps) *Service {
	return &Service{github: deps.GitHub, store: deps.Store, pulls: deps.Pulls, content: deps.Content}
}
