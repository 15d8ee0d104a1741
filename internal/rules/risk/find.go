package risk

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// Find holds every file of a change against the rules.
func (r *Rules) Find(set *diff.Set) Report {
	report := Report{Checked: true, Rules: r.digest}
	if set.Cut {
		report.Gaps = []string{fmt.Sprintf("the list of files is cut after %d", len(set.Files))}
	}
	for i := range set.Files {
		file := &set.Files[i]
		report.Places = append(report.Places, r.Places(file)...)
		if file.Gap != "" {
			report.Gaps = append(report.Gaps, file.Path+": "+file.Gap)
		}
	}
	slices.SortStableFunc(report.Places, func(a, b Place) int {
		byKind := cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind))
		return cmp.Or(byKind, cmp.Compare(len(b.Notes), len(a.Notes)))
	})
	for _, place := range report.Places {
		report.Kinds = append(report.Kinds, place.Kind)
	}
	report.Kinds = slices.Clone(slices.Compact(report.Kinds))
	return report
}

// Matches reports whether a changed file is a place to look.
func (r *Rules) Matches(file *diff.File) bool { return len(r.Places(file)) > 0 }

// Places gives a changed file one place for each kind that it is of.
func (r *Rules) Places(file *diff.File) (places []Place) {
	c := newChange(file)
	for _, rule := range r.all() {
		if !rule.appliesTo(c) {
			continue
		}
		at := slices.IndexFunc(places, func(place Place) bool { return place.Kind == rule.Kind })
		if at < 0 {
			at = len(places)
			why := cmp.Or(rule.Why, "a convention names it")
			places = append(places, Place{Kind: rule.Kind, Path: file.Path, Why: why, Notes: c.fate(rule)})
		}
		if len(rule.signs) > 0 && file.New.Exists() {
			places[at].Notes = addNotes(places[at].Notes, rule.signs, c.hunks())
		}
	}
	if slices.ContainsFunc(places, func(place Place) bool { return place.Kind == Pickle }) {
		places = slices.DeleteFunc(places, func(place Place) bool { return place.Kind == Binary })
	}
	return places
}

// linkPatch is how a symlink's target ends a patch: one word, with no newline.
var linkPatch = regexp.MustCompile(`(?s)^@@ -[\d,]+ \+1 @@.*\n\+([^\n]+)\n\\ No newline at end of file\n?$`)

// NeedsModes reports whether a listing, which has no modes, may hide a symlink that the rules would name.
func (r *Rules) NeedsModes(listing *diff.Set) bool {
	return slices.ContainsFunc(listing.Files, func(file diff.File) bool {
		if file.New.Mode != 0 || file.Added != 1 || !linkPatch.MatchString(file.Patch) {
			return false
		}
		file.New.Mode = diff.Symlink
		return r.Matches(&file)
	})
}

// change is a changed file, with what several rules ask of it.
type change struct {
	*diff.File
	path, oldPath string // in lower case
	isOpaque      bool
	isData        bool // it is opaque, and yet a program may read it as text
	parsed        []diff.Hunk
}

func newChange(file *diff.File) *change {
	kind := file.Kind()
	return &change{
		File:     file,
		path:     strings.ToLower(file.Path),
		oldPath:  strings.ToLower(file.OldPath),
		isOpaque: file.Binary || kind == diff.Pointer || kind == diff.Data,
		isData:   kind == diff.Data,
	}
}

func (c *change) hunks() []diff.Hunk {
	if c.parsed == nil {
		c.parsed, _ = diff.Parse(c.Patch) // the scan tells of a patch that cannot be read
	}
	return c.parsed
}

func (r rule) names(path string) bool { return r.paths.match(path) && !r.except.match(path) }

func (r rule) appliesTo(c *change) bool {
	// Without a workflow or a lock file, something else runs. Without a binary, nothing does.
	countsWhenGone := r.Kind != Pickle && r.Kind != Binary
	if !r.fitsContent(c) || (!c.New.Exists() && !countsWhenGone) {
		return false
	}
	wasNamed := countsWhenGone && c.Renamed() && r.names(c.oldPath)
	standsForFolder := c.New.Mode == diff.Symlink && r.paths.passThrough(c.path)
	if !r.names(c.path) && !wasNamed && !standsForFolder {
		return false
	}
	return r.when == nil || r.mayMissLines(c) || c.changesLine(r.when)
}

// mayMissLines reports whether lines come under the rule that the patch does not show as changed.
func (r rule) mayMissLines(c *change) bool {
	isMovedIn := c.Renamed() && !r.names(c.oldPath)
	return isMovedIn || c.New.Mode == diff.Symlink
}

func (r rule) fitsContent(c *change) bool {
	isUnread := c.Patch == "" && !c.Binary
	switch r.Content {
	case Text:
		return !c.isOpaque || c.isData
	case Opaque:
		return c.isOpaque || (isUnread && r.Kind == Pickle)
	case Submodule: // a listing has no modes, but its patch shows one
		return c.IsSubmodule() || (c.Added <= 1 && strings.Contains(c.Patch, "\n+Subproject commit "))
	case Program:
		return c.isOpaque && c.New.Mode == diff.Executable
	}
	return true
}

// changesLine reports whether a line that is added or removed matches.
func (c *change) changesLine(pattern *regexp.Regexp) bool {
	for line := range strings.SplitSeq(c.Patch, "\n") {
		isChanged := strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")
		if !isChanged {
			continue
		}
		if text := withoutMark(line[1:]); !isComment(text) && pattern.MatchString(text) {
			return true
		}
	}
	return false
}

// fate notes what became of the whole file, where its changed lines do not tell.
func (c *change) fate(r rule) []Note {
	switch {
	case !c.New.Exists():
		return []Note{{Text: "deleted"}}
	case c.New.Mode == diff.Symlink:
		return []Note{{Text: "a symlink to " + c.linkTarget()}}
	case c.Renamed() && r.names(c.path) && !r.names(c.oldPath):
		return []Note{{Text: "was " + c.OldPath + ", so read all of it"}}
	case c.Renamed():
		return []Note{{Text: "was " + c.OldPath}}
	}
	return nil
}

func (c *change) linkTarget() string {
	if match := linkPatch.FindStringSubmatch(c.Patch); match != nil {
		return shorten(match[1])
	}
	return "another path"
}
