package condense

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// Viewed is a change to a file that the user marked viewed.
type Viewed struct {
	Where    string   // such as "at 1a2b3c4" or "in #12"
	Old, New diff.OID // its two sides then
	Base     diff.OID // the file in the pull request's base now
	// IsCurrent says that the pull request's change to the file is still that one, or has the same Digest.
	IsCurrent bool
}

// Digest names a file's hunks, wherever in the file they fall.
func Digest(f *diff.File) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q\n", f.OldPath, f.Path)
	for line := range strings.SplitSeq(strings.TrimSuffix(f.Patch, "\n"), "\n") {
		if numbers, isHeader := strings.CutPrefix(line, "@@ "); isHeader {
			_, section, _ := strings.Cut(numbers, "@@")
			line = "@@" + section
		}
		fmt.Fprintln(hash, line)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// foldRead leaves, of each file that was viewed, only what has changed since.
func (w *work) foldRead() {
	for _, f := range w.files {
		viewed, wasViewed := w.sources.Read[f.Path]
		if !wasViewed || f.isClosed {
			continue
		}
		fold := Fold{Kind: Read, At: Place{Path: f.Path}, Text: viewed.Where}
		if viewed.IsCurrent {
			f.isClosed = true
			f.coverAll(w.addFold(fold))
			continue
		}
		read, hasRead := w.replayViewed(viewed)
		head, hasHead := w.head(f)
		if hasRead && hasHead {
			w.showSince(f, fold, read, head)
		}
	}
}

// replayViewed makes the change that was viewed on today's base. It fails if they conflict.
func (w *work) replayViewed(viewed Viewed) (string, bool) {
	newThen, hasNew := w.text(viewed.New)
	if viewed.Old == viewed.Base {
		return newThen, hasNew
	}
	oldThen, hasOld := w.text(viewed.Old)
	base, hasBase := w.text(viewed.Base)
	if !hasOld || !hasNew || !hasBase {
		return "", false
	}
	merged, hasConflict := diff.Replay(oldThen, newThen, base)
	return merged, !hasConflict
}

// showSince shows a file against the text that was read, unless that is no shorter than its own diff.
func (w *work) showSince(f *file, fold Fold, read, head string) {
	id := FoldID(len(w.folds) + 1)
	lines := overlay(wholeFile(f, head), diff.Align(read, head), id)
	condensed := File{Hunks: []Hunk{{Lines: lines}}}
	condensed.count()
	if condensed.Shown >= condensed.Changed || !replaysText(lines, read) {
		return
	}
	w.addFold(fold)
	f.isClosed = true
	f.hunks = cutHunks(lines, f.hunks)
}

// overlay lays two alignments with the head over each other: the base's, and that of what was read.
func overlay(own, since []diff.Line, id FoldID) []Line {
	var lines []Line
	for {
		ownGone, sinceGone := leadingDeletions(own), leadingDeletions(since)
		lines = appendDeletions(lines, ownGone, sinceGone, id)
		own = own[len(ownGone):]
		since = since[len(sinceGone):]
		if len(own) == 0 || len(since) == 0 {
			return lines
		}
		line := Line{Line: own[0]}
		switch isNews := since[0].Op == diff.Add; {
		case isNews && line.Op == diff.Keep:
			line.Op = diff.Add
			line.Origin = &Origin{Fold: id}
		case !isNews && line.Op == diff.Add:
			line.Fold = id
		}
		lines = append(lines, line)
		own = own[1:]
		since = since[1:]
	}
}

func leadingDeletions(lines []diff.Line) []diff.Line {
	end := slices.IndexFunc(lines, func(line diff.Line) bool { return line.Op != diff.Delete })
	if end < 0 {
		return lines
	}
	return lines[:end]
}

// appendDeletions covers the diff's own deletions at one place, and shows those made since. One that is
// both is shown as the diff's own, so that it can take a comment.
func appendDeletions(lines []Line, own, since []diff.Line, id FoldID) []Line {
	const lookAhead = 100
	cover := func(count int) {
		for _, line := range own[:count] {
			lines = append(lines, Line{Line: line, Fold: id})
		}
		own = own[count:]
	}
	for _, gone := range since {
		at := slices.IndexFunc(own[:min(len(own), lookAhead)], func(line diff.Line) bool {
			return line.Text == gone.Text && line.NoEOL == gone.NoEOL
		})
		if at < 0 {
			lines = append(lines, borrow(gone, Origin{Fold: id}))
			continue
		}
		cover(at)
		lines = append(lines, Line{Line: own[0]})
		own = own[1:]
	}
	cover(len(own))
	return lines
}

// borrow makes a deletion of a line that is from elsewhere.
func borrow(line diff.Line, origin Origin) Line {
	return Line{Line: diff.Line{Op: diff.Delete, Text: line.Text, NoEOL: line.NoEOL}, Origin: &origin}
}

// cutHunks leaves out the lines of a whole file that are far from any change. A hunk keeps the
// section of the one that it starts in.
func cutHunks(lines []Line, former []Hunk) []Hunk {
	var hunks []Hunk
	lastOld, lastNew := 0, 0
	start, end := 0, 0
	for i, line := range lines {
		if line.Op != diff.Keep {
			if len(hunks) == 0 || i-diff.Context > end {
				start = max(i-diff.Context, 0)
				hunks = append(hunks, Hunk{OldStart: lastOld + 1 - (i - start), NewStart: lastNew + 1 - (i - start)})
			}
			end = min(i+diff.Context+1, len(lines))
			hunks[len(hunks)-1].Lines = lines[start:end:end]
		}
		lastOld = max(lastOld, line.Old)
		lastNew = max(lastNew, line.New)
	}
	sections := map[int]string{}
	for _, hunk := range former {
		sections[hunk.NewStart] = hunk.Section
	}
	for i := range hunks {
		hunks[i].Section = sections[hunks[i].NewStart]
	}
	return hunks
}
