package joblog

import (
	"context"
	"fmt"
	"io"

	"revq/ghclient"
	"revq/internal/rules/ci"
)

// actionsJob is a job of GitHub Actions, whose log comes through GitHub's API.
type actionsJob struct {
	github *ghclient.Client
	repo   string
	job    ci.Job
}

func (actionsJob) system() ci.System { return ci.GitHubActions }

func (a actionsJob) list(context.Context) (listing, error) {
	return listing{sources: []source{{read: a.read}}}, nil
}

func (a actionsJob) read(ctx context.Context, consume func(io.Reader) error) error {
	err := a.github.Log(ctx, a.repo, a.job.ID, consume)
	if ghclient.Is(err, ghclient.Missing) {
		return fmt.Errorf("%s has no log: it is still running, or the log has expired", a.job.Name)
	}
	return err
}
