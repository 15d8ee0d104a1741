// Package store keeps two SQLite files for each host and login: a cache, which is bounded and
// rebuilt when it is damaged, and the state, which holds what the user made and is never discarded.
package store

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
)

// Dirs are the folders that hold the files of every host.
type Dirs struct{ Cache, State string }

// Store starts on the host's last login, so that a screen can be drawn before GitHub confirms it.
// With no login yet it is empty.
type Store struct {
	dirs    Dirs
	current atomic.Pointer[account]
	feed    feed
	unsaved unsavedTexts

	mu       sync.Mutex
	accounts []*account // every one opened, since a reader may still hold an earlier one
}

type account struct {
	login string
	cache *cache
	state *state
	rows  rows
}

// Open fails only if the last login's state file cannot be used.
func Open(dirs Dirs, host string) (*Store, error) {
	s := &Store{dirs: Dirs{filepath.Join(dirs.Cache, fileName(host)), filepath.Join(dirs.State, fileName(host))}}
	s.feed.wake = make(chan struct{}, 1)
	s.current.Store(&account{cache: &cache{}, state: &state{}})
	login, _ := os.ReadFile(s.loginFile())
	if len(login) == 0 {
		return s, nil
	}
	return s, s.open(strings.TrimSpace(string(login)))
}

func fileName(name string) string {
	return strings.ReplaceAll(url.QueryEscape(strings.ToLower(name)), "%3A", "_")
}

func (s *Store) loginFile() string { return filepath.Join(s.dirs.State, "last-login") }

func (s *Store) open(login string) error {
	name := fileName(login) + ".db"
	a := &account{
		login: login,
		cache: &cache{path: filepath.Join(s.dirs.Cache, name)},
		state: &state{path: filepath.Join(s.dirs.State, name), login: login},
	}
	if _, err := a.state.open(false); err != nil {
		return err
	}
	s.accounts = append(s.accounts, a)
	s.current.Store(a)
	return nil
}

// Use switches to the login that GitHub has confirmed.
func (s *Store) Use(login string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if login == s.Login() {
		return nil
	}
	if err := s.open(login); err != nil {
		return err
	}
	if os.MkdirAll(s.dirs.State, 0o700) == nil {
		_ = os.WriteFile(s.loginFile(), []byte(login), 0o600) // without it, the next start only waits for GitHub
	}
	s.Announce()
	return nil
}

// Login is whose files are in use.
func (s *Store) Login() string { return s.current.Load().login }

// Close closes every file.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, a := range s.accounts {
		a.cache.close()
		a.state.close()
	}
}
