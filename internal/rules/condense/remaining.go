package condense

import (
	"maps"
	"path"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// Remaining gives what is left to read of the diff that was condensed, as a diff from the intermediate text
// to the head. A file is left out if the folds account for all of it, and it only changes its lines.
func (d *Diff) Remaining(whole *diff.Set) *diff.Set {
	left := *whole
	left.Files = nil
	sources := map[string]*Fold{}
	for i := range d.Folds {
		if fold := &d.Folds[i]; fold.Kind == Copy {
			sources[fold.At.Path] = fold
		}
	}
	for _, f := range whole.Files {
		if d.leavesOut(&f) {
			continue
		}
		if condensed := d.Files[f.Path]; condensed != nil {
			f = condensed.remaining(f, sources[f.Path])
		}
		left.Files = append(left.Files, f)
	}
	return &left
}

func (d *Diff) leavesOut(f *diff.File) bool {
	condensed := d.Files[f.Path]
	return condensed != nil && condensed.Shown == 0 && ChangesOnlyLines(f)
}

// Omitted names the files that Remaining leaves out. Those of one kind in one folder are counted together.
func (d *Diff) Omitted(whole *diff.Set) (names []string) {
	byPattern := map[string][]string{}
	for i := range whole.Files {
		if f := &whole.Files[i]; d.leavesOut(f) {
			pattern := path.Join(path.Dir(f.Path), "*"+path.Ext(f.Path))
			byPattern[pattern] = append(byPattern[pattern], f.Path)
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(byPattern)) {
		if paths := byPattern[pattern]; len(paths) == 1 {
			names = append(names, paths[0])
		} else {
			names = append(names, pr.PluralWithCommas(len(paths), "file")+" like "+pattern)
		}
	}
	return names
}

// ChangesOnlyLines is false for a file that is added, deleted, renamed or given another mode.
// No fold accounts for those.
func ChangesOnlyLines(f *diff.File) bool {
	return f.Old.Exists() && f.New.Exists() && !f.Renamed() && !f.ModeChanged()
}

func (f *File) remaining(file diff.File, copied *Fold) diff.File {
	hunks := f.remainingHunks()
	file.Patch = diff.Format(hunks)
	file.Added, file.Deleted = diff.Count(hunks)
	// The intermediate text is no object of git's, so it has no id.
	noID := diff.OID(strings.Repeat("0", len(file.New.ID)))
	switch {
	case copied != nil:
		file.Copied = true
		file.OldPath = copied.From.Path
		file.Old = diff.Entry{ID: noID, Mode: copied.Source.Mode}
	case !file.Old.Exists() && file.Patch != "" && !strings.HasPrefix(file.Patch, "@@ -0,0 "):
		file.Old = diff.Entry{ID: noID, Mode: file.New.Mode}
	}
	return file
}

// remainingHunks are the hunks from the intermediate text to the head.
func (f *File) remainingHunks() []diff.Hunk {
	var hunks []diff.Hunk
	surplus := 0 // of the intermediate text's lines over the head's, so far
	for _, hunk := range f.Hunks {
		oldStart := hunk.NewStart + surplus
		var lines []diff.Line
		for _, line := range hunk.Lines {
			switch {
			case line.IsFolded() && line.Op == diff.Delete:
				continue
			case line.IsFolded():
				line.Op = diff.Keep
			case line.Op == diff.Delete:
				surplus++
			case line.Op == diff.Add:
				surplus--
			}
			lines = append(lines, line.Line)
		}
		for _, left := range diff.Group(lines, oldStart, hunk.NewStart) {
			if left.NewStart == hunk.NewStart {
				left.Section = hunk.Section
			}
			hunks = append(hunks, left)
		}
	}
	return hunks
}
