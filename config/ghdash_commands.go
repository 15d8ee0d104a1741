package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"revq/internal/rules/settings"
)

// command imports a command, and names it if it is left out or may not mean what it did.
func (m *importer) command(binding dashBinding) {
	name := cmp.Or(binding.Name, "gh-dash "+binding.Key)
	shell, shellDoubt := shellFor(os.Getenv("SHELL"), runtime.GOOS)
	script, quotingDoubt, err := convertCommand(binding.Command)
	if err == nil {
		err = m.bind(settings.Command{Key: binding.Key, Name: name, Shell: shell, Run: script})
	}
	if err != nil {
		m.skip("the command %q: %v", name, err)
	} else if doubt := cmp.Or(shellDoubt, quotingDoubt); doubt != "" {
		m.skip("the exact meaning of the command %q: %s", name, doubt)
	}
}

// bind falls back to the key with alt, then to the palette alone, where revq uses the key itself.
func (m *importer) bind(command settings.Command) (err error) {
	if !survivesYAML(command) {
		return errors.New("revq cannot write its text as YAML unchanged; add it under commands by hand")
	}
	wanted := command.Key
	for _, key := range []string{wanted, "alt+" + wanted, ""} {
		command.Key = key
		err = m.try(func(doc *document) { doc.Commands = append(doc.Commands, command) })
		if err != nil {
			continue
		}
		if key != wanted {
			m.skip("the key %q, which revq uses; its command is on %s", wanted, cmp.Or(key, "the : palette"))
		}
		return nil
	}
	return err
}

func survivesYAML(command settings.Command) bool {
	written := document{Commands: []settings.Command{command}}
	var read document
	_, err := decode("", withLF(encode(written)), &read)
	return err == nil && slices.Equal(read.Commands, written.Commands)
}

// posixShells read quotes and variables as convertCommand writes them.
var posixShells = []string{"sh", "ash", "dash", "bash", "zsh", "ksh", "ksh93", "mksh", "oksh", "yash"}

// shellFor gives the shell for a command that gh-dash ran in $SHELL, or a doubt if revq cannot use that one.
func shellFor(userShell, system string) (shell, doubt string) {
	name := strings.TrimSuffix(filepath.Base(userShell), ".exe")
	switch {
	case slices.Contains(posixShells, name):
		return userShell, ""
	case system == "windows":
		return "", "it now runs in PowerShell; check it, and write its variables as $env:REVQ_REPO and so on"
	case userShell == "":
		return "", ""
	}
	return "", fmt.Sprintf("it ran in %s and now runs in sh; check it, or give it `shell: %s`", name, userShell)
}

var variables = map[string]string{
	".RepoName": "REVQ_REPO", ".RepoPath": "REVQ_REPO_PATH", ".PrNumber": "REVQ_NUMBER",
	".HeadRefName": "REVQ_BRANCH", ".BaseRefName": "REVQ_BASE", ".Author": "REVQ_AUTHOR",
}

var (
	// A command like these hands a string to another shell, where no quoting of ours reaches.
	reinterprets = regexp.MustCompile(`\b(eval|tmux|screen|ssh|xargs|watch|su|sudo|osascript|wezterm|kitty|zellij|` +
		`alacritty|parallel|\w*sh|python\d?|perl|ruby|node|awk|sed|n?vim?|emacs\w*|make|source|trap|let)\b|` +
		`\s-[a-z]*[ce]\s|\$SHELL|\(\(|<<|` + "`")
	// After any of these, shellQuoting cannot tell how a variable has to be written.
	unfollowed = regexp.MustCompile(`(^|[^<])<<[^<]|\(\(|\$\(\s*case\b|[\\$]$|` + "`")
	// Go's templates drop the space beside a {{- or a -}}.
	trimmedSpace = regexp.MustCompile(`\s*(\{\{-\s)|(\s-\}\})\s*`)
)

const branchGuard = `case "$REVQ_BRANCH$REVQ_BASE" in *[!A-Za-z0-9._/+=@-]*) ` +
	`echo "revq: this command would hand the branch name to another interpreter, and the name is not plain" >&2; ` +
	`exit 1;; esac` + "\n"

// convertCommand replaces each template variable by an environment variable, quoted to suit where it
// stands. gh-dash pastes the values into the script, and a stranger picks the branch name.
func convertCommand(command string) (script, doubt string, err error) {
	var converted strings.Builder
	var quoting shellQuoting
	command = "\n" + trimmedSpace.ReplaceAllString(command, "$1$2") // the newline makes a comment at the start one
	done := 0
	for _, at := range templateAction.FindAllStringSubmatchIndex(command, -1) {
		action := command[at[0]:at[1]]
		name := variables[command[at[2]:at[3]]]
		if name == "" {
			return "", "", errors.New("its template " + action + " has no equivalent")
		}
		before := command[done:at[0]]
		if unfollowed.MatchString(before) {
			doubt = fmt.Sprintf("%s became $%s where revq cannot follow the quoting; check it", action, name)
		}
		quoting.read(before)
		converted.WriteString(before + quoting.expand(name))
		done = at[1]
	}
	script = strings.TrimSpace(converted.String() + command[done:])
	usesBranch := strings.Contains(script, "REVQ_BRANCH") || strings.Contains(script, "REVQ_BASE")
	if usesBranch && reinterprets.MatchString(command) {
		script = branchGuard + script
	}
	return script, doubt, nil
}
