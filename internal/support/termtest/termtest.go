// Package termtest runs a program in a pseudo-terminal behind a terminal emulator, for the tests,
// the benchmark and the recording.
package termtest

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Build compiles revq into a folder, from anywhere in the module.
func Build(dir string, flags ...string) (string, error) {
	binary := filepath.Join(dir, "revq")
	args := slices.Concat([]string{"build", "-o", binary}, flags, []string{"revq/cmd/revq"})
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, nil
}

// Env is the whole environment of someone with this home folder.
func Env(home string, more ...string) []string {
	return append([]string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "TERM=xterm-256color", "COLORTERM=truecolor", "GH_TOKEN=test-token"}, more...)
}

// Terminal is a running program and its screen.
type Terminal struct {
	Command *exec.Cmd
	Started time.Time

	pty     *os.File
	mu      sync.Mutex
	screen  *vt.Emulator
	raw     bytes.Buffer
	wroteAt time.Time
	wrote   chan struct{}
	ended   chan struct{}
}

// Start runs the command.
func Start(command *exec.Cmd, width, height int) (t *Terminal, err error) {
	t = &Terminal{Command: command, screen: vt.NewEmulator(width, height), wrote: make(chan struct{}, 1), ended: make(chan struct{})}
	t.Started = time.Now()
	if t.pty, err = pty.StartWithSize(command, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(t.pty, t.screen) }() // the emulator's answers to the program's questions
	go func() {
		_, _ = io.Copy(t, t.pty)
		_ = command.Wait()
		close(t.ended)
	}()
	return t, nil
}

// Write takes the program's output.
func (t *Terminal) Write(p []byte) (int, error) {
	at := time.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.wroteAt = at
	t.raw.Write(p)
	select {
	case t.wrote <- struct{}{}:
	default:
	}
	return t.screen.Write(p)
}

// Send delivers keys all at once, as a paste with no brackets does. It returns when it did.
func (t *Terminal) Send(keys string) time.Time {
	at := time.Now()
	_, _ = t.pty.WriteString(keys) // a program that has ended shows in what is awaited next
	return at
}

// oneKey is a bracketed paste, an escape sequence, or a character.
var oneKey = regexp.MustCompile(`(?s)\x1b\[200~.*?\x1b\[201~|\x1b\[[0-?]*[@-~]|.`)

// Keys cuts a text into what a terminal would send for each key.
func Keys(text string) []string { return oneKey.FindAllString(text, -1) }

// Type presses one key at a time, far enough apart that revq does not take them for a paste.
func (t *Terminal) Type(keys string) {
	const gap = 70 * time.Millisecond
	for _, key := range Keys(keys) {
		time.Sleep(gap)
		t.awaitOutputAfter(t.Send(key))
	}
}

// awaitOutputAfter gives a busy program time to read a key, or it would find the next one with it.
// Some keys change nothing, so it does not wait long.
func (t *Terminal) awaitOutputAfter(sent time.Time) {
	const patience = 500 * time.Millisecond
	_, _ = t.AwaitFunc(func(string) bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.wroteAt.After(sent)
	}, patience)
}

// Look gives access to the screen, and to all that the program has written.
func (t *Terminal) Look(look func(screen *vt.Emulator, raw string)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t.screen, t.raw.String())
}

// Await waits until the screen's text matches, and says when the output that made it match arrived.
func (t *Terminal) Await(pattern string, patience time.Duration) (time.Time, error) {
	at, err := t.AwaitFunc(regexp.MustCompile(pattern).MatchString, patience)
	if err != nil {
		return at, fmt.Errorf("%q: %w", pattern, err)
	}
	return at, nil
}

// AwaitFunc is Await with any test of the screen's text.
func (t *Terminal) AwaitFunc(matches func(screen string) bool, patience time.Duration) (time.Time, error) {
	deadline := time.After(patience)
	for {
		t.mu.Lock()
		text, at := t.screen.String(), t.wroteAt
		t.mu.Unlock()
		if matches(text) {
			return at, nil
		}
		select {
		case <-t.wrote:
		case <-deadline:
			return at, fmt.Errorf("waited %s; the screen:\n%s", patience, text)
		}
	}
}

// Resize changes the terminal's size.
func (t *Terminal) Resize(width, height int) error {
	t.Look(func(screen *vt.Emulator, _ string) { screen.Resize(width, height) })
	return pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

// Ended is closed once the program has ended.
func (t *Terminal) Ended() <-chan struct{} { return t.ended }

// Kill ends the program at once.
func (t *Terminal) Kill() {
	_ = t.Command.Process.Kill()
	<-t.ended
	_ = t.pty.Close()
}
