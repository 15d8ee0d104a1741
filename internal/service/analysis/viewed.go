package analysis

import (
	"context"
	"fmt"
	"strings"
	"time"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// viewedLifetime is how long revq remembers what was viewed.
const viewedLifetime = 180 * 24 * time.Hour

// markDelay is how long after it is made a mark may still be missing from a read of the pull request.
const markDelay = 15 * time.Second

func viewedKey(b pr.Brief) string { return strings.ToLower(b.Ref.Repo) }

func viewedID(pull pr.ID, path string) string { return string(pull) + " " + path }

// RecordViewed notes which files are marked viewed at this head, so that a push does not undo the reading.
// What was viewed at an earlier head stays, until the file is marked again.
func (s *Service) RecordViewed(b pr.Brief, own *diff.Set, isViewed map[string]bool) error {
	records, err := store.ViewedFiles.List(s.store, viewedKey(b))
	if err != nil {
		return err
	}
	recorded := recordsOf(records, b.ID)
	var changed []*diff.File
	for i := range own.Files {
		f := &own.Files[i]
		record, ok := recorded[f.Path]
		isNewMark := isViewed[f.Path] && record.Head != b.Head
		isTakenOff := !isViewed[f.Path] && ok && keepsItsMark(record, b, f)
		if isNewMark || isTakenOff {
			changed = append(changed, f)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return s.store.Write(func(tx *store.Tx) {
		for _, f := range changed {
			if !isViewed[f.Path] {
				store.ViewedFiles.Delete(tx, viewedKey(b), viewedID(b.ID, f.Path))
				continue
			}
			store.ViewedFiles.Put(tx, viewedKey(b), viewedID(b.ID, f.Path), store.ViewedFile{
				Pull: b.ID, Number: b.Ref.Number, Head: b.Head,
				Path: f.Path, Old: f.Old.ID, New: f.New.ID, Digest: condense.Digest(f),
				NotedAt: time.Now(),
			})
		}
		store.ViewedFiles.DeleteBefore(tx, time.Now().Add(-viewedLifetime))
	})
}

// recordsOf gives those of one pull request, by path.
func recordsOf(records []store.ViewedFile, pull pr.ID) map[string]store.ViewedFile {
	byPath := map[string]store.ViewedFile{}
	for _, record := range records {
		if record.Pull == pull {
			byPath[record.Path] = record
		}
	}
	return byPath
}

// keepsItsMark reports whether a file is as it was marked. If it has no mark then, the user took that off.
func keepsItsMark(record store.ViewedFile, b pr.Brief, f *diff.File) bool {
	return record.Head == b.Head || (record.Old == f.Old.ID && record.New == f.New.ID)
}

// readBefore finds what the user has viewed of each file: at another head, or in another pull request.
// With no record, nothing is folded.
func (s *Service) readBefore(b pr.Brief, own *diff.Set) map[string]condense.Viewed {
	records, _ := store.ViewedFiles.List(s.store, viewedKey(b))
	byPath := map[string][]store.ViewedFile{}
	for _, record := range records {
		byPath[record.Path] = append(byPath[record.Path], record)
	}
	read := map[string]condense.Viewed{}
	for i := range own.Files {
		f := &own.Files[i]
		if viewed, ok := bestRecord(byPath[f.Path], b, f); ok {
			read[f.Path] = viewed
		}
	}
	return read
}

// bestRecord prefers one that accounts for the whole of a file's change.
func bestRecord(records []store.ViewedFile, b pr.Brief, f *diff.File) (best condense.Viewed, ok bool) {
	for _, record := range records {
		viewed := condense.Viewed{Where: "at " + record.Head.Short(), Old: record.Old, New: record.New, Base: f.Old.ID}
		switch {
		case record.Pull != b.ID:
			viewed.Where = fmt.Sprintf("in #%d", record.Number)
			viewed.IsCurrent = f.Patch != "" && record.Digest == condense.Digest(f)
		case keepsItsMark(record, b, f): // so GitHub's own mark decides
			return condense.Viewed{}, false
		}
		if !best.IsCurrent && (viewed.IsCurrent || record.Pull == b.ID) {
			best = viewed
			ok = true
		}
	}
	return best, ok
}

// Unviewed is the part of a pull request that has no viewed mark.
type Unviewed struct {
	Files, AllFiles int
	Lines           int  // added and removed
	IsKnown         bool // the diff could be read
	IsCut           bool // there are more files than were counted
}

// Unviewed counts what an approval would cover unread. A mark counts even if it has yet to reach GitHub.
func (s *Service) Unviewed(ctx context.Context, d *pr.Detail) Unviewed {
	set, _ := s.content.AddedLines(ctx, d.Brief)
	if set == nil {
		return Unviewed{}
	}
	records, _ := store.ViewedFiles.List(s.store, viewedKey(d.Brief))
	recorded := recordsOf(records, d.ID)
	count := Unviewed{AllFiles: len(set.Files), IsKnown: true, IsCut: set.Cut}
	for _, f := range set.Files {
		record := recorded[f.Path]
		mayBeOnItsWay := record.Head == d.Head && record.NotedAt.Add(markDelay).After(d.ReadAt)
		if !d.Viewed[f.Path] && !mayBeOnItsWay {
			count.Files++
			count.Lines += f.ChangedLines()
		}
	}
	return count
}

// IsNothing reports whether every file is known to have been viewed.
func (u Unviewed) IsNothing() bool { return u.IsKnown && !u.IsCut && u.Files == 0 }

func (u Unviewed) String() string {
	switch {
	case !u.IsKnown:
		return "what you have viewed is not known, since the diff could not be read"
	case u.IsCut:
		return fmt.Sprintf("not viewed: at least %s and %s",
			pr.PluralWithCommas(u.Files, "file"), pr.PluralWithCommas(u.Lines, "line"))
	case u.Files == 0:
		return "you have viewed every file"
	}
	return fmt.Sprintf("not viewed: %d of %s, with %s",
		u.Files, pr.PluralWithCommas(u.AllFiles, "file"), pr.PluralWithCommas(u.Lines, "changed line"))
}
