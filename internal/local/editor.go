package local

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/shlex"
)

// Edit opens a file in the user's editor, and waits for it. If the editor fails, the error quotes it.
func Edit(path string, streams Streams) error { return edit(editRequest{path: path}, streams) }

// EditAt is Edit with the cursor on a line, in the editors whose way of being told so is known.
func EditAt(path string, line int, streams Streams) error {
	return edit(editRequest{path: path, line: line}, streams)
}

func edit(request editRequest, streams Streams) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), onWindows("notepad", "vi"))
	words, err := editorWords(editor)
	if err != nil {
		return err
	}

	// An editor with a window of its own would leave the terminal blank.
	_, _ = io.WriteString(streams.Err, "Waiting for your editor to close the file... ")
	command := exec.Command(words[0], slices.Concat(words[1:], request.arguments(words))...)
	said, err := runKeepingStderr(command, streams)
	_, _ = io.WriteString(streams.Err, "\r"+ansi.EraseEntireLine)

	switch {
	case err == nil:
		return nil
	case said != "":
		return fmt.Errorf("the editor said \"%s\" and failed (%s: %w)", said, editor, err)
	}
	return fmt.Errorf("the editor %q failed (%w); $VISUAL or $EDITOR names it", editor, err)
}

func editorWords(editor string) ([]string, error) {
	if _, err := exec.LookPath(editor); err == nil { // a path may hold spaces, with no quotes
		return []string{editor}, nil
	}
	words, err := shlex.Split(strings.ReplaceAll(editor, `\`, onWindows(`\\`, `\`)))
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("cannot read the editor command %q; check the quotes in $EDITOR", editor)
	}
	return words, nil
}

// runKeepingStderr gives a program the terminal itself for input and output, and passes its stderr on
// through a pipe. It returns the last words from there.
func runKeepingStderr(command *exec.Cmd, streams Streams) (string, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	stderr := &tail{echo: streams.Err}
	drained := make(chan struct{})
	// The program may leave a server running that holds the pipe. That is read for as long as it lives,
	// since a closed pipe would kill it, but it is not waited for.
	go func() {
		defer close(drained)
		defer reader.Close()
		_, _ = io.Copy(stderr, reader)
	}()

	streams.Err = writer
	err = streams.run(command)
	_ = writer.Close()
	const drainPatience = 250 * time.Millisecond
	select {
	case <-drained:
	case <-time.After(drainPatience):
	}
	return stderr.finish(), err
}

// tail passes on what is written until finish is called, and keeps the end of it.
type tail struct {
	mu   sync.Mutex
	echo io.Writer
	kept []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const mostKept = 4096
	t.mu.Lock()
	defer t.mu.Unlock()
	_, _ = t.echo.Write(p)
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(len(t.kept)-mostKept, 0):]
	return len(p), nil
}

// finish gives the last words as one plain line, short enough for the status line.
func (t *tail) finish() string {
	const longestQuote = 160
	t.mu.Lock()
	defer t.mu.Unlock()
	t.echo = io.Discard
	said := []rune(strings.Join(strings.Fields(ansi.Strip(string(t.kept))), " "))
	if len(said) > longestQuote {
		return "..." + string(said[len(said)-longestQuote:])
	}
	return string(said)
}

// EditText edits through a private file. Even beside an error, it returns whatever was saved.
func EditText(text string, streams Streams) (string, error) {
	file, err := os.CreateTemp("", "revq-*.md")
	if err != nil {
		return text, err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text + "\n")
	if err := cmp.Or(err, file.Close()); err != nil {
		return text, err
	}
	editErr := Edit(file.Name(), streams)
	saved, err := os.ReadFile(file.Name())
	if err != nil || (editErr != nil && len(saved) == 0) {
		return text, cmp.Or(editErr, err)
	}
	edited := strings.TrimPrefix(string(saved), "\uFEFF")
	return strings.TrimSuffix(strings.TrimSuffix(edited, "\n"), "\r"), editErr
}
