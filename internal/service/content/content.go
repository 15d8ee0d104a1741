// Package content gives diffs, trees and blobs. They follow from commit ids, so each is fetched once
// and then stored.
package content

import (
	"context"

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/flight"
	"revq/internal/store"
)

// Source is where content comes from.
type Source interface {
	changes.Source
	// PullFiles lists more files than a comparison does, up to a limit of its own.
	PullFiles(ctx context.Context, b pr.Brief) (files []diff.File, isAtLimit bool, err error)
	Files(ctx context.Context, repo string, commit diff.OID) (diff.FileList, error)
	SmallBlobs(ctx context.Context, repo string, ids []diff.OID) (map[diff.OID]diff.Blob, error)
	Blame(ctx context.Context, repo string, commit diff.OID, path string) ([]pr.BlameRange, error)
	CommitPulls(ctx context.Context, repo string, commits []diff.OID) ([]pr.Brief, error)
}

// Service is safe for concurrent use. The diffs that it returns are shared: do not change them.
type Service struct {
	source  Source
	store   *store.Store
	flights flight.Group
}

// New makes a Service.
func New(source Source, st *store.Store) *Service {
	return &Service{source: source, store: st}
}
