// Package store keeps two SQLite files for each host and login: a cache, which is bounded and
// rebuilt when it is damaged, and the state, which holds what the user made and is never discarded.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"revq/internal/pr"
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
	a := &account{login: login, cache: &cache{path: filepath.Join(s.dirs.Cache, name)}, state: &state{path: filepath.Join(s.dirs.State, name), login: login}}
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

// openDatabase creates the file privately before SQLite can, which gives its journals the same mode.
func openDatabase(path, synchronous string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Only a new file is opened here: closing a descriptor would drop the locks that SQLite holds on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	return sql.Open("sqlite", "file:"+escaped+"?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous("+synchronous+")")
}

// upgrade runs the steps that the file lacks. It touches no file that is ahead of them.
func upgrade(db *sql.DB, steps []string, first int, args ...any) (found int, err error) {
	latest := first + len(steps) - 1
	for range 50 { // two copies that create the file at once can each find it locked
		if err = db.QueryRow("PRAGMA user_version").Scan(&found); err == nil && found != latest && (found == 0 || found >= first && found < latest) {
			err = runSteps(db, steps, first, args)
			found = latest
		}
		if !isCode(err, sqlitelib.SQLITE_BUSY) {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return found, err
}

func runSteps(db *sql.DB, steps []string, first int, args []any) error {
	if _, err := db.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return inTransaction(db, func(tx *sql.Tx) error {
		var version int
		if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		for version = max(version+1, first); version-first < len(steps); version++ {
			if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", steps[version-first], version), args...); err != nil {
				return err
			}
		}
		return nil
	})
}

func inTransaction(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

func isCode(err error, code int) bool {
	var failure *sqlite.Error
	return errors.As(err, &failure) && failure.Code()&0xFF == code
}

// Change says what is new since the last one. With no Pulls, only a listing or a status is.
type Change struct{ Pulls map[string]bool }

// Has reports whether anything about this pull request changed.
func (c Change) Has(ref pr.Ref) bool { return c.Pulls[ref.Key()] }

type feed struct {
	mu      sync.Mutex
	pending Change
	wake    chan struct{}
}

// Announce tells the reader of Next that something changed.
func (s *Store) Announce(refs ...pr.Ref) {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	if s.feed.pending.Pulls == nil {
		s.feed.pending.Pulls = map[string]bool{}
	}
	for _, ref := range refs {
		s.feed.pending.Pulls[ref.Key()] = true
	}
	select {
	case s.feed.wake <- struct{}{}:
	default:
	}
}

// Next waits for changes, and returns all that have gathered. It has one reader.
func (s *Store) Next(ctx context.Context) (Change, error) {
	select {
	case <-ctx.Done():
		return Change{}, ctx.Err()
	case <-s.feed.wake:
	}
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	change := s.feed.pending
	s.feed.pending = Change{}
	return change, nil
}
