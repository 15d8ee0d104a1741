// Package changes works out what differs between commits from a repository's API alone, also where
// that API cuts its answers short.
package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"revq/internal/diff"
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
}

// Unknowable is a reason that no retry will remove.
type Unknowable string

func (u Unknowable) Error() string { return string(u) }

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
	empty := diff.BlobID("")
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id diff.OID) bool { return id == "" || id == empty })
	blobs := map[diff.OID]diff.Blob{"": {}, empty: {}}
	if len(ids) == 0 {
		return blobs, nil
	}
	read, err := r.source.Blobs(ctx, r.repo, ids)
	maps.Copy(blobs, read)
	return blobs, err
}

func (r *Reader) fetch(ctx context.Context, folders []diff.Folder) error {
	wanted := map[diff.Folder]bool{}
	folders = slices.DeleteFunc(slices.Clone(folders), func(folder diff.Folder) bool {
		_, known := r.trees[folder]
		known, wanted[folder] = known || wanted[folder], true
		return known
	})
	if len(folders) == 0 {
		return nil
	}
	trees, err := r.source.Trees(ctx, r.repo, folders)
	for _, folder := range folders {
		if err == nil {
			r.trees[folder] = trees[folder]
		}
	}
	return err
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
	err := r.fetch(ctx, folders)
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
	err = r.fetch(ctx, folders)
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

// Complete gives every file of a listing its blob ids and modes, and adds the files that were cut
// off. The set stays Cut if there are too many even for that.
func (r *Reader) Complete(ctx context.Context, set *diff.Set) error {
	folders := []diff.Folder{{Commit: set.From}}
	for _, file := range set.Files {
		folders = append(folders, folderOf(set.From, file.OldPath), folderOf(set.To, file.Path))
	}
	if err := r.fetch(ctx, folders); err != nil {
		return err
	}
	for i := range set.Files {
		file := &set.Files[i]
		listed := file.New.ID
		file.Old, file.New = r.entry(set.From, file.OldPath), r.entry(set.To, file.Path)
		if !file.Old.Exists() && (!file.New.Exists() || file.Renamed()) || listed != "" && listed != file.New.ID {
			return Unknowable(fmt.Sprintf("GitHub lists %s, but its trees disagree", file.Path))
		}
	}
	listed := len(set.Files)
	set.Files = withoutRepeats(set.Files)
	set.Repeats += listed - len(set.Files)
	if set.Cut {
		return r.addUnlisted(ctx, set)
	}
	return nil
}

// withoutRepeats keeps one entry for a change of type that is listed as git does it: removed, then added.
func withoutRepeats(files []diff.File) []diff.File {
	added := map[string]bool{}
	for _, file := range files {
		if file.TypeChanged() && !file.Removed && !file.Renamed() {
			added[file.Path] = true
		}
	}
	return slices.DeleteFunc(files, func(file diff.File) bool { return file.Removed && added[file.Path] })
}

// MarkGenerated applies the base's .gitattributes, so that a pull request cannot fold its own files.
func (r *Reader) MarkGenerated(ctx context.Context, set *diff.Set) error {
	id := r.entry(set.From, ".gitattributes").ID
	blobs, err := r.Blobs(ctx, id)
	set.MarkGenerated(blobs[id].Text)
	if errors.Is(err, context.Canceled) {
		return err
	}
	return nil // without the file, more is shown, never less
}

// Fill rebuilds, from the blobs, each patch that GitHub left out or cut. Files that it could not read get a Gap.
func (r *Reader) Fill(ctx context.Context, set *diff.Set) error {
	var lacking []*diff.File
	var ids []diff.OID
	for i := range set.Files {
		// A change of type needs both sides whole, even where their content is the same.
		if file := &set.Files[i]; file.TypeChanged() || (file.Old.ID != file.New.ID && !patchIsWhole(file)) {
			lacking, ids = append(lacking, file), append(ids, BlobOf(file.Old), BlobOf(file.New))
		}
	}
	blobs, err := r.Blobs(ctx, ids...)
	for _, file := range lacking {
		SetContent(file, blobs, err)
	}
	return err
}

// BlobOf is the blob to fetch for an entry. A submodule has none.
func BlobOf(entry diff.Entry) diff.OID {
	if entry.Mode == diff.Submodule {
		return ""
	}
	return entry.ID
}

// SetContent computes a file's patch, or gives it a Gap if a side is not among the blobs.
func SetContent(file *diff.File, blobs map[diff.OID]diff.Blob, cause error) {
	side := func(entry diff.Entry) (diff.Blob, bool) {
		if entry.Mode == diff.Submodule {
			return diff.BlobOf("Subproject commit " + string(entry.ID) + "\n"), true
		}
		blob, ok := blobs[entry.ID]
		return blob, ok
	}
	before, hasBefore := side(file.Old)
	after, hasAfter := side(file.New)
	if hasBefore && hasAfter {
		file.SetContent(before, after)
		return
	}
	file.Patch, file.Gap = "", cmp.Or[error](cause, Unknowable("GitHub no longer has its content")).Error()
}

// HasAllAddedLines reports whether a listing holds every line that the change adds, so that it can
// be scanned with no tree or blob.
func HasAllAddedLines(listing *diff.Set) bool {
	for i := range listing.Files {
		file := &listing.Files[i]
		if !file.Removed && (!file.New.Exists() || !patchIsWhole(file)) {
			return false
		}
	}
	return !listing.Cut
}

func patchIsWhole(file *diff.File) bool {
	hunks, err := diff.Parse(file.Patch)
	added, deleted := diff.Count(hunks)
	return err == nil && len(hunks) > 0 && added == file.Added && deleted == file.Deleted
}
