// Package changes works out what differs between commits from a repository's API alone, also where
// that API cuts its answers short.
package changes

import (
	"context"
	"maps"
	"path"
	"slices"

	"revq/internal/rules/diff"
)

// Source is the little that is needed of a repository. GitHub stands behind it, or real git in tests.
type Source interface {
	// Compare lists the change from the merge base to head. Of the entries, only New.ID need be set.
	Compare(ctx context.Context, repo, base string, head diff.OID) (*diff.Set, error)
	// Steps lists the commits from one to another, oldest first; none if they are not one line.
	Steps(ctx context.Context, repo string, from, to diff.OID) ([]diff.OID, error)
	// Trees leaves out the folders that do not exist.
	Trees(ctx context.Context, repo string, folders []diff.Folder) (map[diff.Folder]diff.Tree, error)
	// Blobs leaves out those that are gone.
	Blobs(ctx context.Context, repo string, ids []diff.OID) (map[diff.OID]diff.Blob, error)
	// Bytes reads binaries, of which Blobs gives only the size. It returns what it has beside an error.
	Bytes(ctx context.Context, repo string, sizes map[diff.OID]int64) (map[diff.OID]string, error)
}

// UnknowableError is a reason that no retry will remove.
type UnknowableError string

func (u UnknowableError) Error() string { return string(u) }

// Reader reads one repository. It remembers trees, so use one for one piece of work, on one goroutine.
type Reader struct {
	source Source
	repo   string
	trees  map[diff.Folder]diff.Tree
}

// NewReader makes a Reader.
func NewReader(source Source, repo string) *Reader {
	return &Reader{source, repo, map[diff.Folder]diff.Tree{}}
}

// Compare is the Source's own listing, which may be cut.
func (r *Reader) Compare(ctx context.Context, base string, head diff.OID) (*diff.Set, error) {
	return r.source.Compare(ctx, r.repo, base, head)
}

// Blobs reads files by id.
func (r *Reader) Blobs(ctx context.Context, ids ...diff.OID) (map[diff.OID]diff.Blob, error) {
	// An absent file and an empty one need no request.
	blobs := map[diff.OID]diff.Blob{"": {}, diff.BlobID(""): {}}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	ids = slices.DeleteFunc(ids, func(id diff.OID) bool {
		_, known := blobs[id]
		return known
	})
	if len(ids) == 0 {
		return blobs, nil
	}
	read, err := r.source.Blobs(ctx, r.repo, ids)
	maps.Copy(blobs, read)
	return blobs, err
}

// fetchTrees reads those of the folders that are not remembered yet.
func (r *Reader) fetchTrees(ctx context.Context, folders []diff.Folder) error {
	var missing []diff.Folder
	isListed := map[diff.Folder]bool{}
	for _, folder := range folders {
		if _, known := r.trees[folder]; !known && !isListed[folder] {
			isListed[folder] = true
			missing = append(missing, folder)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	trees, err := r.source.Trees(ctx, r.repo, missing)
	if err != nil {
		return err
	}
	for _, folder := range missing {
		r.trees[folder] = trees[folder]
	}
	return nil
}

func folderOf(commit diff.OID, file string) diff.Folder {
	dir, _ := path.Split(file)
	return diff.Folder{Commit: commit, Path: dir[:max(len(dir)-1, 0)]}
}

// entry reads from trees that have been fetched. A directory is no file.
func (r *Reader) entry(commit diff.OID, file string) diff.Entry {
	if entry := r.trees[folderOf(commit, file)][path.Base(file)]; entry.Mode != diff.Directory {
		return entry
	}
	return diff.Entry{}
}

// Entries looks up files in a commit.
func (r *Reader) Entries(ctx context.Context, commit diff.OID, files ...string) (map[string]diff.Entry, error) {
	folders := make([]diff.Folder, len(files))
	for i, file := range files {
		folders[i] = folderOf(commit, file)
	}
	err := r.fetchTrees(ctx, folders)
	entries := make(map[string]diff.Entry, len(files))
	for _, file := range files {
		entries[file] = r.entry(commit, file)
	}
	return entries, err
}

// Versions lists what files were after each commit of a change but the last, without repeats.
func (r *Reader) Versions(ctx context.Context, set *diff.Set, files []string) (map[string][]diff.Entry, error) {
	steps, err := r.source.Steps(ctx, r.repo, set.From, set.To)
	steps = steps[:max(len(steps)-1, 0)]
	var folders []diff.Folder
	for _, commit := range steps {
		for _, file := range files {
			folders = append(folders, folderOf(commit, file))
		}
	}
	if err != nil || len(folders) > mostFolders {
		return nil, err
	}
	err = r.fetchTrees(ctx, folders)
	versions := map[string][]diff.Entry{}
	for _, commit := range steps {
		for _, file := range files {
			if entry := r.entry(commit, file); entry.Mode.IsFile() && !slices.Contains(versions[file], entry) {
				versions[file] = append(versions[file], entry)
			}
		}
	}
	return versions, err
}
