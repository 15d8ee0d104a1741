package config

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"revq/internal/rules/query"
	"revq/internal/rules/settings"
	"revq/internal/support/testrig"
)

func TestEachBadValueIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"theme: {mode: pink}":                           `"pink" is not known`,
		"theme: {ascii: maybe}":                         "true or false",
		"refresh: 1s":                                   "10s or more",
		"commands: [{key: T}]":                          "needs run:",
		"repo_paths: {nope: /src}":                      "not a repository",
		"queries: [{search: x}]":                        "needs a name",
		"queries: [{name: A, search: label:“x”}]":       "curly quotes",
		"queries: [{name: A, search: ‘x’}]":             "curly quotes",
		"queries: [{name: A, sort: up}]":                `"up" is not known`,
		"queries: [{name: A, columns: [x]}]":            `"x" is not known`,
		"queries: [{name: A, repos: [nope]}]":           "not a repository",
		"repos: {a: b}":                                 "was used where",
		"repos:\n" + strings.Repeat("- ", 99):           "nests deeper",
		"a: &a x\nb:\n" + strings.Repeat("- *a\n", 201): "200 aliases",
		"---\n- a\n---\n- b\n":                          "second YAML document",
	} {
		_, err := fileWith(t, text).Load()
		testrig.Says(t, err, want)
	}
}

func TestAFileThatCannotBeReadIsRefused(t *testing.T) {
	_, err := File{Path: filepath.Join(t.TempDir(), "absent"), Required: true}.Load()
	testrig.Says(t, err, "no such file")
	_, err = File{Path: t.TempDir()}.Load()
	testrig.Says(t, err, "directory")
}

func TestTheCallersRefusalsAreHeeded(t *testing.T) {
	f := fileWith(t, "repos: [https://other.example/a/b]\n")
	f.Accepts = func(host string) error { return errors.New("not " + host) }
	_, err := f.Load()
	testrig.Says(t, err, ":1: not other.example")

	f.Accepts = nil
	f.Check = func(settings.Settings) *settings.ValidationError {
		return &settings.ValidationError{Path: "repos", Problem: "no"}
	}
	_, err = f.Load()
	testrig.Says(t, err, ":1: no")
}

func TestARefusedWriteLeavesTheFile(t *testing.T) {
	save := func(f File) error { return f.SaveQuery(query.Saved{Name: "B", Search: "x"}) }
	for _, c := range []struct {
		text  string
		write func(File) error
		says  string
	}{
		{clean, func(f File) error { return f.Init(nil, false) }, "already there"},
		{clean, func(f File) error { return f.Init([]string{"nope"}, true) }, "not a repository"},
		{"querys: []\n", save, "unknown key"},
		{strings.Repeat("# padding\n", 30_000), save, "larger than"},
		{"queries:\n  - name: A\n    search: |\n      x\n      # y\n", save, "add it by hand"},
		{"{queries: [{name: A}]}\n", save, "add it by hand"},
	} {
		f := fileWith(t, c.text)
		testrig.Says(t, c.write(f), c.says)
		if content(f) != c.text {
			t.Errorf("%.40q became %.40q", c.text, content(f))
		}
	}
}

func TestAnImportRefusesAFileThatItCannotRead(t *testing.T) {
	for text, want := range map[string]string{
		"include: [absent.yml]": "cannot be read",
		"prSections: 3":         "was used where",
	} {
		_, err := fileWith(t, "").ImportGhDash([]string{fileWith(t, text).Path}, false)
		testrig.Says(t, err, want)
	}
}

func TestAnImportNamesWhatItLeavesOut(t *testing.T) {
	for text, want := range map[string]string{
		`prSections: [{title: A, filters: 'ci:red'}]`:                      `the section "A"`,
		`prSections: [{title: A, filters: '{{ nowModify "-1x" }}'}]`:       "has no equivalent",
		`prSections: [{title: A, filters: '{{ nowModify "-1.2.3d" }}'}]`:   "has no equivalent",
		`repoPaths: {nope: /src}`:                                          `the repo path "nope"`,
		`keybindings: {issues: [{key: T, command: ls}]}`:                   "only pull requests",
		`keybindings: {prs: [{key: T, builtin: viewIssues}]}`:              "nothing like",
		`keybindings: {prs: [{key: T, name: N, command: 'ls {{.Nope}}'}]}`: `the command "N": its template`,
		`keybindings: {prs: [{key: T, name: N, command: "a\n\u00a0b"}]}`:   `the command "N": revq cannot write`,
		`keybindings: {prs: [{key: q, command: ls}]}`:                      "on alt+q",
		`include: [config.yaml]` + "\nconfirmQuit: true":                   "confirmQuit",
	} {
		f := fileWith(t, "")
		f.Check = func(s settings.Settings) *settings.ValidationError {
			if len(s.Commands) > 0 && s.Commands[0].Key == "q" {
				return &settings.ValidationError{Problem: "q is taken"}
			}
			return nil
		}
		left, err := f.ImportGhDash([]string{fileWith(t, text).Path}, false)
		if err != nil || !strings.Contains(strings.Join(left, "\n"), want) {
			t.Errorf("%s left %q and %v, want %q", text, left, err, want)
		}
	}
}
