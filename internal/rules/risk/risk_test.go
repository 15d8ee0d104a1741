package risk

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

func edited(path, before, after string) diff.File {
	file := diff.File{Path: path, OldPath: path}
	if before != "" {
		file.Old = diff.Entry{ID: diff.BlobID(before), Mode: diff.Regular}
	}
	if after != "" {
		file.New = diff.Entry{ID: diff.BlobID(after), Mode: diff.Regular}
	}
	file.SetContent(diff.BlobOf(before), diff.BlobOf(after))
	return file
}

func moved(from, to string) diff.File {
	file := edited(to, "same\n", "same\n")
	file.OldPath = from
	return file
}

func link(path, target string) diff.File {
	file := edited(path, "", target)
	file.New.Mode = diff.Symlink
	return file
}

func describe(rules *Rules, file diff.File) string {
	var parts []string
	for _, place := range rules.Find(&diff.Set{Files: []diff.File{file}}).Places {
		parts = append(parts, string(place.Kind))
		for _, note := range place.Notes {
			parts = append(parts, note.Text)
		}
	}
	return strings.Join(parts, " | ")
}

func TestFilesAreKnownByNameContentAndFate(t *testing.T) {
	const opaque = "\x80\x04\x00."
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 9\n"
	for _, c := range []struct {
		file diff.File
		want string
	}{
		{edited("docs/setup.md", "", "pip install x\n"), ""},
		{edited("pkg/SETUP.PY", "a\n", "b\n"), "install"},
		{edited("setup.py", "a\n", "os.system('x')\n'numpy>=2',\n"), "install | calls os.system | dependency"},
		{edited("tests/conftest.py", "a\n", ""), "install | deleted"},
		{edited("hook.pth", "", "import os\n"), "install"},
		{edited("weights.pth", "", opaque), "pickle"},
		{edited("weights.pth", "", pointer), "pickle"},
		{edited("w.pkl.gz", "", opaque), "pickle"},
		{edited("w.pkl", opaque, ""), ""},
		{edited("README.pt.md", "", "Olá\n"), ""},
		{edited("data.dat", "", opaque), "binary"},
		{edited("logo.png", "", opaque), ""},
		{edited("sub/.claude/settings.json", "", "{}\n"), "agent"},
		{edited("requirements-dev.txt", "torch==1\n", "torch==2\nlefty\n"), "dependency | adds lefty"},
		{edited("requirements.txt", "", "--extra-index-url https://x.example\n"),
			"dependency | takes packages from https://x.example"},
		{edited("package.json", "", `"postinstall": "x"`+"\n"), "install | has a postinstall script | dependency"},
		{edited("CMakeLists.txt", "", "add_library(a)\n"), ""},
		{edited("CMakeLists.txt", "GIT_TAG v1\n", "GIT_TAG v2\n"), "dependency"},
		{edited("third_party/lib", "", "Subproject commit "+strings.Repeat("a", 40)+"\n"), "dependency"},
		{moved("notes.txt", ".github/workflows/x.yml"), "workflow | was notes.txt, so read all of it"},
		{moved(".github/workflows/x.yml", "off/x.yml"), "workflow | was .github/workflows/x.yml"},
		{moved("notes.txt", "pytest.ini"), "install | was notes.txt, so read all of it"},
		{moved("a/CMakeLists.txt", "b/CMakeLists.txt"), ""},
		{moved("notes.txt", "Dockerfile"), "dependency | was notes.txt, so read all of it"},
		{link("tox.ini", "docs/a.md"), "install | a symlink to docs/a.md"},
		{link("AGENTS.md", "docs/a.md"), "agent | a symlink to docs/a.md"},
		{link(".claude", "docs"), "agent | a symlink to docs"},
		{link("docs/latest", "v2"), ""},
	} {
		if got := describe(NewRules(), c.file); got != c.want {
			t.Errorf("%s: got %q, want %q", c.file.Path, got, c.want)
		}
	}
}

func TestWorkflowsNameWhatIsNew(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"on: pull_request", "on: pull_request_target", "runs on pull_request_target"},
		{"# on: pull_request_target", "on: [push, 'pull_request_target']", "runs on pull_request_target"},
		{"on: [pull_request_target]", "on: [pull_request_target, push]", ""},
		{"a: b", "# not pull_request_target", ""},
		{"a: b", "if: github.event_name == 'pull_request_target'", ""},
		{"  contents: read", "  contents: write", "widens permissions: contents: write"},
		{"      issues: write", "  issues: write", "widens permissions: issues: write"},
		{"  contents: write", "  contents: read", ""},
		{"permissions: {}", "permissions: write-all", "widens permissions: write-all"},
		{"permissions: read-all\na: b", "a: b", "removes a limit on permissions"},
		{"run: a ${{ secrets.KEY }}", "run: b ${{ secrets.KEY }}", "uses the secret KEY"},
		{"a: b", "  # ${{ secrets['KEY'] }}", "uses the secret KEY"},
		{"a: b", "secrets: inherit", "passes on every secret"},
		{"a: b", "- uses: a/b@v4", "unpinned action a/b@v4"},
		{"a: b", "- uses: a/b@v4 # @" + strings.Repeat("f", 40), "unpinned action a/b@v4"},
		{"a: b", "- uses: a/b@" + strings.Repeat("f", 40) + " # v4", ""},
		{"a: b", "- uses: ./.github/actions/own", ""},
	} {
		file := edited(".github/workflows/ci.yml", c.before+"\n", c.after+"\n")
		want := strings.TrimSuffix("workflow | "+c.want, " | ")
		if got := describe(NewRules(), file); got != want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, want)
		}
	}
}

