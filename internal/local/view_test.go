package local

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/settings"
	"revq/internal/support/testrig"
)

func TestEachEditorIsToldOfTheLineInItsOwnWay(t *testing.T) {
	for editor, want := range map[string]string{
		"/usr/bin/vim.basic":  "+7 /f",
		"env TERM=xterm nvim": "+7 /f",
		"emacs-29.1 -nw":      "+7 /f",
		"hx":                  "/f:7",
		"subl":                "--wait /f:7",
		"code":                "--wait --goto /f:7",
		"Code.exe -w":         "--goto /f:7",
		"idea64.exe --wait":   "--line 7 /f",
		"notepad++.exe":       "-n7 /f",
		"notepad":             "/f",
	} {
		request := editRequest{path: "/f", line: 7, mustWait: true}
		if got := strings.Join(request.arguments(strings.Fields(editor)), " "); got != want {
			t.Errorf("%s gets %s, want %s", editor, got, want)
		}
	}
}

func TestACopyIsPrivateReadOnlyAndRemoved(t *testing.T) {
	useEditor(t, `for f; do :; done; echo "$1" "$f" $(cat "$f") $(ls -l "$f") $(ls -ld "${f%/*}")`)
	var out bytes.Buffer
	testrig.Must(t, ViewCopy("src/a.py", "text", 7, Streams{Out: &out, Err: io.Discard}))
	said := strings.Fields(out.String())
	isPrivate := strings.HasPrefix(said[3], "-r--------") && strings.Contains(out.String(), "drwx------")
	if said[0] != "+7" || said[2] != "text" || !isPrivate {
		t.Errorf("the editor saw %s", &out)
	}
	if _, err := os.Stat(filepath.Dir(said[1])); err == nil {
		t.Error("the copy is still there")
	}
}

func TestAPathDoesNotSteerTheNameOfItsCopy(t *testing.T) {
	for path, want := range map[string]string{
		"src/A.PY":         "read-only.py",
		"../../-c.sh":      "read-only.sh",
		".exrc":            "read-only.txt",
		"x.code-workspace": "read-only.txt",
		"a.py:3":           "read-only.txt",
		"a.d/Makefile":     "read-only.txt",
	} {
		if got := copyName(path); got != want {
			t.Errorf("%s is copied to %s", path, got)
		}
	}
}

func headOf(t *testing.T, dir string) diff.OID {
	t.Helper()
	head, err := git(dir, "rev-parse", "HEAD")
	testrig.Must(t, err)
	return diff.OID(head)
}

func TestAFileIsFoundOnlyInACheckoutOfItsCommit(t *testing.T) {
	clone, pull := clonedPull(t)
	write(t, clone, "new.py", "")
	if found := FindCheckedOut(clone, pull.Head, "new.py"); found != "" {
		t.Errorf("%s is of another commit", found)
	}
	_, err := CheckOut(pull, clone) // into a worktree, since the clone has new.py
	testrig.Must(t, err)
	write(t, clone+"-pr-7", "new.py", "")
	if found := FindCheckedOut(clone, pull.Head, "new.py"); !strings.HasSuffix(filepath.Dir(found), "-pr-7") {
		t.Errorf("found %q", found)
	}
}

func TestTheWorkingDirectoryIsNotTakenForTheClone(t *testing.T) {
	clone, _ := clonedPull(t)
	write(t, clone, "new.py", "")
	t.Chdir(clone)
	if found := FindCheckedOut("", headOf(t, clone), "new.py"); found != "" {
		t.Errorf("found %q", found)
	}
}

func TestOnlyAPlainFileInsideTheCheckoutIsOpened(t *testing.T) {
	clone, _ := clonedPull(t)
	outside := t.TempDir()
	write(t, outside, "other", "")
	write(t, filepath.Dir(clone), "beside", "")
	write(t, clone, "a:3", "")
	write(t, clone, "a\nb", "")
	testrig.Must(t, os.Mkdir(filepath.Join(clone, "folder"), 0o700))
	testrig.Must(t, os.Symlink(outside, filepath.Join(clone, "linked")))
	testrig.Must(t, os.Symlink(filepath.Join(outside, "other"), filepath.Join(clone, "link")))
	paths := []string{"link", "linked/other", "../beside", ".git/config", "a:3", "a\nb", "folder", "missing"}
	for _, path := range paths {
		if found := FindCheckedOut(clone, headOf(t, clone), path); found != "" {
			t.Errorf("%s leads to %s", path, found)
		}
	}
}

func TestACommandIsToldOfTheCursorsPlace(t *testing.T) {
	for want, at := range map[string]pr.Permalink{
		"$(a b).py,3,5,abc\n": {Path: "$(a b).py", First: 3, Last: 5, Commit: "abc"},
		",,,\n":               {},
	} {
		var out bytes.Buffer
		command := settings.Command{Run: `echo "$REVQ_FILE,$REVQ_LINE,$REVQ_END_LINE,$REVQ_COMMIT"`}
		testrig.Must(t, Run(command, pr.Brief{}, at, "", Streams{In: strings.NewReader(""), Out: &out, Err: io.Discard}))
		if out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	}
}
