// Package around shows the code around a change, with no clone: any file of the repository, an
// outline of the change, a name's definition and uses, and a line's last commit.
//
// Each screen opens for the key that asks, and fills in as its reads end.
package around

import (
	"context"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/tui/internal/ui"
)

// Content reads the repository.
type Content interface {
	Changes(context.Context, pr.Brief) (*diff.Set, error)
	Files(ctx context.Context, repo string, commit diff.OID) (diff.FileList, error)
	Entry(ctx context.Context, repo string, commit diff.OID, path string) (diff.Entry, error)
	TextUpTo(ctx context.Context, repo string, entry diff.Entry, limit int64) (string, error)
	Outlines(ctx context.Context, repo string, files []*diff.File) []content.FileOutline
	Uses(ctx context.Context, repo, name string, files []*diff.File) []content.FileUses
	Blame(context.Context, pr.Permalink) (pr.BlameRange, error)
	PullOf(ctx context.Context, repo string, commit diff.OID) (*pr.Brief, error)
	FindReplayed(ctx context.Context, file *diff.File, line pr.Permalink, commits ...diff.OID) (pr.Permalink, error)
}

// Options are the services, and the ways back to the pull request's screen.
type Options struct {
	Content Content
	// Targets are those of that screen, so that an action here is for the head that it shows.
	Targets func() []ui.Target
	// ShowLine and ShowCommit close all that is open over that screen.
	ShowLine   func(path string, side pr.Side, line int)
	ShowCommit func(pr.Event)
	OpenPull   func(pr.Ref)
	Browse     func(url string)
	Copy       func(url string)
}

// Browser opens the screens for one pull request.
type Browser struct {
	Options
	host ui.Host
}

// New makes a Browser.
func New(host ui.Host, options Options) *Browser { return &Browser{Options: options, host: host} }

func linkTo(d *pr.Detail, commit diff.OID, path string, line int) pr.Permalink {
	return pr.Permalink{RepoURL: d.RepoURL(), Commit: commit, Path: path, First: line, Last: line}
}