func TestWhatWasNotReadIsSaid(t *testing.T) {
	unread := diff.File{Path: "a", OldPath: "a", New: diff.Entry{ID: "1"}, Gap: "too large"}
	for _, set := range []*diff.Set{{Cut: true}, {Files: []diff.File{unread}}} {
		if report := NewRules().Find(set); report.IsComplete() || report.ForRow().IsComplete() {
			t.Errorf("%+v passes for complete", set)
		}
	}
}

func TestOnlyALikelyLinkNeedsItsMode(t *testing.T) {
	for path, want := range map[string]bool{".github/workflows": true, "AGENTS.md": true, "VERSION": false} {
		listed := link(path, "elsewhere")
		listed.New.Mode = 0
		if got := NewRules().NeedsModes(&diff.Set{Files: []diff.File{listed}}); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestMoreRulesOnlyAdd(t *testing.T) {
	own := Rule{Kind: Install, Paths: []string{"/hooks/"}, Signs: []Sign{{Added: `run (\w+)`, Note: "runs $1"}}}
	more := NewRules(own)
	if got := describe(more, edited("hooks/a/b", "", "run this\n")); got != "install | runs this" {
		t.Errorf("got %q", got)
	}
	if more.Digest() == NewRules().Digest() {
		t.Error("the digest ignores the added rule")
	}
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"hooks", ".github", "workflows", "setup.py", "a.yml", "w.pkl", "AGENTS.md", "src"}
	for range 500 {
		path := parts[random.IntN(len(parts))]
		for range random.IntN(3) {
			path += "/" + parts[random.IntN(len(parts))]
		}
		file := edited(path, "a\n", "b\n")
		shouted := edited(strings.ToUpper(path), "a\n", "b\n")
		if NewRules().Matches(&file) && !more.Matches(&shouted) {
			t.Errorf("%s is lost to another rule or to letter case", path)
		}
	}
}

func TestRulesAreChecked(t *testing.T) {
	for _, rule := range builtIn() {
		if key, err := rule.Check(); err != nil {
			t.Errorf("%v: %s: %v", rule.Paths, key, err)
		}
	}
	all := []string{"*"}
	for want, rule := range map[string]Rule{
		"kind":     {Kind: "other", Paths: all},
		"paths":    {Kind: Agent, Paths: []string{"["}},
		"when":     {Kind: Agent, Paths: all, When: "("},
		"signs[0]": {Kind: Agent, Paths: all, Signs: []Sign{{Note: "no pattern"}}},
	} {
		if key, err := rule.Check(); key != want || err == nil {
			t.Errorf("got %q, %v; want a mistake in %s", key, err, want)
		}
	}
}

func TestALongListOfNotesSaysThatItIsCut(t *testing.T) {
	var text strings.Builder
	for i := range 2 * mostNotes {
		fmt.Fprintf(&text, "package%d\n", i)
	}
	file := edited("requirements.txt", "", text.String())
	notes := NewRules().Places(&file)[0].Notes
	if at := slices.Index(notes, Note{Text: tooMany}); at != mostNotes || len(notes) != mostNotes+1 {
		t.Errorf("%d notes, cut at %d", len(notes), at)
	}
}

func BenchmarkFindIn3000Files(b *testing.B) {
	set := &diff.Set{}
	for i := range 3000 {
		path := fmt.Sprintf("src/models/family%d/modeling_%d.py", i%40, i)
		set.Files = append(set.Files, edited(path, "a\n", strings.Repeat("x = layer(x)\n", 20)))
	}
	rules := NewRules()
	for b.Loop() {
		rules.Find(set)
	}
}

func FuzzAWorkflowIsListedWhateverItHolds(f *testing.F) {
	f.Add("on: push\n", "on: pull_request_target\nuses: a/b@v1\nx: ${{ secrets.KEY }}\n", "setup.py")
	rules := NewRules()
	f.Fuzz(func(t *testing.T, before, after, other string) {
		workflow := edited(".github/workflows/ci.yml", before, after)
		report := rules.Find(&diff.Set{Files: []diff.File{workflow, edited(other, before, after), link(other, after)}})
		if !slices.Contains(report.Kinds, Workflow) {
			t.Errorf("got %+v", report)
		}
		for _, place := range report.Places {
			if len(place.Notes) > mostNotes+1 {
				t.Errorf("%s has %d notes", place.Path, len(place.Notes))
			}
		}
	})
}
