package config

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"revq/internal/rules/query"
	"revq/internal/support/testrig"
)

func fileWith(t testing.TB, text string) File {
	f := File{Path: filepath.Join(t.TempDir(), "config.yaml")}
	testrig.Must(t, os.WriteFile(f.Path, []byte(text), 0o640))
	return f
}

func content(f File) string {
	text, _ := os.ReadFile(f.Path)
	return string(text)
}

const clean = "repos: [a/b]\nqueries:\n  - name: Größe\n    search: is:open label:x\n    sort: size\n"

func TestAFileReadsAsPeopleSaveIt(t *testing.T) {
	want, err := fileWith(t, clean).Load()
	testrig.Must(t, err)
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), wide, "---\n\n# mine\n" + strings.TrimSpace(clean),
		strings.NewReplacer("[a/b]", "https://github.com/a/b.git", "size", "Size", "is:open label:x", ">-\n      is:open\n      label:x").Replace(clean),
	} {
		got, err := fileWith(t, text).Load()
		if err != nil || !reflect.DeepEqual(got.Queries[0].Saved, want.Queries[0].Saved) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestAMistakeNamesItsLineAndItsFix(t *testing.T) {
	for text, want := range map[string]string{
		"queries:\n  - name: A\n    serach: x\n":         `:3: unknown key "serach"; did you mean "search"?`,
		"Repos: [a/b]\n":                                 `:1: unknown key "Repos"; did you mean "repos"?`,
		"repos:\n  - a/b\n  - nope\n":                    `:3: "nope" is not a repository`,
		"queries:\n  - name: A\n  - name: a\n":           `:3: another query is called`,
		"queries:\n  - name: A\n    search: ci:red\n":    `:3: ci:red is not known: write ci:failing|`,
		"queries:\n\t- name: A\n":                        `:2: this line is indented with a tab`,
		"queries:\n  - name: caf\xe9\n":                  `:2: this is not UTF-8`,
		"---\n# mine\n---\nrepos: []\n":                  `:4: a second YAML document`,
		"repos: []\nrepos: []\n":                         `keep one of the two`,
		"theme: dark\n":                                  `theme: {mode: dark}`,
		"repos:\u00a0[a/b]\n":                            `:1: the space after the colon`,
		"queries:\n  - name: A\n    search: fixes #12\n": `:3: YAML drops the rest`,
		"repos: !a/b\nrefresh: 5m\n":                     `:1: YAML takes a leading !`,
		"signoff_as: Ada Lee\n":                          `:1: signoff_as must be an e-mail address`,
		"conventions:\n  - repo: a/b\n    actions: [{kind: merge, use_api: for_actions}]\n": `:3: for_actions is for a rerun`,
		"refresh: 5\n":                `:1: refresh must be a time`,
		"repos: []\n---\nrepos: []\n": `:3: a second YAML document`,
		"conventions:\n  - repo: a/b\n    log_patterns:\n      - '('\n": `:4: error parsing regexp`,
		"repos: " + strings.Repeat("[", 5000):                           `:1: this nests deeper`,
		strings.Repeat("# padding\n", 30_000):                           `larger than 256 KiB`,
	} {
		_, err := fileWith(t, text).Load()
		testrig.Says(t, err, want)
	}
}

func TestAGroupThatCannotBeSearchedForSpoilsOnlyItsQuery(t *testing.T) {
	loaded, err := fileWith(t, "queries:\n  - {name: A, search: 'ci:failing OR author:x'}\n  - {name: B}\n").Load()
	testrig.Must(t, err)
	testrig.Says(t, loaded.Queries[0].Refusal, "ci:failing")
	testrig.Must(t, loaded.Queries[1].Refusal)
}

func TestSavingAQueryKeepsEveryOtherLine(t *testing.T) {
	for _, before := range []string{
		"", "repos: [a/b] # mine\n", "queries: [] # none\nrefresh: 5m\n", "queries: [{name: A}]\n",
		"# top\nqueries:\n- name: A   # first\n  search: 'x'\n\n# about repos\nrepos: [a/b]", "\ufeffqueries:\r\n    - name: A\r\n",
	} {
		target := fileWith(t, before)
		link := File{Path: filepath.Join(t.TempDir(), "link.yaml")}
		testrig.Must(t, os.Symlink(target.Path, link.Path))
		old, _ := link.Load()
		added := query.Saved{Name: "yes: #1", Search: `label:"a: b" *`, Repos: old.Repos, Sort: query.BySize}
		testrig.Must(t, link.SaveQuery(added))
		now, err := target.Load()
		testrig.Must(t, err)
		if len(now.Queries) != len(old.Queries)+1 || !reflect.DeepEqual(now.Queries[len(old.Queries)].Saved, added) {
			t.Errorf("%q became %q", before, content(target))
		}
		rest := content(target)
		for line := range strings.Lines(before) {
			_, after, kept := strings.Cut(rest, line)
			rest = after
			if !kept && !strings.Contains(before, "queries: [") {
				t.Errorf("%q is not in its place in %q", line, content(target))
			}
		}
		testrig.Says(t, link.SaveQuery(added), "another query is called")
	}
}

func TestImportingGhDash(t *testing.T) {
	shared := fileWith(t, "repoPaths:\n  :owner/:repo: ~/src/:owner/:repo\n  org/*: /w/*\n")
	dash := fileWith(t, "include: ["+shared.Path+`]
prSections:
  - title: Recent
    filters: is:open updated:>={{ nowModify "-1mo2w" }} created:<{{nowModify "-1.5d"}}
    layout: {base: {hidden: false}}
  - {title: Odd, filters: '{{ sha1sum "x" }}'}
issuesSections: [{title: Issues}]
confirmQuit: true
defaults: {layout: {prs: {grow: true, author: {width: 9}}}}
keybindings:
  prs: [{key: v, builtin: approve}, {key: t, builtin: viewIssues}]
`)
	f := fileWith(t, "")
	left, err := f.ImportGhDash([]string{dash.Path}, false)
	testrig.Must(t, err)
	got, _ := f.Load()
	if q := got.Queries; len(q) != 1 || q[0].Search != "is:open updated:>=-44d created:<-36h archived:false" || !slices.Contains(q[0].Columns, query.ColumnBase) {
		t.Errorf("the queries are %+v", q)
	}
	if got.RepoPaths["*/*"] != "~/src/{owner}/{repo}" || got.RepoPaths["org/*"] != "/w/{repo}" || got.Keys["approve"][0] != "v" || len(left) != 4 {
		t.Errorf("got %+v, leaving %q", got, left)
	}
	_, err = f.ImportGhDash([]string{dash.Path}, false)
	testrig.Says(t, err, "already there")
}

func TestABranchNameStaysTextInAnImportedCommand(t *testing.T) {
	const branch = "x$(touch${IFS}pwned)`touch${IFS}pwned`'\";y*"
	for command, want := range map[string]string{
		`printf %s {{.HeadRefName}}`:                    branch,
		`printf %s "on {{ .HeadRefName }}"`:             "on " + branch,
		`printf %s 'it"s {{.HeadRefName}}'`:             `it"s ` + branch,
		`printf %s "$(printf %s {{.HeadRefName}})"`:     branch,
		"# it's\nprintf %s {{.HeadRefName}}":            branch,
		`sh -c "printf %s {{.HeadRefName}}"`:            "",
		`eval 'printf %s {{.HeadRefName}}'`:             "",
		`echo "printf %s {{.HeadRefName}}" | /bin/dash`: "",
	} {
		script, _, err := convertCommand(command)
		testrig.Must(t, err)
		shell := exec.Command("sh", "-c", script)
		shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "REVQ_BRANCH="+branch)
		out, _ := shell.Output()
		if made, _ := os.ReadDir(shell.Dir); string(out) != want || len(made) > 0 {
			t.Errorf("%s printed %q and made %v", script, out, made)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(clean)
	f.Add(template)
	f.Fuzz(func(t *testing.T, text string) {
		if s, _, err := (File{}).parse(text); err == nil && len(s.Queries) == 0 {
			t.Fatal("a valid config has no query")
		}
	})
}

func TestAMergedKeyCanBeOverridden(t *testing.T) {
	got, err := fileWith(t, "queries:\n  - &a {name: A, search: x}\n  - <<: *a\n    name: B\n").Load()
	testrig.Must(t, err)
	if got.Queries[1].Name != "B" || got.Queries[1].Search != "x" {
		t.Errorf("got %+v", got.Queries[1].Saved)
	}
}
