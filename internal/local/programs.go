// Package local runs programs on the user's machine: their editor, their own commands, git and tmux.
// A pull request's text reaches them only as an argument or in the environment, never in a script.
package local

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/rules/settings"
)

// Streams are the terminal's.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

func (s Streams) run(command *exec.Cmd) error {
	command.Stdin = s.In
	command.Stdout = s.Out
	command.Stderr = s.Err
	return command.Run()
}

func onWindows(windows, elsewhere string) string {
	if runtime.GOOS == "windows" {
		return windows
	}
	return elsewhere
}

func lineOrNothing(line int) string {
	if line == 0 {
		return ""
	}
	return strconv.Itoa(line)
}

// Run runs one of the user's commands in the current folder, with the pull request and the cursor's place
// in its environment. If it fails, what it wrote stays on the terminal until the user has read it.
func Run(own settings.Command, b pr.Brief, at pr.Permalink, clone string, streams Streams) error {
	command := exec.Command(onWindows("powershell", "sh"), onWindows("-Command", "-c"), own.Run)
	if own.Shell != "" {
		command = exec.Command(own.Shell, "-c", own.Run)
	}
	command.Env = append(os.Environ(),
		"REVQ_REPO="+b.Ref.Repo,
		"REVQ_NUMBER="+strconv.Itoa(b.Ref.Number),
		"REVQ_URL="+b.URL,
		"REVQ_TITLE="+strings.ReplaceAll(b.Title, "\x00", ""),
		"REVQ_AUTHOR="+b.Author,
		"REVQ_BRANCH="+b.Branch,
		"REVQ_BASE="+b.Base,
		"REVQ_HEAD="+string(b.Head),
		"REVQ_REPO_PATH="+clone,
		"REVQ_FILE="+strings.ReplaceAll(at.Path, "\x00", ""),
		"REVQ_LINE="+lineOrNothing(at.First),
		"REVQ_END_LINE="+lineOrNothing(max(at.First, at.Last)),
		"REVQ_COMMIT="+string(at.Commit),
	)
	err := streams.run(command)
	if err != nil {
		_, _ = fmt.Fprintf(streams.Err, "\nThe command failed (%v). Press enter to return to revq.", err)
		_, _ = bufio.NewReader(streams.In).ReadString('\n')
	}
	return err
}
