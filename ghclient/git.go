package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-github/v62/github"
	"github.com/sourcegraph/conc/pool"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

const (
	compareFileCap = 300
	pullFileCap    = 3000
	filesPerPage   = 50 // larger pages lose patches

	// LargestBlob is the size past which a file's content is not fetched.
	LargestBlob = 50_000_000
)

// Compare lists what head changes since its merge base with base. Files hold the paths, GitHub's
// patch where it is whole, and the new blob id; the modes and the old id are in the trees. If GitHub
// takes too long over the diff, the set is Cut before its first file.
func (c *Client) Compare(ctx context.Context, repo, base string, head diff.OID) (*diff.Set, error) {
	owner, name := ownerAndName(repo)
	oneCommit := &github.ListOptions{Page: 1, PerPage: 1}
	var comparison *github.CommitsComparison
	err := c.retry(ctx, 1, func() (err error) {
		comparison, _, err = c.rest.Repositories.CompareCommits(ctx, owner, name, base, string(head), oneCommit)
		if err == nil && comparison.GetMergeBaseCommit().GetSHA() == "" {
			return errNullNodes
		}
		return err
	})
	if isTooLarge(err) {
		return c.compareByCommits(ctx, repo, base, head)
	}
	if err != nil {
		return nil, err
	}
	return &diff.Set{
		From:    diff.OID(comparison.GetMergeBaseCommit().GetSHA()),
		To:      head,
		Commits: comparison.GetAheadBy(),
		Files:   filesOf(comparison.Files),
		Cut:     len(comparison.Files) >= compareFileCap,
	}, nil
}

// PullFiles lists up to 3,000 files. The listing cannot be pinned, so it fails if the head has moved.
func (c *Client) PullFiles(ctx context.Context, pull pr.Brief) (files []diff.File, cut bool, err error) {
	owner, name := ownerAndName(pull.Ref.Repo)
	listed := make([][]*github.CommitFile, pullFileCap/filesPerPage)
	fetch := func(page int) (last int, err error) {
		err = c.retry(ctx, 2, func() error {
			options := &github.ListOptions{Page: page, PerPage: filesPerPage}
			found, reply, err := c.rest.PullRequests.ListFiles(ctx, owner, name, pull.Ref.Number, options)
			if err != nil {
				return err
			}
			listed[page-1] = found
			last = min(reply.LastPage, len(listed))
			return nil
		})
		return last, err
	}
	last, err := fetch(1)
	group := pool.New().WithErrors().WithFirstError()
	for page := 2; page <= last; page++ {
		group.Go(func() error {
			_, err := fetch(page)
			return err
		})
	}
	if err := cmp.Or(err, group.Wait()); err != nil {
		return nil, false, err
	}
	now, _, err := c.Pulses(ctx, []pr.ID{pull.ID})
	if err == nil && (len(now) != 1 || !now[0].SameCommits(pull)) {
		const message = "the pull request was pushed to while its files were read"
		err = &Error{Fault: Unsteady, message: message, advice: "refresh"}
	}
	all := slices.Concat(listed...)
	return filesOf(all), len(all) >= pullFileCap, err
}

var ownPatchStatuses = []string{"added", "removed", "modified", "renamed", "changed"}

func filesOf(listed []*github.CommitFile) []diff.File {
	var files []diff.File
	for _, f := range listed {
		file := diff.File{
			Path:    f.GetFilename(),
			OldPath: f.GetFilename(),
			New:     diff.Entry{ID: diff.OID(f.GetSHA())},
			Added:   f.GetAdditions(),
			Deleted: f.GetDeletions(),
		}
		switch f.GetStatus() {
		case "renamed":
			file.OldPath = f.GetPreviousFilename()
		case "removed":
			file.New.ID = ""
			file.Removed = true
		}
		// JSON cannot carry bytes that are not UTF-8, and a copy's patch is against another file.
		if slices.Contains(ownPatchStatuses, f.GetStatus()) && !strings.ContainsRune(f.GetPatch(), '\uFFFD') {
			file.Patch = f.GetPatch()
		}
		files = append(files, file)
	}
	return files
}

// objects looks up git objects by expression, a document's worth of aliases to a request. An absent one is nil.
func objects[T any](
	ctx context.Context, c *Client, operation, repo string, kind itemKind, expressions []string,
) (map[string]*T, error) {
	aliases := kind.most
	all := make(map[string]*T, len(expressions))
	var mu sync.Mutex
	fetch := func(ctx context.Context, batch []string) error {
		values := repoVariables(repo, variables{})
		for n := range aliases {
			isUsed := n < len(batch)
			values[fmt.Sprint("on_", n)] = isUsed
			values[alias(n)] = ""
			if isUsed {
				values[alias(n)] = batch[n]
			}
		}
		var data struct{ Repository map[string]*T }
		found, err := ask(ctx, c, operation, values, &data)
		if err = cmp.Or(err, found.first()); err != nil || data.Repository == nil {
			return cmp.Or(err, errGone)
		}
		mu.Lock()
		defer mu.Unlock()
		for n, expression := range batch {
			all[expression] = data.Repository[alias(n)]
		}
		return nil
	}
	const batchesAtOnce = 4
	group := pool.New().WithErrors().WithFirstError().WithMaxGoroutines(batchesAtOnce)
	for batch := range slices.Chunk(expressions, aliases) {
		group.Go(func() error { return batcher[string]{kind: kind, read: fetch}.run(ctx, c, batch) })
	}
	return all, group.Wait()
}

