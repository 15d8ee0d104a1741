package changes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

// commits is a repository in memory: for each commit, the content of each path.
type commits struct {
	Source
	files map[diff.OID]map[string]string
}

func twoCommits(before, after map[string]string) *Reader {
	return NewReader(commits{files: map[diff.OID]map[string]string{"old": before, "new": after}}, "o/r")
}

func (c commits) Trees(_ context.Context, _ string, folders []diff.Folder) (map[diff.Folder]diff.Tree, error) {
	trees := map[diff.Folder]diff.Tree{}
	for _, folder := range folders {
		files := c.files[folder.Commit]
		tree := diff.Tree{}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			rest, isInside := strings.CutPrefix(path, strings.TrimPrefix(folder.Path+"/", "/"))
			if !isInside {
				continue
			}
			name, _, isFolder := strings.Cut(rest, "/")
			entry := diff.Entry{ID: diff.BlobID(files[path]), Mode: diff.Regular}
			if isFolder {
				entry = diff.Entry{ID: diff.BlobID(string(tree[name].ID+entry.ID) + rest), Mode: diff.Directory}
			}
			tree[name] = entry
		}
		trees[folder] = tree
	}
	return trees, nil
}

// Blobs has lost every file whose content is "gone".
func (c commits) Blobs(context.Context, string, []diff.OID) (map[diff.OID]diff.Blob, error) {
	blobs := map[diff.OID]diff.Blob{}
	for _, files := range c.files {
		for _, content := range files {
			blobs[diff.BlobID(content)] = diff.BlobOf(content)
		}
	}
	delete(blobs, diff.BlobID("gone"))
	return blobs, nil
}

func randomFiles(random *rand.Rand) map[string]string {
	files := map[string]string{}
	for range random.IntN(12) {
		folder := strings.Repeat(fmt.Sprint("d", random.IntN(2), "/"), random.IntN(3))
		files[fmt.Sprint(folder, "f", random.IntN(3))] = fmt.Sprint(random.IntN(6))
	}
	return files
}

func TestAWalkListsExactlyWhatTurnsOneCommitIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		before, after := randomFiles(random), randomFiles(random)
		files, err := twoCommits(before, after).Walk(t.Context(), "old", "new")
		got := maps.Clone(before)
		for _, file := range files {
			if file.Old == file.New && !file.Renamed() {
				t.Fatalf("%s is listed, and has not changed", file.Path)
			}
			delete(got, file.OldPath)
			if file.New.Exists() {
				got[file.Path] = after[file.Path]
			}
		}
		if err != nil || !maps.Equal(got, after) {
			t.Fatalf("%v became %v, not %v (%v)", before, got, after, err)
		}
	}
}

func TestACutListingIsCompletedFromTheTrees(t *testing.T) {
	reader := twoCommits(map[string]string{"a": "1", "x/b": "moved"}, map[string]string{"a": "2", "y/b": "moved"})
	set := &diff.Set{From: "old", To: "new", Cut: true, Files: []diff.File{{Path: "a", OldPath: "a"}}}
	if err := reader.Complete(t.Context(), set); err != nil || set.Cut || len(set.Files) != 2 {
		t.Fatalf("got %+v, %v", set, err)
	}
	if moved := set.File("y/b"); moved == nil || moved.OldPath != "x/b" {
		t.Errorf("the rename is %+v", moved)
	}
}

func TestAListingThatTheTreesContradictIsRefused(t *testing.T) {
	for name, file := range map[string]diff.File{
		"on neither side":      {Path: "b", OldPath: "b"},
		"renamed from nowhere": {Path: "a", OldPath: "b"},
		"other content":        {Path: "a", OldPath: "a", New: diff.Entry{ID: diff.BlobID("3")}},
	} {
		reader := twoCommits(map[string]string{"a": "1"}, map[string]string{"a": "2"})
		err := reader.Complete(t.Context(), &diff.Set{From: "old", To: "new", Files: []diff.File{file}})
		if !errors.As(err, new(UnknowableError)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestACutPatchIsRebuiltOrHasAGap(t *testing.T) {
	reader := twoCommits(nil, map[string]string{"cut": "one\ntwo\n", "lost": "gone"})
	set := &diff.Set{From: "old", To: "new", Files: []diff.File{
		{Path: "cut", OldPath: "cut", Added: 2, Patch: "@@ -0,0 +1 @@\n+one"},
		{Path: "lost", OldPath: "lost", Added: 1},
	}}
	if err := errors.Join(reader.Complete(t.Context(), set), reader.Fill(t.Context(), set)); err != nil {
		t.Fatal(err)
	}
	if patch := set.File("cut").Patch; patch != "@@ -0,0 +1,2 @@\n+one\n+two\n" {
		t.Errorf("the patch is %q", patch)
	}
	if set.File("lost").Gap == "" || HasAllAddedLines(set) {
		t.Error("a file that could not be read passes for read")
	}
}

func (commits) Bytes(context.Context, string, map[diff.OID]int64) (map[diff.OID]string, error) {
	return nil, nil
}
