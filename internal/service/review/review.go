// Package review is what a reviewer says: drafts, verdicts, comments and suggestions, and the guards on them.
package review

import (
	"revq/ghclient"
	"revq/internal/rules/conventions"
	"revq/internal/service/analysis"
	"revq/internal/service/content"
	"revq/internal/service/marks"
	"revq/internal/service/outbox"
	"revq/internal/service/pulls"
	"revq/internal/store"
)

// LongestBody is GitHub's limit on a comment, in characters.
const LongestBody = 65536

// Service is safe for concurrent use.
type Service struct {
	github   *ghclient.Client
	store    *store.Store
	pulls    *pulls.Service
	content  *content.Service
	analysis *analysis.Service
	marks    *marks.Service
	outbox   *outbox.Outbox
	registry *conventions.Registry
}

// Deps are what a Service is built on.
type Deps struct {
	GitHub      *ghclient.Client
	Store       *store.Store
	Conventions *conventions.Registry
	Outbox      *outbox.Outbox
	Pulls       *pulls.Service
	Content     *content.Service
	Analysis    *analysis.Service
	Marks       *marks.Service
}

// New makes a Service.
func New(deps Deps) *Service {
	return &Service{
		github:   deps.GitHub,
		store:    deps.Store,
		registry: deps.Conventions,
		outbox:   deps.Outbox,
		pulls:    deps.Pulls,
		content:  deps.Content,
		analysis: deps.Analysis,
		marks:    deps.Marks,
	}
}
