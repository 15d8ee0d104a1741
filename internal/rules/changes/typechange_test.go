package changes

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

// oneFile is a repository whose two commits each hold the path "f".
type oneFile struct {
	Source
	entries map[diff.OID]diff.Entry
	blobs   map[diff.OID]diff.Blob
}

func (s oneFile) Trees(_ context.Context, _ string, folders []diff.Folder) (map[diff.Folder]diff.Tree, error) {
	trees := map[diff.Folder]diff.Tree{}
	for _, folder := range folders {
		trees[folder] = diff.Tree{"f": s.entries[folder.Commit]}
	}
	return trees, nil
}

func (s oneFile) Blobs(context.Context, string, []diff.OID) (map[diff.OID]diff.Blob, error) {
	return s.blobs, nil
}

func TestGitAppliesAChangeOfType(t *testing.T) {
	dir := t.TempDir()
	git := func(input string, args ...string) string {
		t.Helper()
		command := exec.Command("git", append([]string{"-C", dir}, args...)...)
		command.Stdin = strings.NewReader(input)
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %s\n%s", args, out, input)
		}
		return strings.TrimSpace(string(out))
	}
	git("", "init")
	blobs := map[diff.OID]diff.Blob{}
	object := func(mode diff.Mode, content string) diff.Entry {
		id := diff.OID(git(content, "hash-object", "-w", "--stdin"))
		blobs[id] = diff.BlobOf(content)
		return diff.Entry{ID: id, Mode: mode}
	}
	entries := []diff.Entry{
		object(diff.Regular, "one\r\ntwo\ntarget"),
		object(diff.Regular, "target"),
		object(diff.Regular, ""),
		object(diff.Executable, "\x00binary"),
		object(diff.Symlink, "target"),
		{ID: diff.OID(strings.Repeat("a", 40)), Mode: diff.Submodule},
	}
	for _, from := range entries {
		for _, to := range entries {
			if from == to || (from.Mode.IsFile() && to.Mode.IsFile()) {
				continue
			}
			listed := diff.File{Path: "f", OldPath: "f", New: diff.Entry{ID: to.ID}}
			removed := diff.File{Path: "f", OldPath: "f", Removed: true}
			for _, listing := range [][]diff.File{{listed}, {removed, listed}} {
				source := oneFile{entries: map[diff.OID]diff.Entry{"from": from, "to": to}, blobs: blobs}
				patch := patchOf(t, source, &diff.Set{From: "from", To: "to", Files: listing})
				hasBinary := blobs[from.ID].Binary || blobs[to.ID].Binary
				if !hasBinary && strings.Contains(patch, "Binary files") {
					t.Errorf("text is missing from\n%s", patch)
				}
				git(from.Mode.String()+" "+string(from.ID)+"\tf\n", "update-index", "--index-info")
				git(patch, "apply", "--cached")
				want := to.Mode.String() + " " + string(to.ID) + " 0\tf"
				if got := git("", "ls-files", "--stage"); got != want {
					t.Errorf("got %q, want %q, from\n%s", got, want, patch)
				}
			}
		}
	}
}

func patchOf(t *testing.T, source Source, set *diff.Set) string {
	t.Helper()
	listed := len(set.Files)
	reader := NewReader(source, "a/b")
	if err := reader.Complete(t.Context(), set); err != nil {
		t.Fatal(err)
	}
	if err := reader.Fill(t.Context(), set); err != nil {
		t.Fatal(err)
	}
	if len(set.Files)+set.Repeats != listed {
		t.Errorf("%+v does not account for the %d files listed", set, listed)
	}
	var patch strings.Builder
	for _, file := range set.Files {
		patch.WriteString(file.Git())
	}
	return patch.String()
}

func (oneFile) Bytes(context.Context, string, map[diff.OID]int64) (map[diff.OID]string, error) {
	return nil, nil
}
