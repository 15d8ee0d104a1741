package analysis

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"revq/internal/rules/condense"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

var foldTable = store.Table[*condense.Diff]{Name: "folds", Exact: true}

// Folding is a diff to condense, with what the user has read of it.
type Folding struct {
	repo       string
	own, shown *diff.Set
	read       map[string]condense.Viewed
}

// NewFolding is for the pull request's own diff, or for another that is shown of it. A file that is
// marked viewed at this head is folded as read only if foldsViewed is set. It makes no request.
func (s *Service) NewFolding(d *pr.Detail, own, shown *diff.Set, foldsViewed bool) Folding {
	read := s.readBefore(d.Brief, own)
	for path, isViewed := range d.Viewed {
		if isViewed && foldsViewed {
			read[path] = condense.Viewed{Where: "at this head", IsCurrent: true}
		} else if isViewed {
			delete(read, path)
		}
	}
	// What was read says nothing of an earlier version of a file, as in one commit.
	atHead := map[string]diff.OID{}
	for _, f := range own.Files {
		atHead[f.Path] = f.New.ID
	}
	for _, f := range shown.Files {
		if f.New.ID != atHead[f.Path] {
			delete(read, f.Path)
		}
	}
	return Folding{repo: d.Ref.Repo, own: own, shown: shown, read: read}
}

// key is made of the commits, and of the files too, since a replayed side is in no commit.
func (f Folding) key() string {
	hash := sha256.New()
	for _, file := range f.shown.Files {
		fmt.Fprintf(hash, "%q %s %s %d\n", file.Path, file.Old.ID, file.New.ID, len(file.Patch))
	}
	for _, path := range slices.Sorted(maps.Keys(f.read)) {
		fmt.Fprintf(hash, "%q %v\n", path, f.read[path])
	}
	return fmt.Sprintf("%s...%s in %s...%s %x", f.shown.From, f.shown.To, f.own.From, f.own.To, hash.Sum(nil))
}

// QuickFolds gives the stored folds, or else those that the patches alone prove. It makes no request.
func (s *Service) QuickFolds(f Folding) (folds *condense.Diff, isFinal bool) {
	if folds, ok := foldTable.Get(s.store, f.key()); ok {
		return folds, true
	}
	sources := condense.Sources{Read: f.read, Own: f.own, Generated: condense.GeneratedFiles(f.own, nil)}
	return condense.Condense(f.shown, sources), false
}

// Folds also fetches whole files, and those that new ones may copy. If some cannot be read, it returns
// the folds that it can prove without them, beside the error.
func (s *Service) Folds(ctx context.Context, f Folding) (*condense.Diff, error) {
	key := f.key()
	if folds, ok := foldTable.Get(s.store, key); ok {
		return folds, nil
	}
	sources := condense.Sources{Read: f.read, Own: f.own}
	var listErr, blobErr error
	if condense.MayCopy(f.shown) {
		var base diff.FileList
		base, listErr = s.content.Files(ctx, f.repo, f.own.From)
		sources.Candidates = condense.Candidates(f.shown, base.Files)
	}
	sources.Blobs, blobErr = s.content.SmallBlobs(ctx, f.repo, condense.WantedBlobs(f.shown, sources))
	sources.Generated = condense.GeneratedFiles(f.own, sources.Blobs)
	folds := condense.Condense(f.shown, sources)
	if err := cmp.Or(listErr, blobErr); err != nil {
		return folds, err
	}
	foldTable.Put(s.store, key, folds)
	return folds, nil
}

// quickReading is what a row says of a diff until it has been opened.
func quickReading(set *diff.Set) *diff.Reading {
	if set.Cut {
		return nil
	}
	folds := condense.Condense(set, condense.Sources{Generated: condense.GeneratedFiles(set, nil)})
	reading := folds.Reading
	reading.IsRough = true
	return &reading
}

// StoreReading replaces what rows say is left to read of a pull request.
func (s *Service) StoreReading(b pr.Brief, reading diff.Reading) {
	inspection, ok := inspectionTable.Get(s.store, s.inspectionKey(b))
	if ok && (inspection.Reading == nil || *inspection.Reading != reading) {
		inspection.Reading = &reading
		inspectionTable.Put(s.store, s.inspectionKey(b), inspection)
	}
}
