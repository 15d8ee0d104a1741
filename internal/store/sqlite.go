package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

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
	options := "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=synchronous(" + synchronous + ")"
	return sql.Open("sqlite", "file:"+escaped+"?"+options)
}

// upgrade runs the steps that the file lacks. It touches no file that is ahead of them.
func upgrade(db *sql.DB, steps []string, first int, args ...any) (found int, err error) {
	latest := first + len(steps) - 1
	for range 50 { // two copies that create the file at once can each find it locked
		err = db.QueryRow("PRAGMA user_version").Scan(&found)
		isNew := found == 0
		isBehind := found >= first && found < latest
		if err == nil && (isNew || isBehind) {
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
			script := fmt.Sprintf("%s; PRAGMA user_version = %d", steps[version-first], version)
			if _, err := tx.Exec(script, args...); err != nil {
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

func isDamage(err error) bool {
	return isCode(err, sqlitelib.SQLITE_CORRUPT) ||
		isCode(err, sqlitelib.SQLITE_NOTADB) ||
		isCode(err, sqlitelib.SQLITE_ERROR)
}
