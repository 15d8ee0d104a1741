package content

import (
	"context"

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// Trace is what became of a thread's lines between the commit that it was made on and the head.
type Trace struct {
	diff.Trace
	Path string // of their file at the head; "" if it is gone
}

// TraceThread follows a thread's lines to the head.
func (s *Service) TraceThread(ctx context.Context, b pr.Brief, thread pr.Thread) (Trace, error) {
	made := thread.Original
	switch {
	case thread.Commit == "":
		return Trace{}, errCommitGone
	case made.Side != pr.Right:
		return Trace{}, changes.UnknowableError("they are lines of the base")
	}
	key := "trace " + rangeKey(string(thread.Commit), b.Head) + " " + made.Path
	set, err := s.Derive(ctx, key, func() (*diff.Set, error) { return s.findVersions(ctx, b, thread) })
	if err != nil {
		return Trace{}, err
	}
	file := set.Files[0]
	texts, err := s.Texts(ctx, b.Ref.Repo, file.Old.ID, file.New.ID)
	if err != nil {
		return Trace{}, err
	}
	first := made.First()
	if made.StartSide == pr.Left { // its number is of the other side
		first = made.Line
	}
	trace, ok := diff.TraceLines(texts[0], texts[1], first, made.Line)
	if !ok {
		return Trace{}, changes.UnknowableError("the commit that GitHub names for it has no such lines")
	}
	return Trace{Trace: trace, Path: file.Path}, nil
}

var errCommitGone = changes.UnknowableError("GitHub no longer has the commit that it was made on")

// findVersions gives a thread's file as it was and as it is, as the one file of a set.
func (s *Service) findVersions(ctx context.Context, b pr.Brief, thread pr.Thread) (*diff.Set, error) {
	path := thread.Original.Path
	repo := s.Repo(b.Ref.Repo)
	then, err := repo.Entries(ctx, thread.Commit, path)
	if err != nil {
		return nil, err
	}
	if !then[path].Exists() {
		return nil, errCommitGone
	}
	now, err := repo.Entries(ctx, b.Head, path)
	if err != nil {
		return nil, err
	}
	file := diff.File{Path: path, Old: then[path], New: now[path]}
	if !file.New.Exists() {
		own, err := s.Changes(ctx, b)
		if err != nil {
			return nil, err
		}
		file = followRename(file, own)
	}
	return &diff.Set{Files: []diff.File{file}}, nil
}

// followRename looks for a file under another name. If it finds none, the result has no Path.
func followRename(gone diff.File, own *diff.Set) diff.File {
	for _, file := range own.Files {
		isRenamed := file.OldPath == gone.Path || file.New.ID == gone.Old.ID
		if isRenamed && file.New.Exists() {
			return diff.File{Path: file.Path, Old: gone.Old, New: file.New}
		}
	}
	return diff.File{Old: gone.Old}
}
