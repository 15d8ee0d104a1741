package ghclient

import (
	"context"
	"strconv"
	"strings"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/diff"
)

// Files lists every file of a commit, in one request. GitHub cuts the list at 100,000 entries or 7 MB.
func (c *Client) Files(ctx context.Context, repo string, commit diff.OID) (diff.FileList, error) {
	owner, name := ownerAndName(repo)
	var tree *github.Tree
	err := c.read(ctx, func() (err error) {
		tree, _, err = c.rest.Git.GetTree(ctx, owner, name, string(commit), true)
		return err
	})
	if err != nil {
		return diff.FileList{}, err
	}
	list := diff.FileList{Cut: tree.GetTruncated()}
	for _, entry := range tree.Entries {
		mode, err := strconv.ParseUint(entry.GetMode(), 8, 32)
		if err != nil || entry.GetType() != "blob" {
			continue
		}
		list.Files = append(list.Files, diff.TreeFile{
			Path:  entry.GetPath(),
			Entry: diff.Entry{ID: diff.OID(entry.GetSHA()), Mode: diff.Mode(mode)},
			Size:  int64(entry.GetSize()),
		})
	}
	return list, nil
}

// SmallBlobs is Blobs with no request for a single file. One that GraphQL does not give exactly, as past
// 512 kB, is TooLarge and has only its start as Text.
func (c *Client) SmallBlobs(ctx context.Context, repo string, ids []diff.OID) (map[diff.OID]diff.Blob, error) {
	const startSize = 2000
	nodes, err := c.blobNodes(ctx, repo, ids)
	blobs := make(map[diff.OID]diff.Blob, len(ids))
	for _, id := range ids {
		switch node := nodes[string(id)]; {
		case node == nil:
		case node.IsBinary:
			blobs[id] = diff.Blob{Size: node.ByteSize, Binary: true}
		case diff.BlobID(node.Text) == id:
			blobs[id] = diff.BlobOf(node.Text)
		default:
			start := strings.Clone(node.Text[:min(len(node.Text), startSize)])
			blobs[id] = diff.Blob{Text: start, Size: node.ByteSize, TooLarge: true}
		}
	}
	return blobs, err
}
