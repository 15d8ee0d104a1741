package owners

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/diff"
)

func ownersIn(file *File, path string) []string {
	owners, _ := file.ownersOf(path)
	return owners
}

// The patterns are those that GitHub's documentation explains, and some that the library refuses.
func TestPatternsMatchAsOnGitHub(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{"*", "a b/c/d.go", ""},
		{"*.js", "a.js b/c.js", "a.jsx A.JS"},
		{"/build/logs/", "build/logs/a build/logs/b/c", "x/build/logs/a build/logs"},
		{"docs/*", "docs/start.md", "docs/build-app/trouble.md a/docs/b"},
		{"apps/", "apps/a x/apps/b/c", "apps myapps/a"},
		{"/docs/", "docs/a docs/b/c", "x/docs/a Docs/a"},
		{"**/logs", "logs/a build/logs/a deeply/nested/logs/b/c", "catalogs/a"},
		{"/apps/github", "apps/github apps/github/a", "apps/github2"},
		{"/文档/", "文档/a.md", "文件/a.md"},
		{`/app/\[id\]/`, "app/[id]/page.ts", "app/i/page.ts"},
		{"c++/*.h", "c++/a.h", "c/a.h"},
		{"/", "", "a b/c"},
	} {
		file := Parse("CODEOWNERS", c.pattern+" @org/a.team # a comment\r\n")
		for _, path := range strings.Fields(c.matches) {
			if got := ownersIn(file, path); !slices.Equal(got, []string{"@org/a.team"}) {
				t.Errorf("%s gives %s to %q; %q", c.pattern, path, got, file.Problems)
			}
		}
		for _, path := range strings.Fields(c.misses) {
			if got := ownersIn(file, path); got != nil {
				t.Errorf("%s gives %s to %q", c.pattern, path, got)
			}
		}
	}
}

func TestTheLastGoodLineWins(t *testing.T) {
	file := Parse("CODEOWNERS", "* @all\n/apps/ @a\n/apps/github\n!x @b\n[ab] @b\n/apps/ nobody\n/my\\ docs/ d@example.com\n")
	for path, want := range map[string]string{
		"x": "@all", "apps/a": "@a", "apps/a\nb": "@a", "apps/github/a": "", "my docs/a": "d@example.com",
	} {
		if got := strings.Join(ownersIn(file, path), " "); got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
	if len(file.Problems) != 3 || !strings.HasPrefix(file.Problems[2], "line 6 of CODEOWNERS is skipped: invalid owner") {
		t.Errorf("got %q", file.Problems)
	}
}

func ownership(text string, me Person, files ...diff.File) Ownership {
	groups, _ := Parse("CODEOWNERS", text).Groups(&diff.Set{Files: files})
	return Ownership{ReadAt: time.Now(), Me: me, Groups: groups}
}

func changed(path string) diff.File { return diff.File{Path: path, OldPath: path} }

func TestTooMuchToWorkOutIsNotTakenForUnowned(t *testing.T) {
	set := &diff.Set{Files: []diff.File{changed("a"), changed("b")}}
	if groups, isWhole := Parse("CODEOWNERS", "* @a").groupsWithin(set, 1); isWhole || len(groups[0].Paths) != 1 {
		t.Errorf("got %v, and whole is %v", groups, isWhole)
	}
	long := Parse("CODEOWNERS", strings.Repeat("!\n", mostRules)+"* @a")
	if _, isWhole := long.Groups(set); isWhole || long.IsEmpty() {
		t.Error("a file of too many lines was taken as read")
	}
}

func TestTeamsThatWereNotReadAreNotKnown(t *testing.T) {
	for _, c := range []struct {
		me   Person
		want Answer
	}{
		{Person{Teams: []string{"ACME/core"}}, Yes},
		{Person{AllTeams: true}, No},
		{Person{Orgs: []string{"acme"}}, No},
		{Person{Orgs: []string{"other"}}, Maybe},
		{Person{}, Maybe},
	} {
		if _, got := ownership("* @acme/core", c.me, changed("a")).Mine(); got != c.want {
			t.Errorf("%+v: got %v, want %v", c.me, got, c.want)
		}
	}
}

func TestMovingAFileAwayNeedsItsOwner(t *testing.T) {
	o := ownership("/core/ @Me", Person{Login: "me"}, diff.File{Path: "free/a", OldPath: "core/a"}, changed("free/b"))
	if paths, _ := o.Mine(); !slices.Equal(paths, []string{"free/a"}) {
		t.Errorf("got %q", paths)
	}
}

func TestOneOwnersApprovalIsEnoughForAGroup(t *testing.T) {
	o := ownership("a @ann @bob\nb @acme/core\nc @cy", Person{Login: "me"}, changed("a"), changed("b"), changed("c"))
	o.Approvers = []Person{{Login: "bob", Orgs: []string{"acme"}}, {Login: "dee", Teams: []string{"acme/core"}}}
	for approvers, want := range map[string]string{"": "a b c", "bob": "b c", "bob dee": "c", "cy": "a b?"} {
		var got []string
		for _, missing := range o.Missing(strings.Fields(approvers)) {
			path := missing.Paths[0]
			if missing.Unsure {
				path += "?"
			}
			got = append(got, path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("approved by %q: got %q, want %q", approvers, got, want)
		}
	}
}

func FuzzALineNeverSpoilsTheOthers(f *testing.F) {
	for _, line := range []string{"/ @a", "// @a", `\`, "***", "a#b @c", "\xff @a", "a\u00a0@b"} {
		f.Add(line, "a/b")
	}
	f.Fuzz(func(t *testing.T, line, path string) {
		file := Parse("CODEOWNERS", line+"\n/last @z\n")
		ownersIn(file, path)
		if got := ownersIn(file, "last"); !slices.Equal(got, []string{"@z"}) {
			t.Errorf("got %q", got)
		}
	})
}

func BenchmarkGroupsOf3000FilesBy2000Lines(b *testing.B) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "/src/**/family%d/ @acme/team%d\n", i, i%50)
	}
	set := &diff.Set{}
	for i := range 3000 {
		set.Files = append(set.Files, changed(fmt.Sprintf("src/models/family%d/model.py", i)))
	}
	for b.Loop() {
		Parse("CODEOWNERS", text.String()).Groups(set)
	}
}
