// Package local runs programs on the user's machine: their editor, their own commands, and git.
// A pull request's text reaches them only as an argument or in the environment, never in a script.
package local

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"github.com/google/shlex"

	"revq/internal/pr"
)

// Streams are the terminal's.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

func (s Streams) run(command *exec.Cmd) error {
	command.Stdin, command.Stdout, command.Stderr = s.In, s.Out, s.Err
	return command.Run()
}

func onWindows(windows, elsewhere string) string {
	if runtime.GOOS == "windows" {
		return windows
	}
	return elsewhere
}

// Edit opens a file in the user's editor, and waits for it.
func Edit(path string, streams Streams) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), onWindows("notepad", "vi"))
	words, err := shlex.Split(strings.ReplaceAll(editor, `\`, onWindows(`\\`, `\`)))
	if _, notAPath := exec.LookPath(editor); notAPath == nil {
		words, err = []string{editor}, nil
	}
	if err != nil || len(words) == 0 {
		return fmt.Errorf("cannot read the editor command %q; check the quotes in $EDITOR", editor)
	}
	if err := streams.run(exec.Command(words[0], append(words[1:], path)...)); err != nil {
		return fmt.Errorf("the editor %q failed (%w)", editor, err)
	}
	return nil
}

// EditText edits through a private file. Even beside an error, it returns whatever was saved.
func EditText(text string, streams Streams) (string, error) {
	file, err := os.CreateTemp("", "revq-*.md")
	if err != nil {
		return text, err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text + "\n")
	if err = cmp.Or(err, file.Close()); err != nil {
		return text, err
	}
	editErr := Edit(file.Name(), streams)
	saved, err := os.ReadFile(file.Name())
	if err != nil || editErr != nil && len(saved) == 0 {
		return text, cmp.Or(editErr, err)
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(string(saved), "\uFEFF"), "\n"), "\r"), editErr
}

// Run runs one of the user's commands in the current folder, with the pull request in its environment.
// If it fails, what it wrote stays on the terminal until the user has read it.
func Run(script string, b pr.Brief, clone string, streams Streams) error {
	command := exec.Command(onWindows("powershell", "sh"), onWindows("-Command", "-c"), script)
	command.Env = append(os.Environ(), "REVQ_REPO="+b.Ref.Repo, "REVQ_NUMBER="+strconv.Itoa(b.Ref.Number), "REVQ_URL="+b.URL,
		"REVQ_TITLE="+strings.ReplaceAll(b.Title, "\x00", ""), "REVQ_AUTHOR="+b.Author, "REVQ_BRANCH="+b.Branch, "REVQ_BASE="+b.Base,
		"REVQ_HEAD="+string(b.Head), "REVQ_REPO_PATH="+clone)
	err := streams.run(command)
	if err != nil {
		_, _ = fmt.Fprintf(streams.Err, "\nThe command failed (%v). Press enter to return to revq.", err)
		_, _ = bufio.NewReader(streams.In).ReadString('\n')
	}
	return err
}
