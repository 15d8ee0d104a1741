package store

import (
	"bufio"
	"cmp"
	"database/sql"
	"encoding/json"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"time"
)

const (
	// partSize bounds a row. SQLite and its driver each copy a row whole, on the way in and on the
	// way out, so a long value in one row would take several times its size.
	partSize = 256 << 10

	// touchAfter is how old a value's time of last use may get before a read renews it.
	touchAfter = 7 * 24 * time.Hour
)

// get calls found with the index of each key whose value is there and whole.
func (c *cache) get(keys []string, found func(i int, value string)) {
	// A first start shows its rows before it makes the file.
	if _, err := os.Stat(c.path); err != nil || len(keys) == 0 {
		return
	}
	db := c.database()
	if db == nil {
		return
	}
	keyList, _ := json.Marshal(keys)
	oldestUse, err := readEntries(db, string(keyList), found)
	if err == nil && time.Since(oldestUse) > touchAfter {
		const touch = "UPDATE entries SET used = ? WHERE key IN (SELECT value FROM json_each(?))"
		_, err = db.Exec(touch, time.Now().UnixMilli(), string(keyList))
	}
	if err != nil {
		c.report(db, err)
	}
}

// readEntries joins the parts of each value. One with a part lost or altered fails its checksum.
func readEntries(db *sql.DB, keyList string, found func(i int, value string)) (oldestUse time.Time, err error) {
	// CROSS JOIN fixes the order of the loops, so the index yields each key's parts together and in
	// order. ORDER BY would copy them all into a sorter.
	rows, err := db.Query(`SELECT wanted.key, part, used, size, sum, entries.value
		FROM json_each(?) AS wanted CROSS JOIN entries ON entries.key = wanted.value`, keyList)
	if err != nil {
		return oldestUse, err
	}
	oldestUse = time.Now()
	var value strings.Builder
	var sum uint32
	for rows.Next() {
		var i, part, size int
		var used, wantedSum int64
		var content sql.RawBytes
		if err := rows.Scan(&i, &part, &used, &size, &wantedSum, &content); err != nil {
			continue
		}
		if part == 0 {
			value.Reset()
			value.Grow(min(max(size, 0), cacheCap)) // the size may be damaged too
			sum = 0
		}
		value.Write(content)
		sum = crc32.Update(sum, crc32.IEEETable, content)
		if value.Len() != size || int64(sum) != wantedSum {
			continue
		}
		found(i, value.String())
		if lastUse := time.UnixMilli(used); lastUse.Before(oldestUse) {
			oldestUse = lastUse
		}
	}
	return oldestUse, cmp.Or(rows.Err(), rows.Close())
}

// pieces are a value to be stored, which reads back as one string. They are never joined in memory.
type pieces []string

func (p pieces) size() (size int) {
	for _, piece := range p {
		size += len(piece)
	}
	return size
}

// writeTo makes one Write for each part of the value.
func (p pieces) writeTo(w io.Writer) error {
	buffer := bufio.NewWriterSize(w, min(p.size(), partSize))
	for _, piece := range p {
		_, _ = buffer.WriteString(piece) // Flush returns the error
	}
	return buffer.Flush()
}

func (c *cache) put(values map[string]pieces) {
	db := c.database()
	if db == nil || len(values) == 0 {
		return
	}
	size := int64(0)
	for _, value := range values {
		size += int64(value.size())
	}
	err := inTransaction(db, func(tx *sql.Tx) error { return writeEntries(tx, values) })

	// The file is measured on the first write, and then once for each 64th of the cap.
	limit := cmp.Or(c.cap, cacheCap)
	step := limit / 64
	total := c.written.Add(size)
	isTimeToMeasure := total == size || total/step != (total-size)/step
	if err == nil && isTimeToMeasure {
		err = evict(db, limit)
	}
	c.report(db, err)
}

func writeEntries(tx *sql.Tx, values map[string]pieces) error {
	remove, err := tx.Prepare("DELETE FROM entries WHERE key = ?")
	if err != nil {
		return err
	}
	insert, err := tx.Prepare("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)")
	if err != nil {
		return err
	}
	used := time.Now().UnixMilli()
	for key, value := range values {
		if _, err := remove.Exec(key); err != nil {
			return err
		}
		sum := crc32.NewIEEE()
		_ = value.writeTo(sum) // a hash never fails
		parts := &partWriter{insert: insert, key: key, used: used, size: value.size(), sum: sum.Sum32()}
		if err := value.writeTo(parts); err != nil {
			return err
		}
	}
	return nil
}

// partWriter stores each Write as the next part of one value.
type partWriter struct {
	insert *sql.Stmt
	key    string
	part   int
	used   int64
	size   int
	sum    uint32
}

func (w *partWriter) Write(content []byte) (int, error) {
	if _, err := w.insert.Exec(w.key, w.part, w.used, w.size, w.sum, content); err != nil {
		return 0, err
	}
	w.part++
	return len(content), nil
}

// evict drops what was used longest ago. SQLite reuses the freed pages, so the file stops growing.
func evict(db *sql.DB, limit int64) error {
	var size int64
	err := db.QueryRow(`SELECT (page_count - freelist_count) * page_size
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&size)
	if err != nil || size <= limit*9/10 {
		return err
	}
	_, err = db.Exec(`DELETE FROM entries WHERE key IN (
		SELECT key FROM (
			SELECT key, sum(length(value)) OVER (ORDER BY used, rowid) - length(value) AS before FROM entries)
		WHERE before < ?)`, size-limit*7/10)
	return err
}
