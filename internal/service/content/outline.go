package content

import (
	"context"
	"errors"
	"path"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/outline"
	"revq/internal/store"
)

var outlineTable = store.Table[outline.Parsed]{Name: "definitions"}

// parseTime is for one side of one file.
const parseTime = 10 * time.Second

// FileOutline is what a change does to one file's definitions.
type FileOutline struct {
	File     *diff.File
	Changes  []outline.Change
	IsUnsure bool
	Err      error // why it has none
}

// FileUses are the lines of one changed file that have a name.
type FileUses struct {
	File *diff.File
	Uses []outline.Use
	Err  error // why some may be missing
}

// Outlines reads some changed files in one request.
func (s *Service) Outlines(ctx context.Context, repo string, files []*diff.File) []FileOutline {
	outlines := make([]FileOutline, len(files))
	for i, whole := range s.wholeFiles(ctx, repo, files) {
		before, after, err := s.definitions(whole)
		outlines[i] = FileOutline{File: files[i], IsUnsure: before.IsUnsure || after.IsUnsure, Err: err}
		if err == nil {
			outlines[i].Changes = outline.Changes(before.Definitions, after.Definitions, whole.hunks)
		}
	}
	return outlines
}

// Uses looks for a name in some changed files, in one request. Of one that cannot be read, it looks in the hunks.
func (s *Service) Uses(ctx context.Context, repo, name string, files []*diff.File) []FileUses {
	all := make([]FileUses, len(files))
	for i, whole := range s.wholeFiles(ctx, repo, files) {
		all[i] = FileUses{File: files[i], Uses: outline.Uses(name, whole.after, whole.hunks), Err: whole.err}
		if len(all[i].Uses) > 0 {
			before, after, err := s.definitions(whole)
			outline.MarkDefinitions(all[i].Uses, name, before.Definitions, after.Definitions)
			all[i].Err = err
		}
	}
	return all
}

// wholeFile is a change with its new text. The old one follows from the two, and needs no request.
type wholeFile struct {
	*diff.File
	hunks []diff.Hunk
	after string
	err   error
}

func (s *Service) wholeFiles(ctx context.Context, repo string, files []*diff.File) []wholeFile {
	var ids []diff.OID
	for _, file := range files {
		if file.New.Mode.IsFile() && !isAllInPatch(file) {
			ids = append(ids, file.New.ID)
		}
	}
	blobs, batchErr := s.SmallBlobs(ctx, repo, ids)
	all := make([]wholeFile, len(files))
	for i, file := range files {
		whole := wholeFile{File: file}
		whole.hunks, whole.err = diff.Parse(file.Patch)
		blob, found := blobs[file.New.ID]
		switch {
		case whole.err != nil || !file.New.Mode.IsFile():
		case isAllInPatch(file):
			whole.after, whole.err = diff.Apply("", file.Patch)
		case !found && batchErr != nil:
			whole.err = batchErr
		case found && blob.IsText():
			whole.after = blob.Text
		default:
			whole.after, whole.err = s.TextUpTo(ctx, repo, file.New, largestSource)
		}
		if file.Gap != "" {
			whole.err = errors.New(file.Gap)
		}
		all[i] = whole
	}
	return all
}

// isAllInPatch is true of an added file, which then needs no request.
func isAllInPatch(file *diff.File) bool {
	return !file.Old.Exists() && file.Patch != "" && len(file.Patch) <= largestSource
}

func (s *Service) definitions(whole wholeFile) (before, after outline.Parsed, err error) {
	if whole.err != nil || !outline.Supports(whole.Path) {
		return before, after, whole.err
	}
	after, err = s.parse(whole.Path, whole.after)
	if err != nil {
		return before, after, err
	}
	before, err = s.parse(whole.Path, diff.Revert(whole.after, whole.hunks))
	return before, after, err
}

func (s *Service) parse(file, text string) (outline.Parsed, error) {
	if text == "" {
		return outline.Parsed{}, nil
	}
	key := string(diff.BlobID(text)) + path.Ext(file)
	if parsed, ok := outlineTable.Get(s.store, key); ok {
		return parsed, nil
	}
	parsed, err := outline.Parse(file, text, time.Now().Add(parseTime))
	if err == nil {
		outlineTable.Put(s.store, key, parsed)
	}
	return parsed, err
}
