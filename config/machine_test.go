package config

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"revq/internal/rules/settings"
	"revq/internal/support/testrig"
)

func TestTheLocaleChoosesSymbolsUnlessTheConfigDoes(t *testing.T) {
	for _, c := range []struct {
		all, ctype, lang, text string
		ascii                  bool
	}{
		{lang: "C.UTF-8"},
		{lang: "C", ascii: true},
		{ctype: "C.UTF-8", lang: "C"},
		{all: "C", ctype: "C.UTF-8", lang: "C.UTF-8", ascii: true},
		{lang: "C", text: "theme: {ascii: false}"},
		{lang: "C.UTF-8", text: "theme: {ascii: true}", ascii: true},
	} {
		t.Setenv("LC_ALL", c.all)
		t.Setenv("LC_CTYPE", c.ctype)
		t.Setenv("LANG", c.lang)
		if got, err := fileWith(t, c.text).Load(); err != nil || got.ASCII != c.ascii {
			t.Errorf("%+v: got %v and %v", c, got.ASCII, err)
		}
	}
}

func importCommand(t *testing.T, shell, script string) (command settings.Command, named bool) {
	t.Helper()
	t.Setenv("SHELL", shell)
	dash := fileWith(t, fmt.Sprintf("keybindings: {prs: [{key: T, name: mine, command: %q}]}", script))
	f := fileWith(t, "")
	left, err := f.ImportGhDash([]string{dash.Path}, false)
	testrig.Must(t, err)
	loaded, err := f.Load()
	testrig.Must(t, err)
	if len(loaded.Commands) != 1 {
		t.Fatalf("%q was left out: %q", script, left)
	}
	return loaded.Commands[0], strings.Contains(strings.Join(left, "\n"), `"mine"`)
}

func TestAnImportedCommandKeepsItsMeaning(t *testing.T) {
	for script, want := range map[string]string{
		`printf %s $'/ok\n/wait'`:                           "/ok\n/wait",
		`printf %s $'it\'s\t{{.RepoName}}\n'`:               "it's\ta/b\n",
		`[[ {{.RepoName}} == a/* ]] && echo {1..3}`:         "1 2 3\n",
		`cat <<< {{.RepoName}}`:                             "a/b\n",
		`echo "$( (true); echo '{{.RepoName}}')"`:           "a/b\n",
		`echo x {{- .RepoName -}} y`:                        "xa/by\n",
		"if true; then\n\techo '#' \\\n  {{.RepoName}}\nfi": "# a/b\n",
	} {
		command, named := importCommand(t, "bash", script)
		shell := exec.Command(command.Shell, "-c", command.Run)
		shell.Env = append(shell.Environ(), "REVQ_REPO=a/b")
		if out, err := shell.Output(); string(out) != want || named {
			t.Errorf("%q printed %q (%v); named: %v", command.Run, out, err, named)
		}
	}
}

func TestACommandThatMayMeanSomethingElseIsNamed(t *testing.T) {
	for _, c := range []struct{ shell, script string }{
		{"/usr/bin/fish", "echo (date)"},
		{"bash", "cat <<EOF\n{{.RepoName}}\nEOF"},
		{"sh", "echo $(( {{.PrNumber}} + 1 ))"},
		{"sh", "echo \"`echo '{{.RepoName}}'`\""},
		{"sh", `echo \{{.PrNumber}}`},
	} {
		if command, named := importCommand(t, c.shell, c.script); !named {
			t.Errorf("%q became %+v without a word", c.script, command)
		}
	}
	if _, doubt := shellFor("", "windows"); !strings.Contains(doubt, "PowerShell") {
		t.Errorf("on Windows the doubt is %q", doubt)
	}
}

func TestOnlyAPlainBranchNameReachesAnotherInterpreter(t *testing.T) {
	command, _ := importCommand(t, "sh", `sh -c "echo {{.HeadRefName}}"`)
	for branch, want := range map[string]string{"fix/one": "fix/one\n", "x;pwd": ""} {
		shell := exec.Command(command.Shell, "-c", command.Run)
		shell.Env = append(shell.Environ(), "REVQ_BRANCH="+branch)
		if out, _ := shell.Output(); string(out) != want {
			t.Errorf("%q printed %q, want %q", branch, out, want)
		}
	}
}
