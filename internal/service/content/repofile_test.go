package content_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

var forbidden = Answer(http.StatusForbidden, `{"message": "not for you"}`)

func linkTo(d *pr.Detail, path string, first, last int) pr.Permalink {
	return pr.Permalink{RepoURL: d.RepoURL(), Commit: d.Head, Path: path, First: first, Last: last}
}

func entryOf(text string) diff.Entry { return diff.Entry{ID: diff.BlobID(text), Mode: diff.Regular} }

func TestAnExcerptHasTheLinesThatItsFileHas(t *testing.T) {
	s := NewScene(t, "a/b")
	d := s.Detail()
	lines, err := s.Content.Excerpt(t.Context(), linkTo(d, "a.py", 2, 9))
	Must(t, err)
	if !slices.Equal(lines, []string{"two", "three"}) {
		t.Errorf("got %q", lines)
	}
	_, err = s.Content.Excerpt(t.Context(), linkTo(d, "a.py", 4, 9))
	Says(t, err, "only 3 lines")
	_, err = s.Content.Excerpt(t.Context(), linkTo(d, "b.py", 1, 1))
	Says(t, err, "no such file")
}

func TestWhatIsNotShownAsTextSaysWhy(t *testing.T) {
	const limit = 8
	files := fakehub.Files{"long.py": "123456789\n", "large.bin": "\x00234567890", "small.bin": "\x00234"}
	s := NewScene(t, "a/b")
	s.Pull.Push("More", files)
	for _, c := range []struct {
		entry diff.Entry
		want  string
	}{
		{entryOf(files["long.py"]), "at most 8 B"},
		{entryOf(files["large.bin"]), "a binary file"},
		{entryOf(files["small.bin"]), "a binary file"},
		{entryOf("never pushed"), "no longer has"},
		{diff.Entry{ID: s.Pull.Head.ID, Mode: diff.Submodule}, "a submodule"},
	} {
		_, err := s.Content.TextUpTo(t.Context(), "a/b", c.entry, limit)
		Says(t, err, c.want)
	}
}

func TestAFileInUTF16IsDecoded(t *testing.T) {
	const encoded = "\xff\xfeh\x00i\x00"
	s := NewScene(t, "a/b")
	s.Pull.Push("More", fakehub.Files{"a.txt": encoded})
	text, err := s.Content.TextUpTo(t.Context(), "a/b", entryOf(encoded), 100)
	Must(t, err)
	if text != "hi" {
		t.Errorf("got %q", text)
	}
}

func TestTheStartOfALargeFileIsNeverStoredAsTheWhole(t *testing.T) {
	const whole = "not UTF-8: \xe9\n" // so GraphQL cannot give it exactly
	long := strings.Repeat(whole, 300)
	s := NewScene(t, "a/b")
	s.Pull.Push("More", fakehub.Files{"long.txt": long})
	text, err := s.Content.TextUpTo(t.Context(), "a/b", entryOf(long), 1<<20)
	Must(t, err)
	if text != long {
		t.Errorf("got %d bytes of %d", len(text), len(long))
	}
}

func TestALogsPlaceIsLookedForAmongAllFiles(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Rebase(fakehub.Files{"lib/a.py": "1\n", "old.py": "1\n", "z.py": "1\n"}, nil)
	s.Pull.Push("Drop", fakehub.Files{"old.py": fakehub.Deleted})
	d := s.Detail()
	for path, isChanged := range map[string]bool{"/work/a.py": true, "/work/lib/a.py": false} {
		found, err := s.Content.Locate(t.Context(), d.Brief, ci.Place{Path: path})
		Must(t, err)
		if len(found) != 1 || found[0].IsChanged != isChanged {
			t.Errorf("%s is %+v", path, found)
		}
	}
	_, err := s.Content.Locate(t.Context(), d.Brief, ci.Place{Path: "old.py"})
	Says(t, err, "not a file of this repository")
}

func TestAPlaceIsNotCalledMissingFromAListThatIsNotWhole(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Push()
	s.Repo.MostListed = 1
	d := s.Detail()
	_, err := s.Content.Changes(t.Context(), d.Brief)
	Must(t, err)
	s.Network.Break(On("/git/trees/", 1, forbidden))
	for _, want := range []string{"the others could not be listed", "not among the 1 files that GitHub lists"} {
		_, err := s.Content.Locate(t.Context(), d.Brief, ci.Place{Path: "z.py"})
		Says(t, err, want)
	}
}
