package changes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/internal/rules/diff"
)

// Complete gives every file of a listing its blob ids and modes, and adds the files that were cut
// off. The set stays Cut if there are too many even for that.
func (r *Reader) Complete(ctx context.Context, set *diff.Set) error {
	folders := []diff.Folder{{Commit: set.From}}
	for _, file := range set.Files {
		folders = append(folders, folderOf(set.From, file.OldPath), folderOf(set.To, file.Path))
	}
	if err := r.fetchTrees(ctx, folders); err != nil {
		return err
	}
	for i := range set.Files {
		file := &set.Files[i]
		listed := file.New.ID
		file.Old = r.entry(set.From, file.OldPath)
		file.New = r.entry(set.To, file.Path)
		needsOld := !file.New.Exists() || file.Renamed()
		lacksOld := needsOld && !file.Old.Exists()
		hasOtherContent := listed != "" && listed != file.New.ID
		if lacksOld || hasOtherContent {
			return UnknowableError(fmt.Sprintf("GitHub lists %s, but its trees disagree", file.Path))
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

// addUnlisted finds in the trees the files that a cut listing lacks. If the trees cannot tell, the set stays Cut.
func (r *Reader) addUnlisted(ctx context.Context, set *diff.Set) error {
	all, err := r.differences(ctx, set.From, set.To)
	if errors.As(err, new(UnknowableError)) {
		return nil
	}
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for _, file := range set.Files {
		listed[file.Path] = true
		listed[file.OldPath] = true
	}
	unlisted := slices.DeleteFunc(all, func(file diff.File) bool { return listed[file.Path] })
	set.Files = append(set.Files, pairRenames(unlisted)...)
	set.Cut = false
	return nil
}
