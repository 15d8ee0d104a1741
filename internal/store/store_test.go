package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"revq/internal/rules/pr"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func signedIn(t *testing.T, dirs Dirs) (*Store, error) {
	s, err := Open(dirs, "host")
	t.Cleanup(s.Close)
	if err == nil {
		err = s.Use("me")
	}
	return s, err
}

func newDirs(t *testing.T) Dirs { return Dirs{t.TempDir(), filepath.Join(t.TempDir(), "odd ?#% name")} }

func stateFrom(t *testing.T, dirs Dirs, script string) string {
	path := filepath.Join(dirs.State, "host", "me.db")
	db, err := openDatabase(path, "OFF")
	must(t, err)
	_, err = db.Exec(script)
	must(t, err)
	must(t, db.Close())
	return path
}

// opensWhole fails unless each record says, when written again, all that it said in the stored copy.
func opensWhole[T any](t *testing.T, s *Store, kind Records[T], stored string) {
	records, err := kind.List(s, Everywhere)
	must(t, err)
	if len(records) == 0 {
		t.Errorf("no %s was read", kind)
	}
	for _, record := range records {
		if again, _ := json.Marshal(record); !strings.Contains(stored, "'"+string(again)+"'") {
			t.Errorf("a %s was read as %s", kind, again)
		}
	}
}

func TestEveryVersionOfTheStateOpensWhole(t *testing.T) {
	for version := 1; version <= len(stateSteps); version++ {
		script, err := os.ReadFile(fmt.Sprintf("testdata/state-v%d.sql", version))
		must(t, err)
		dirs, stored := newDirs(t), string(script)
		stateFrom(t, dirs, stored)
		s, err := signedIn(t, dirs)
		must(t, err)
		opensWhole(t, s, Drafts, stored)
		opensWhole(t, s, Marks, stored)
		opensWhole(t, s, Watches, stored)
		opensWhole(t, s, Reviews, stored)
		opensWhole(t, s, Pins, stored)
		if version >= 2 { // see migrations_test.go for the actions of version 1
			opensWhole(t, s, Actions, stored)
			opensWhole(t, s, Receipts, stored)
		}
		if version >= 3 {
			opensWhole(t, s, Dones, stored)
			opensWhole(t, s, Places, stored)
			opensWhole(t, s, ViewedFiles, stored)
			opensWhole(t, s, Methods, stored)
		}
	}
}

func TestANewerStateIsRefusedUntouched(t *testing.T) {
	dirs := newDirs(t)
	path := stateFrom(t, dirs, "CREATE TABLE future (x); PRAGMA user_version = 99")
	before, _ := os.ReadFile(path)
	_, err := signedIn(t, dirs)
	if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "newer revq") || !bytes.Equal(before, after) {
		t.Fatalf("got %v", err)
	}
}

var words = Table[string]{Name: "words", Exact: true}

func TestADamagedOrForeignCacheIsRebuilt(t *testing.T) {
	for name, spoil := range map[string]func([]byte) []byte{
		"not a database":  func([]byte) []byte { return bytes.Repeat([]byte("junk"), 4096) },
		"its pages wiped": func(file []byte) []byte { return append(file[:4096], bytes.Repeat([]byte{7}, len(file)-4096)...) },
		"a value altered": func(file []byte) []byte { return bytes.ReplaceAll(file, []byte("danger"), []byte("benign")) },
		"another version": func(file []byte) []byte { file[63] = 200; return file },
	} {
		dirs := newDirs(t)
		s, _ := signedIn(t, dirs)
		words.Put(s, "k", "danger")
		s.Close()
		path := filepath.Join(dirs.Cache, "host", "me.db")
		file, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, spoil(file), 0o600))
		s, _ = signedIn(t, dirs)
		_, found := words.Get(s, "k")
		words.Put(s, "k", "caf\xe9")
		if got, _ := words.Get(s, "k"); found || got != "caf\xe9" {
			t.Errorf("%s: found the old value: %v; the new one is %q", name, found, got)
		}
	}
}

func TestTheCacheKeepsToItsCap(t *testing.T) {
	s, _ := signedIn(t, newDirs(t))
	c := s.current.Load().cache
	c.cap = 1 << 20
	for i := range 500 {
		words.Put(s, fmt.Sprint(i), strings.Repeat("x", 10_000))
	}
	_, oldest := words.Get(s, "0")
	_, newest := words.Get(s, "499")
	s.Close()
	if info, err := os.Stat(c.path); err != nil || info.Size() > c.cap || oldest || !newest {
		t.Errorf("%d bytes; has the oldest: %v, the newest: %v", info.Size(), oldest, newest)
	}
}

func fill(t *testing.T, db *sql.DB) {
	db.SetMaxOpenConns(1)
	_, err := db.Exec("PRAGMA max_page_count = 1") // SQLite then fails as it does on a full disk
	must(t, err)
}

func TestAFullDiskLosesNothingThatWasSaved(t *testing.T) {
	s, _ := signedIn(t, newDirs(t))
	save := func(body string) error {
		return s.WriteText("d", body, func(tx *Tx) { Drafts.Put(tx, "p", "d", pr.Draft{Body: body}) })
	}
	must(t, save("saved"))
	fill(t, s.current.Load().state.db)
	fill(t, s.current.Load().cache.database())
	long, ref := strings.Repeat("x", 1<<16), pr.Ref{Repo: "a/b", Number: 1}
	s.UpdateRows([]pr.Ref{ref}, func(int, *pr.Pull) *pr.Pull { return &pr.Pull{Brief: pr.Brief{Title: long}} })
	if s.Row(ref) == nil || s.CacheProblem() == nil {
		t.Error("a row that cannot be cached must still be shown, with the reason")
	}
	err := save(long)
	if drafts, _ := Drafts.List(s, "p"); err == nil || !strings.Contains(err.Error(), "free space") || drafts[0].Body != "saved" {
		t.Errorf("got %v", err)
	}
	if unsaved := s.Unsaved(); len(unsaved) != 1 || unsaved[0] != long {
		t.Errorf("%d texts are left to print", len(unsaved))
	}
	must(t, save("shorter"))
	if unsaved := s.Unsaved(); len(unsaved) > 0 {
		t.Errorf("%d texts are left to print once it is saved", len(unsaved))
	}
}
