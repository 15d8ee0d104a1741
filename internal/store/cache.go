package store

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"sync"
	"sync/atomic"
	"time"

	sqlitelib "modernc.org/sqlite/lib"
)

const (
	// cacheVersion must rise whenever a cached type changes shape or meaning.
	cacheVersion = 3
	cacheSchema  = `CREATE TABLE entries (key TEXT PRIMARY KEY, used INTEGER NOT NULL, sum INTEGER NOT NULL, value BLOB NOT NULL);
		CREATE INDEX entries_by_use ON entries (used)`

	cacheCap = 512 << 20
)

// cache never fails its caller: what it cannot read is absent, and what it cannot write is fetched again.
type cache struct {
	path    string
	cap     int64 // 0 for cacheCap
	written atomic.Int64

	mu      sync.Mutex
	db      *sql.DB
	closed  bool
	problem error
}

func (c *cache) database() *sql.DB {
	c.mu.Lock()
	defer c.mu.Unlock()
	for attempt := 0; c.db == nil && c.path != "" && !c.closed && attempt < 2; attempt++ {
		db, err := openDatabase(c.path, "OFF") // a power cut may damage it, and then it is rebuilt
		if c.problem = err; err != nil {
			break
		}
		version, err := upgrade(db, []string{cacheSchema}, cacheVersion)
		if c.problem = err; err == nil && version == cacheVersion {
			c.db = db
			break
		}
		if _ = db.Close(); err == nil || isDamage(err) {
			c.remove()
		}
	}
	return c.db
}

func isDamage(err error) bool {
	return isCode(err, sqlitelib.SQLITE_CORRUPT) || isCode(err, sqlitelib.SQLITE_NOTADB) || isCode(err, sqlitelib.SQLITE_ERROR)
}

func (c *cache) remove() {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(c.path + suffix)
	}
}

func (c *cache) report(db *sql.DB, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.problem = err; isDamage(err) && db == c.db {
		_ = db.Close()
		c.db, c.problem = nil, nil
		c.remove()
	}
}

func (c *cache) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.db != nil {
		_ = c.db.Close()
	}
	c.db, c.closed = nil, true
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

func (c *cache) get(keys []string, found func(i int, value []byte)) {
	if _, absent := os.Stat(c.path); absent != nil || len(keys) == 0 { // a first start shows its rows before it makes the file
		return
	}
	db := c.database()
	if db == nil {
		return
	}
	list, _ := json.Marshal(keys)
	rows, err := db.Query("SELECT wanted.key, used, sum, entries.value FROM json_each(?) AS wanted JOIN entries ON entries.key = wanted.value", string(list))
	if err != nil {
		c.report(db, err)
		return
	}
	longUnused := false
	for rows.Next() {
		var i int
		var used, sum int64
		var value sql.RawBytes
		if rows.Scan(&i, &used, &sum, &value) == nil && int64(crc32.ChecksumIEEE(value)) == sum {
			found(i, value)
			longUnused = longUnused || time.Since(time.UnixMilli(used)) > 7*24*time.Hour
		}
	}
	if err = cmp.Or(rows.Err(), rows.Close()); err == nil && longUnused {
		_, err = db.Exec("UPDATE entries SET used = ? WHERE key IN (SELECT value FROM json_each(?))", time.Now().UnixMilli(), string(list))
	}
	if err != nil {
		c.report(db, err)
	}
}

func (c *cache) put(values map[string][]byte) {
	db := c.database()
	if db == nil || len(values) == 0 {
		return
	}
	size := int64(0)
	err := inTransaction(db, func(tx *sql.Tx) error {
		insert, err := tx.Prepare("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)")
		for key, value := range values {
			if size += int64(len(value)); err == nil {
				_, err = insert.Exec(key, time.Now().UnixMilli(), crc32.ChecksumIEEE(value), value)
			}
		}
		return err
	})
	limit := cmp.Or(c.cap, cacheCap)
	if step, total := limit/64, c.written.Add(size); err == nil && (total == size || total/step != (total-size)/step) {
		err = evict(db, limit)
	}
	c.report(db, err)
}

// evict drops what was used longest ago. SQLite reuses the freed pages, so the file stops growing.
func evict(db *sql.DB, limit int64) error {
	var size int64
	err := db.QueryRow("SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size").Scan(&size)
	if err != nil || size <= limit*9/10 {
		return err
	}
	_, err = db.Exec(`DELETE FROM entries WHERE rowid IN (
		SELECT id FROM (SELECT rowid AS id, sum(length(value)) OVER (ORDER BY used, rowid) - length(value) AS before FROM entries) WHERE before < ?)`, size-limit*7/10)
	return err
}

// Table is one kind of cached value.
type Table[T any] struct {
	Name  string
	Exact bool // the values hold bytes that may not be UTF-8, which JSON would alter
}

// Get reads one value.
func (t Table[T]) Get(s *Store, key string) (value T, ok bool) {
	value, ok = t.GetAll(s, []string{key})[key]
	return value, ok
}

// GetAll reads the values that are there.
func (t Table[T]) GetAll(s *Store, keys []string) map[string]T {
	return t.getAll(s.current.Load().cache, keys)
}

func (t Table[T]) getAll(c *cache, keys []string) map[string]T {
	named := make([]string, len(keys))
	for i, key := range keys {
		named[i] = t.Name + " " + key
	}
	values := make(map[string]T, len(keys))
	c.get(named, func(i int, encoded []byte) {
		var value T
		if t.Exact && gob.NewDecoder(bytes.NewReader(encoded)).Decode(&value) == nil || !t.Exact && json.Unmarshal(encoded, &value) == nil {
			values[keys[i]] = value
		}
	})
	return values
}

// Put writes one value.
func (t Table[T]) Put(s *Store, key string, value T) { t.PutAll(s, map[string]T{key: value}) }

// PutAll writes values in one transaction.
func (t Table[T]) PutAll(s *Store, values map[string]T) { t.putAll(s.current.Load().cache, values) }

func (t Table[T]) putAll(c *cache, values map[string]T) {
	encoded := make(map[string][]byte, len(values))
	for key, value := range values {
		var out bytes.Buffer
		if t.Exact && gob.NewEncoder(&out).Encode(value) == nil || !t.Exact && json.NewEncoder(&out).Encode(value) == nil {
			encoded[t.Name+" "+key] = out.Bytes()
		}
	}
	c.put(encoded)
}
