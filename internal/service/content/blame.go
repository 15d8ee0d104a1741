package content

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/ghclient"
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/flight"
	"revq/internal/store"
)

var (
	blameTable      = store.Table[[]pr.BlameRange]{Name: "blame"}
	mergedPullTable = store.Table[pr.Brief]{Name: "merged-pull"}
)

// Blame tells which commit last changed a link's first line.
func (s *Service) Blame(ctx context.Context, line pr.Permalink) (pr.BlameRange, error) {
	key := string(line.Commit) + ":" + line.Path
	ranges, err := flight.Do(ctx, &s.flights, "blame "+key, func() ([]pr.BlameRange, error) {
		if ranges, ok := blameTable.Get(s.store, key); ok {
			return ranges, nil
		}
		ranges, err := s.source.Blame(ctx, line.RepoName(), line.Commit, line.Path)
		if len(ranges) > 0 {
			blameTable.Put(s.store, key, ranges)
		}
		return ranges, err
	})
	if err != nil {
		return pr.BlameRange{}, err
	}
	at := slices.IndexFunc(ranges, func(r pr.BlameRange) bool { return r.First <= line.First && line.First <= r.Last })
	if at < 0 {
		return pr.BlameRange{}, fmt.Errorf("GitHub names no commit for %s at %s", line.Place(), line.Commit.Short())
	}
	return ranges[at], nil
}

// PullOf finds the pull request that brought a commit. It is nil if GitHub knows none.
func (s *Service) PullOf(ctx context.Context, repo string, commit diff.OID) (*pr.Brief, error) {
	key := repo + " " + string(commit)
	if pull, ok := mergedPullTable.Get(s.store, key); ok {
		return &pull, nil
	}
	pulls, err := s.source.CommitPulls(ctx, repo, []diff.OID{commit})
	pull := pr.OriginatingPull(pulls)
	if pull != nil && pull.State == pr.Merged { // any other answer may yet change
		mergedPullTable.Put(s.store, key, *pull)
	}
	return pull, err
}

// FindReplayed finds a deleted line of a file whose old side is a replay, and so is in no commit.
// It gives the link with the first of the commits that has the line, and with its number there.
func (s *Service) FindReplayed(
	ctx context.Context, file *diff.File, line pr.Permalink, commits ...diff.OID,
) (pr.Permalink, error) {
	repo := line.RepoName()
	texts, err := s.Texts(ctx, repo, file.New.ID)
	if err != nil {
		return line, err
	}
	hunks, err := diff.Parse(file.Patch)
	if err != nil {
		return line, err
	}
	replayed := diff.Revert(texts[0], hunks)
	for _, commit := range commits {
		text, err := s.textAt(ctx, repo, commit, line.Path, ghclient.LargestBlob)
		if err != nil && !errors.As(err, new(changes.UnknowableError)) {
			return line, err
		}
		if shift, isThere := diff.Follow(replayed, text, line.First, line.First); isThere {
			line.Commit = commit
			line.First += shift
			line.Last = line.First
			return line, nil
		}
	}
	return line, errors.New("no commit was found that has this line")
}