// Trees lists directories. One that does not exist is nil.
func (c *Client) Trees(ctx context.Context, repo string, folders []diff.Folder) (map[diff.Folder]diff.Tree, error) {
	expressions := make([]string, len(folders))
	for i, folder := range folders {
		expressions[i] = string(folder.Commit) + ":" + folder.Path
	}
	nodes, err := objects[struct {
		Entries []struct {
			Name string
			Oid  diff.OID
			Mode diff.Mode
		}
	}](ctx, c, "Trees", repo, treeObjects, expressions)
	if err != nil {
		return nil, err
	}
	trees := make(map[diff.Folder]diff.Tree, len(folders))
	for i, folder := range folders {
		if node := nodes[expressions[i]]; node != nil {
			trees[folder] = make(diff.Tree, len(node.Entries))
			for _, entry := range node.Entries {
				trees[folder][entry.Name] = diff.Entry{ID: entry.Oid, Mode: entry.Mode}
			}
		}
	}
	return trees, nil
}

type blobNode struct {
	ByteSize int64
	IsBinary bool
	Text     string
}

func (c *Client) blobNodes(ctx context.Context, repo string, ids []diff.OID) (map[string]*blobNode, error) {
	expressions := make([]string, len(ids))
	for i, id := range ids {
		expressions[i] = string(id)
	}
	return objects[blobNode](ctx, c, "Blobs", repo, blobObjects, expressions)
}

// Blobs reads files by id; one that GitHub no longer has is left out. GraphQL's text may be cut or
// re-encoded, so whatever does not hash to its id is fetched again, raw.
func (c *Client) Blobs(ctx context.Context, repo string, ids []diff.OID) (map[diff.OID]diff.Blob, error) {
	const mostRawBytes = 4 * LargestBlob
	nodes, err := c.blobNodes(ctx, repo, ids)
	if err != nil {
		return nil, err
	}
	read, rawBytes := make([]*diff.Blob, len(ids)), int64(0)
	group := pool.New().WithErrors().WithFirstError()
	for i, id := range ids {
		switch node := nodes[string(id)]; {
		case node == nil:
		case node.IsBinary:
			read[i] = &diff.Blob{Size: node.ByteSize, Binary: true}
		case diff.BlobID(node.Text) == id:
			read[i] = new(diff.BlobOf(node.Text))
		case node.ByteSize > LargestBlob || rawBytes+node.ByteSize > mostRawBytes:
			read[i] = &diff.Blob{Size: node.ByteSize, TooLarge: true}
		default:
			rawBytes += node.ByteSize
			group.Go(func() error {
				content, err := c.rawBlob(ctx, repo, id, node.ByteSize)
				if err == nil {
					read[i] = new(diff.BlobOf(content))
				}
				return err
			})
		}
	}
	err = group.Wait()
	blobs := make(map[diff.OID]diff.Blob, len(ids))
	for i, blob := range read {
		if blob != nil {
			blobs[ids[i]] = *blob
		}
	}
	return blobs, err
}

// Bytes reads blobs of known sizes as they are, with a request for each. It returns what it has beside an error.
func (c *Client) Bytes(ctx context.Context, repo string, sizes map[diff.OID]int64) (map[diff.OID]string, error) {
	contents := make(map[diff.OID]string, len(sizes))
	var mu sync.Mutex
	group := pool.New().WithErrors().WithFirstError()
	for id, size := range sizes {
		group.Go(func() error {
			content, err := c.rawBlob(ctx, repo, id, size)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			contents[id] = content
			return nil
		})
	}
	err := group.Wait()
	return contents, err
}

// rawBlob downloads a blob straight into a string of its size. go-github's GetBlobRaw would grow a
// buffer by steps, and leave it to be copied once more.
func (c *Client) rawBlob(ctx context.Context, repo string, id diff.OID, size int64) (string, error) {
	var text strings.Builder
	err := c.read(ctx, func() error {
		request, err := c.rest.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/git/blobs/%s", repo, id), nil)
		if err != nil {
			return err
		}
		request.Header.Set("Accept", "application/vnd.github.v3.raw")
		text.Reset()
		text.Grow(int(max(size, 0)))
		if _, err := c.rest.Do(ctx, request, &text); err != nil {
			return err
		}
		if diff.BlobID(text.String()) != id {
			return fmt.Errorf("blob %s does not match its id", id.Short())
		}
		return nil
	})
	return text.String(), err
}
