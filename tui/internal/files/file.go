package files

import (
	"slices"
	"strconv"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/filetree"
	"revq/internal/rules/hidden"
	"revq/internal/rules/risk"
)

// file is one changed file, and how it is shown.
type file struct {
	*diff.File
	kind    diff.Kind
	level   hidden.Level // of its worst hidden character
	bulk    string       // why it is seldom worth reading, such as being generated
	group   filetree.Group
	risks   []risk.Place
	lfsTag  string
	problem string // why its lines are missing, or not in their usual view
	isInOwn bool   // the pull request's own diff has this path
	// These are the sides on which line numbers mean what they mean in the pull request's own diff.
	isOwnOld, isOwnNew bool

	text       textView
	rich       view  // nil if text is the only one
	isRaw      bool  // text is shown in place of rich
	isFetching bool  // rich is a deferredView that is being loaded
	returnTo   place // where the cursor was when that was asked for
	isFolded   bool
	quietTag   string // why nothing in it is left to read, if that is so
	index      int    // among the files that are listed, or noFile

	// These are set by buildSections.
	sections []*section
	digits   int // the width of a line number
}

func newFile(source *diff.File, hideSpace bool) *file {
	f := &file{
		File:    source,
		kind:    source.Kind(),
		bulk:    source.Bulk(),
		group:   filetree.GroupOf(source),
		lfsTag:  lfsTag(source),
		problem: source.Gap,
		text:    textView{patch: source.Patch},
	}
	f.rich = richViewOf(f)
	f.isRaw = f.kind == diff.Markdown // its source is what is reviewed
	// A suggestion shows the lines that it replaces in any view, so the patch is read even behind a
	// rich one. A long patch waits until its text is shown.
	const longPatch = 1 << 20
	if len(source.Patch) < longPatch {
		f.text.parse()
		f.text.lowered = strings.ToLower(source.Patch)
	}
	f.buildSections(hideSpace)
	return f
}

func (f *file) showsText() bool { return f.rich == nil || f.isRaw }

// isBinary is also true of data that git takes for text.
func (f *file) isBinary() bool { return f.Binary || f.kind == diff.Data }

// size gives the added and removed lines. A binary file has none, whatever git counts.
func (f *file) size() (added, deleted int) {
	if f.isBinary() {
		return 0, 0
	}
	return f.Added, f.Deleted
}

func (f *file) view() view {
	if f.showsText() {
		return &f.text
	}
	return f.rich
}

// buildSections must follow any change to the file's view.
func (f *file) buildSections(hideSpace bool) {
	const minDigits = 3
	f.sections = f.view().sections(hideSpace)
	highest := 0
	for _, s := range f.sections {
		for _, line := range s.lines {
			highest = max(highest, line.Old, line.New)
		}
	}
	f.digits = max(len(strconv.Itoa(highest)), minDigits)
}

// hasLine reports whether any line of the sections matches.
func (f *file) hasLine(matches func(diff.Line) bool) bool {
	return slices.ContainsFunc(f.sections, func(s *section) bool { return slices.ContainsFunc(s.lines, matches) })
}

func (f *file) lineCount() int {
	count := 0
	for _, s := range f.sections {
		count += len(s.lines)
	}
	return count
}

// reveal changes the view if it must, so that a line of the new side is shown exactly as it is.
func (f *file) reveal(number int, hideSpace bool) {
	if f.showsText() && f.hasLine(func(line diff.Line) bool { return line.New == number }) {
		return
	}
	f.isRaw = true
	f.text.keepSpace = true
	f.buildSections(hideSpace)
}

// remarks go under the file's header.
func (f *file) remarks() []remark {
	var remarks []remark
	if f.text.parseErr != nil {
		remarks = append(remarks, remark{text: f.text.parseErr.Error()})
	} else if f.problem != "" {
		remarks = append(remarks, remark{text: f.problem})
	}
	if f.Conflict {
		const text = "The replay conflicts here, so this is the author's own choice. Both sides are shown as removed."
		remarks = append(remarks, remark{text: text})
	}
	remarks = append(remarks, f.riskRemarks()...)
	if f.Binary && f.IsSource() {
		const text = "A NUL byte makes this source file pass for binary, so it is neither shown nor scanned."
		remarks = append(remarks, remark{text: text, isWarning: true})
	}
	if f.isOnlyRecoded() {
		remarks = append(remarks, remark{text: "Only the encoding has changed."})
	}
	return append(remarks, f.view().remarks(f.sections)...)
}

func (f *file) isOnlyRecoded() bool {
	isTextOnBothSides := f.Old.Exists() && f.New.Exists() && !f.Binary && f.OldForm != diff.Opaque
	return f.IsDecoded() && isTextOnBothSides && f.Patch == "" && f.Gap == ""
}

// encodingTag says which sides were decoded.
func (f *file) encodingTag() string {
	switch {
	case f.OldForm == diff.UTF16 && f.NewForm != diff.UTF16 && f.New.Exists():
		return "was UTF-16"
	case f.NewForm == diff.UTF16 && f.OldForm != diff.UTF16 && f.Old.Exists():
		return "now UTF-16"
	}
	return "UTF-16"
}

// tags say what kind of change it is.
func (f *file) tags() []string {
	var tags []string
	addIf := func(applies bool, tag string) {
		if applies {
			tags = append(tags, tag)
		}
	}
	addIf(f.lfsTag != "", f.lfsTag)
	addIf(f.isBinary(), "binary, "+sizeChange(f.File, f.OldSize, f.NewSize))
	addIf(f.IsDecoded(), f.encodingTag())
	addIf(f.OldForm == diff.Opaque && f.Patch != "" && f.kind != diff.Data, "was binary")
	addIf(!f.Old.Exists(), "added")
	addIf(!f.New.Exists(), "deleted")
	addIf(f.Renamed(), "renamed from "+f.OldPath)
	addIf(f.Renamed() && f.Old.ID == f.New.ID, "content unchanged")
	addIf(f.ModeChanged(), "mode "+f.Old.Mode.String()+" → "+f.New.Mode.String())
	addIf(!f.Old.Exists() && f.New.Mode == diff.Executable, "executable")
	addIf(f.New.Mode == diff.Symlink, "symlink")
	addIf(f.IsSubmodule(), "submodule")
	addIf(f.New.ID == diff.BlobID(""), "empty")
	addIf(f.Conflict, "conflict resolved")
	addIf(f.bulk != "", f.bulk)
	addIf(f.quietTag != "" && f.quietTag != f.bulk, f.quietTag)
	return tags
}

func sizeChange(f *diff.File, before, after int64) string {
	switch {
	case !f.Old.Exists():
		return diff.FormatSize(after)
	case !f.New.Exists():
		return diff.FormatSize(before)
	}
	return diff.FormatSize(before) + " → " + diff.FormatSize(after)
}
