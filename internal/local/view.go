package local

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"revq/internal/rules/diff"
)

// FindCheckedOut gives the absolute path of a file in the clone, or in a worktree of it, that is at
// this commit. It is "" if there is none, or if the path is not one to hand to an editor.
func FindCheckedOut(clone string, commit diff.OID, file string) string {
	if clone == "" || !isPlainPath(file) {
		return ""
	}
	listing, _ := git(clone, "worktree", "list", "--porcelain") // with no listing, a copy will do
	var root string
	for line := range strings.SplitSeq(listing, "\n") {
		if dir, ok := strings.CutPrefix(line, "worktree "); ok {
			root = dir
		}
		if line != "HEAD "+string(commit) {
			continue
		}
		if found := regularFileIn(root, file); found != "" {
			return found
		}
	}
	return ""
}

// isPlainPath refuses a path that leaves the checkout, or in which an editor or its launcher would
// read a line number or a command.
func isPlainPath(file string) bool {
	isSpecial := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(":\\\"`$%&|<>^!", r) }
	isGitsOwn := strings.Contains("/"+strings.ToLower(file)+"/", "/.git/")
	return filepath.IsLocal(file) && !isGitsOwn && !strings.ContainsFunc(file, isSpecial)
}

// regularFileIn is "" if the file is missing, or is reached through a link, which could lead anywhere.
func regularFileIn(root, file string) string {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return ""
	}
	full := filepath.Join(root, filepath.FromSlash(file))
	resolved, err := filepath.EvalSymlinks(full)
	if err != nil || resolved != full {
		return ""
	}
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return full
}

// ViewCopy shows a file's text in the editor, in a private read-only copy that is removed afterwards.
func ViewCopy(file, text string, line int, streams Streams) error {
	dir, err := os.MkdirTemp("", "revq-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	name, err := filepath.Abs(filepath.Join(dir, copyName(file)))
	if err != nil {
		return err
	}
	if err := os.WriteFile(name, []byte(text), 0o400); err != nil {
		return err
	}
	return edit(editRequest{path: name, line: line, mustWait: true}, streams)
}

// copyName takes nothing from the path but an extension that is known to be of source, for the editor's
// colours. Editors run or unpack what they find under some names, such as .exrc or x.code-workspace.
func copyName(file string) string {
	var extension string
	if source := (diff.File{Path: file}); source.IsSource() {
		extension = path.Ext(strings.ToLower(file))
	}
	return "read-only" + cmp.Or(extension, ".txt")
}
