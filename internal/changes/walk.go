package changes

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"revq/internal/diff"
)

const mostFolders = 4000

var errTooManyFolders = Unknowable("more than 4,000 folders differ")

// Walk lists every file that differs between two commits, however many, by descending only into the
// folders that differ. It finds the renames that kept the content.
func (r *Reader) Walk(ctx context.Context, from, to diff.OID) ([]diff.File, error) {
	files, err := r.differences(ctx, from, to)
	return pairRenames(files), err
}

func (r *Reader) differences(ctx context.Context, from, to diff.OID) (files []diff.File, err error) {
	visited := 0
	for level := []string{""}; len(level) > 0; {
		if visited += len(level); visited > mostFolders {
			return nil, errTooManyFolders
		}
		var folders []diff.Folder
		for _, dir := range level {
			folders = append(folders, diff.Folder{Commit: from, Path: dir}, diff.Folder{Commit: to, Path: dir})
		}
		if err := r.fetch(ctx, folders); err != nil {
			return nil, err
		}
		var next []string
		for _, dir := range level {
			before, after := r.trees[diff.Folder{Commit: from, Path: dir}], r.trees[diff.Folder{Commit: to, Path: dir}]
			if !r.readable(from, dir) || !r.readable(to, dir) {
				return nil, Unknowable("GitHub cannot list the folder /" + dir)
			}
			for _, name := range differingNames(before, after) {
				if strings.ContainsRune(name, '\uFFFD') {
					return nil, Unknowable("a file name in /" + dir + " is not UTF-8")
				}
				file := path.Join(dir, name)
				if before[name].Mode == diff.Directory || after[name].Mode == diff.Directory {
					next = append(next, file)
				}
				if was, now := r.entry(from, file), r.entry(to, file); was != now {
					files = append(files, diff.File{Path: file, OldPath: file, Old: was, New: now})
				}
			}
		}
		level = next
	}
	slices.SortFunc(files, func(a, b diff.File) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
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
			source, target := &files[gone[0]], &files[added[id][0]]
			target.OldPath, target.Old, source.Path = source.Path, source.Old, ""
		}
	}
	return slices.DeleteFunc(files, func(file diff.File) bool { return file.Path == "" })
}

func (r *Reader) addUnlisted(ctx context.Context, set *diff.Set) error {
	all, err := r.differences(ctx, set.From, set.To)
	if errors.As(err, new(Unknowable)) {
		return nil
	}
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for _, file := range set.Files {
		listed[file.Path], listed[file.OldPath] = true, true
	}
	set.Files = append(set.Files, pairRenames(slices.DeleteFunc(all, func(file diff.File) bool { return listed[file.Path] }))...)
	set.Cut = false
	return nil
}
