package changes

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

const mostFolders = 4000

var errTooManyFolders = UnknowableError("more than 4,000 folders differ")

// Walk lists every file that differs between two commits, however many, by descending only into the
// folders that differ. It finds the renames that kept the content.
func (r *Reader) Walk(ctx context.Context, from, to diff.OID) ([]diff.File, error) {
	files, err := r.differences(ctx, from, to)
	return pairRenames(files), err
}

// differences goes down the trees one level at a time, so that a level's folders are fetched together.
func (r *Reader) differences(ctx context.Context, from, to diff.OID) (files []diff.File, err error) {
	visited := 0
	for level := []string{""}; len(level) > 0; {
		visited += len(level)
		if visited > mostFolders {
			return nil, errTooManyFolders
		}
		var folders []diff.Folder
		for _, dir := range level {
			folders = append(folders, diff.Folder{Commit: from, Path: dir}, diff.Folder{Commit: to, Path: dir})
		}
		if err := r.fetchTrees(ctx, folders); err != nil {
			return nil, err
		}
		var next []string
		for _, dir := range level {
			changed, subfolders, err := r.compareFolder(from, to, dir)
			if err != nil {
				return nil, err
			}
			files = append(files, changed...)
			next = append(next, subfolders...)
		}
		level = next
	}
	slices.SortFunc(files, func(a, b diff.File) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

// compareFolder lists what differs directly within a folder whose trees have been fetched.
func (r *Reader) compareFolder(from, to diff.OID, dir string) (files []diff.File, subfolders []string, err error) {
	if !r.readable(from, dir) || !r.readable(to, dir) {
		return nil, nil, UnknowableError("GitHub cannot list the folder /" + dir)
	}
	before := r.trees[diff.Folder{Commit: from, Path: dir}]
	after := r.trees[diff.Folder{Commit: to, Path: dir}]
	for _, name := range differingNames(before, after) {
		if strings.ContainsRune(name, '\uFFFD') {
			return nil, nil, UnknowableError("a file name in /" + dir + " is not UTF-8")
		}
		file := path.Join(dir, name)
		if before[name].Mode == diff.Directory || after[name].Mode == diff.Directory {
			subfolders = append(subfolders, file)
		}
		if was, now := r.entry(from, file), r.entry(to, file); was != now {
			files = append(files, diff.File{Path: file, OldPath: file, Old: was, New: now})
		}
	}
	return files, subfolders, nil
}

// readable is false for a folder that its parent lists and that came back as nothing.
func (r *Reader) readable(commit diff.OID, dir string) bool {
	expected := dir == "" || r.trees[folderOf(commit, dir)][path.Base(dir)].Mode == diff.Directory
	return !expected || r.trees[diff.Folder{Commit: commit, Path: dir}] != nil
}

func differingNames(before, after diff.Tree) (names []string) {
	for name, entry := range before {
		if after[name] != entry {
			names = append(names, name)
		}
	}
	for name := range after {
		if !before[name].Exists() {
			names = append(names, name)
		}
	}
	return names
}

// pairRenames joins a deletion and an addition of the same content, where nothing else has it.
func pairRenames(files []diff.File) []diff.File {
	deleted, added := map[diff.OID][]int{}, map[diff.OID][]int{}
	for i, file := range files {
		switch {
		case !file.New.Exists():
			deleted[file.Old.ID] = append(deleted[file.Old.ID], i)
		case !file.Old.Exists():
			added[file.New.ID] = append(added[file.New.ID], i)
		}
	}
	for id, gone := range deleted {
		if len(gone) == 1 && len(added[id]) == 1 {
			source := &files[gone[0]]
			target := &files[added[id][0]]
			target.OldPath = source.Path
			target.Old = source.Old
			source.Path = "" // dropped below
		}
	}
	return slices.DeleteFunc(files, func(file diff.File) bool { return file.Path == "" })
}
