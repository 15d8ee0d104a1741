package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"revq/internal/support/demo"
	"revq/internal/support/fakehub"
	"revq/internal/support/termtest"
	"revq/internal/support/testrig"
)

// These tests run the real binary against the fake, over HTTP, as a command and in a terminal.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "revq-test-")
	if err == nil {
		binary, err = termtest.Build(dir, buildFlags()...)
	}
	if err != nil {
		panic(err)
	}
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

const patience = 30 * time.Second

// user is someone with a new home folder, and a GitHub of their own.
type user struct {
	t         *testing.T
	hub       *fakehub.Hub
	url, home string
	env       []string
	raceEnv   string
	fault     atomic.Pointer[http.HandlerFunc]
}

func newUser(t *testing.T, hub *fakehub.Hub, config string) *user {
	t.Parallel()
	u := &user{t: t, hub: hub, home: t.TempDir(), raceEnv: failOnRaces(t)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := u.fault.Load(); fault != nil {
			(*fault)(w, r)
		} else {
			hub.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	u.url = server.URL
	u.write(".config/revq/config.yaml", config)
	return u
}

func demoUser(t *testing.T) *user { return newUser(t, demo.New(), demo.Config) }

func onePull(t *testing.T, p fakehub.Pull, files fakehub.Files, config string) (*user, *fakehub.Pull) {
	hub := fakehub.New("you")
	hub.Ago(time.Hour)
	p.Number, p.Requested = 1, []string{"you"}
	opened := hub.Repo("a/b", nil).Open(p, files)
	hub.Ago(0)
	return newUser(t, hub, config), opened
}

func (u *user) unplug() {
	u.fault.Store(new(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })))
}

func (u *user) write(name, content string) {
	path := filepath.Join(u.home, name)
	testrig.Must(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	testrig.Must(u.t, os.WriteFile(path, []byte(content), 0o700))
}

func (u *user) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(u.home, name))
	return string(content)
}

func (u *user) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, append(args, "--api-url", u.url)...)
	command.Env, command.Dir = termtest.Env(u.home, u.env...), u.home
	command.Env = append(command.Env, u.raceEnv)
	return command
}

// run fails unless the exit code is the one wanted. It returns both streams, the output first.
func (u *user) run(code int, args ...string) (out, notes string) {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	command := u.command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run()
	if command.ProcessState.ExitCode() != code {
		u.t.Fatalf("revq %s: exit %d, want %d\n%s", strings.Join(args, " "), command.ProcessState.ExitCode(), code, &stderr)
	}
	return stdout.String(), stderr.String()
}

type screen struct {
	*termtest.Terminal
	t *testing.T
}

func (u *user) open(args ...string) screen {
	terminal, err := termtest.Start(u.command(args...), 120, 40)
	testrig.Must(u.t, err)
	u.t.Cleanup(terminal.Kill)
	return screen{terminal, u.t}
}

const (
	enter  = "\r"
	escape = "\x1b"
	ctrlS  = "\x13"
	ctrlE  = "\x05"
)

// committing are the keys that revq may decline in a burst.
const committing = "yYvX" + enter + ctrlS

// press waits before each key that may commit, since a slow binary reads keys in a bunch and takes
// that for a paste.
func (s screen) press(keys string) screen {
	pause := 200 * time.Millisecond
	if len(buildFlags()) > 0 {
		pause *= 3 // for the race detector
	}
	for _, key := range termtest.Keys(keys) {
		if strings.Contains(committing, key) {
			time.Sleep(pause)
		}
		s.Type(key)
	}
	return s
}

func (s screen) sees(pattern string) screen {
	s.t.Helper()
	_, err := s.Await(pattern, patience)
	testrig.Must(s.t, err)
	return s
}

// received waits for a kind of write, and returns it.
func (u *user) received(action string) fakehub.Write {
	u.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		writes := u.hub.Writes()
		if at := slices.IndexFunc(writes, func(w fakehub.Write) bool { return w.Action == action }); at >= 0 {
			return writes[at]
		}
	}
	u.t.Fatalf("GitHub received %+v, and no %s", u.hub.Writes(), action)
	return fakehub.Write{}
}

func same[T any](t *testing.T, got T, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
