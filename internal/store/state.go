package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

type state struct {
	path  string
	login string
	mu    sync.Mutex
	db    *sql.DB
}

var errNoLogin = errors.New(
	"revq has never reached GitHub from here, so it does not know whose work to save; connect once")

// open returns nil for a file that does not exist, unless told to create it.
func (s *state) open(create bool) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		return s.db, nil
	}
	if _, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) && !create {
		return nil, nil
	}
	if s.path == "" {
		return nil, errNoLogin
	}
	db, err := openDatabase(s.path, "FULL")
	if err != nil {
		return nil, s.explain(err)
	}
	version, err := upgrade(db, stateSteps, 1, sql.Named("login", s.login))
	if err == nil && version == len(stateSteps) {
		s.db = db
		return db, nil
	}
	_ = db.Close()
	if err == nil {
		return nil, fmt.Errorf("%s was written by a newer revq (format %d; this one reads up to %d) "+
			"and is left untouched; upgrade revq", s.path, version, len(stateSteps))
	}
	return nil, s.explain(err)
}

func (s *state) explain(err error) error {
	if isDamage(err) {
		return fmt.Errorf("%s, which holds your drafts, is damaged (%w); move it aside to start afresh", s.path, err)
	}
	return fmt.Errorf("cannot use %s (%w); check the disk's free space and the file's permissions", s.path, err)
}

func (s *state) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		_ = s.db.Close()
	}
}

// Tx is a change to the state that happens whole or not at all. Its first error ends it.
type Tx struct {
	tx  *sql.Tx
	err error
}

// Write runs work in a transaction, which is on disk when Write returns.
func (s *Store) Write(work func(*Tx)) error {
	file := s.current.Load().state
	db, err := file.open(true)
	if err != nil {
		return err
	}
	err = inTransaction(db, func(tx *sql.Tx) error {
		t := &Tx{tx: tx}
		work(t)
		return t.err
	})
	if err != nil {
		return file.explain(err)
	}
	return nil
}

// Lock lets one copy of revq send at a time. The system releases it if that copy is killed.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	file := s.current.Load().state
	if _, err := file.open(true); err != nil {
		return nil, err
	}
	lock := flock.New(file.path+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// Records is one kind of record in the state, each named by its pull request and an id.
type Records[T any] string

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

func (r Records[T]) list(db querier, pull string) (values []T, err error) {
	query := "SELECT value FROM records WHERE kind = ?1 AND pull = ?2 ORDER BY sequence"
	if pull == Everywhere {
		query = "SELECT value FROM records WHERE kind = ?1 AND pull != ?2 ORDER BY sequence"
	}
	rows, err := db.Query(query, string(r), pull)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var encoded sql.RawBytes
		var value T
		if err := cmp.Or(rows.Scan(&encoded), json.Unmarshal(encoded, &value)); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// Everywhere stands for every pull request.
const Everywhere = "*"

// List reads a pull request's records, in the order in which they were first written.
func (r Records[T]) List(s *Store, pull string) ([]T, error) {
	file := s.current.Load().state
	db, err := file.open(false)
	if db == nil {
		return nil, err
	}
	values, err := r.list(db, pull)
	if err != nil {
		return nil, file.explain(err)
	}
	return values, nil
}

// In is List within a transaction.
func (r Records[T]) In(t *Tx, pull string) (values []T) {
	if t.err == nil {
		values, t.err = r.list(t.tx, pull)
	}
	return values
}

// Put writes a record, which keeps its place in the order.
func (r Records[T]) Put(t *Tx, pull, id string, value T) {
	encoded, err := json.Marshal(value)
	t.err = cmp.Or(t.err, err)
	if t.err == nil {
		_, t.err = t.tx.Exec(`INSERT INTO records (kind, pull, id, written, value) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET written = excluded.written, value = excluded.value`,
			string(r), pull, id, time.Now().Unix(), string(encoded))
	}
}

// Delete removes a record.
func (r Records[T]) Delete(t *Tx, pull, id string) {
	if t.err == nil {
		_, t.err = t.tx.Exec("DELETE FROM records WHERE kind = ? AND pull = ? AND id = ?", string(r), pull, id)
	}
}

// DeleteBefore removes the records last written before a time.
func (r Records[T]) DeleteBefore(t *Tx, when time.Time) {
	if t.err == nil {
		_, t.err = t.tx.Exec("DELETE FROM records WHERE kind = ? AND written < ?", string(r), when.Unix())
	}
}

// KeepNewest removes all but the records that were first written last.
func (r Records[T]) KeepNewest(t *Tx, count int) {
	if t.err == nil {
		_, t.err = t.tx.Exec(`DELETE FROM records WHERE sequence IN (
			SELECT sequence FROM records WHERE kind = ? ORDER BY sequence DESC LIMIT -1 OFFSET ?)`, string(r), count)
	}
}

// Fail ends the transaction, which then changes nothing.
func (t *Tx) Fail(err error) { t.err = cmp.Or(t.err, err) }
