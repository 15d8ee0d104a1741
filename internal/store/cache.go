package store

import (
	"database/sql"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"
)

const (
	// cacheVersion must rise whenever a cached type changes shape or meaning.
	cacheVersion = 9
	// Each row is one part of a value. The size and the checksum are those of the whole value.
	cacheSchema = `
		CREATE TABLE entries (
			key TEXT NOT NULL, part INTEGER NOT NULL, used INTEGER NOT NULL,
			size INTEGER NOT NULL, sum INTEGER NOT NULL, value BLOB NOT NULL,
			PRIMARY KEY (key, part));
		CREATE INDEX entries_by_use ON entries (used)`

	cacheCap = 512 << 20
)

// cache never fails its caller: what it cannot read is absent, and what it cannot write is fetched again.
type cache struct {
	path    string
	cap     int64 // 0 for cacheCap
	written atomic.Int64

	// These serve SharedTable.
	inUse       sync.Map // key to weak.Pointer
	sharedReads singleflight.Group

	mu      sync.Mutex
	db      *sql.DB
	closed  bool
	problem error
}

// database opens the file on first use. It returns nil if there is none to be had.
func (c *cache) database() *sql.DB {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.db != nil || c.path == "" || c.closed {
		return c.db
	}
	for range 2 { // the first try may find a file that has to be removed
		c.db, c.problem = c.openOrRemove()
		if c.db != nil {
			break
		}
	}
	return c.db
}

// openOrRemove returns no database for a file that is damaged or of another version, and removes it.
func (c *cache) openOrRemove() (*sql.DB, error) {
	db, err := openDatabase(c.path, "OFF") // a power cut may damage it, and then it is rebuilt
	if err != nil {
		return nil, err
	}
	version, err := upgrade(db, []string{cacheSchema}, cacheVersion)
	if err == nil && version == cacheVersion {
		return db, nil
	}
	_ = db.Close()
	if err == nil || isDamage(err) {
		c.remove()
	}
	return nil, err
}

func (c *cache) remove() {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(c.path + suffix)
	}
}

// report records how the last use of a database went. A damaged one is removed, to be rebuilt.
func (c *cache) report(db *sql.DB, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !isDamage(err) || db != c.db {
		c.problem = err
		return
	}
	_ = db.Close()
	c.db = nil
	c.problem = nil
	c.remove()
}

func (c *cache) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.db != nil {
		_ = c.db.Close()
	}
	c.db = nil
	c.closed = true
}

// CacheProblem says why the cache cannot be written, such as a full disk.
func (s *Store) CacheProblem() error {
	c := s.current.Load().cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.problem == nil {
		return nil
	}
	return fmt.Errorf("nothing is being cached in %s (%w); free some space there", s.dirs.Cache, c.problem)
}
