package content

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"revq/ghclient"
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/flight"
	"revq/internal/store"
)

var entryTable = store.Table[diff.Entry]{Name: "entry"}

// Entry looks up one file of a commit. It fails if there is none.
func (s *Service) Entry(ctx context.Context, repo string, commit diff.OID, path string) (diff.Entry, error) {
	key := string(commit) + ":" + path
	return flight.Do(ctx, &s.flights, "entry "+key, func() (diff.Entry, error) {
		if entry, ok := entryTable.Get(s.store, key); ok {
			return entry, nil
		}
		entries, err := s.Repo(repo).Entries(ctx, commit, path)
		if err != nil {
			return diff.Entry{}, err
		}
		if !entries[path].Exists() {
			return diff.Entry{}, changes.UnknowableError("GitHub has no such file at " + commit.Short())
		}
		entryTable.Put(s.store, key, entries[path])
		return entries[path], nil
	})
}

// TextUpTo reads a text file. One with more bytes than the limit is refused, and not downloaded.
func (s *Service) TextUpTo(ctx context.Context, repo string, entry diff.Entry, limit int64) (string, error) {
	if entry.Mode == diff.Submodule {
		return "", changes.UnknowableError("it is a submodule, at " + entry.ID.Short())
	}
	blobs, err := s.SmallBlobs(ctx, repo, []diff.OID{entry.ID})
	blob, found := blobs[entry.ID]
	errBinary := changes.UnknowableError("it is a binary file of " + diff.FormatSize(blob.Size))
	switch {
	case !found:
		return "", cmp.Or(err, changes.ErrGone)
	case blob.Binary && (!blob.MayBeUTF16() || blob.Size > limit):
		return "", errBinary
	case blob.Size > limit:
		const tooLarge = "it has %s, and at most %s is read here"
		return "", changes.UnknowableError(fmt.Sprintf(tooLarge, diff.FormatSize(blob.Size), diff.FormatSize(limit)))
	case blob.IsText():
		return blob.Text, nil
	}
	texts, err := s.Texts(ctx, repo, entry.ID)
	switch {
	case err == nil:
		return texts[0], nil
	case blob.Binary && !IsUnreachable(err): // it was not UTF-16
		return "", errBinary
	}
	return "", err
}

// largestSource bounds a file that is read without being asked for by name.
const largestSource = 1_000_000

func (s *Service) textAt(ctx context.Context, repo string, commit diff.OID, path string, limit int64) (string, error) {
	entry, err := s.Entry(ctx, repo, commit, path)
	if err != nil {
		return "", err
	}
	return s.TextUpTo(ctx, repo, entry, limit)
}

// Excerpt gives a permalink's lines, or those of them that its file has.
func (s *Service) Excerpt(ctx context.Context, link pr.Permalink) ([]string, error) {
	text, err := s.textAt(ctx, link.RepoName(), link.Commit, link.Path, largestSource)
	if err != nil {
		return nil, err
	}
	var lines []string
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number >= link.First && number <= link.Last {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	if len(lines) == 0 {
		return nil, changes.UnknowableError("the file has only " + pr.Plural(number, "line"))
	}
	return lines, nil
}

// IsUnreachable reports whether a failure is one of reaching GitHub, and not of what was asked for.
func IsUnreachable(err error) bool { return ghclient.IsTransient(err) || ghclient.StopsAll(err) }
