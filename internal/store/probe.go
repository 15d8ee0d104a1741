package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// probeSize is about what a new database and its journal take.
const probeSize = 128 << 10

// Probe tries a real write where a host's files go under root, which is one of the Dirs. It needs no
// login and leaves nothing behind. Call it before Open: closing a database file drops SQLite's locks on it.
func Probe(root, host string) error {
	dir := filepath.Join(root, fileName(host))
	if err := cmp.Or(writeScratchFile(nearestExisting(dir)), openEachForWriting(dir)); err != nil {
		return fmt.Errorf("cannot write to %s (%w); %s", dir, err, writeAdvice(err))
	}
	return nil
}

// nearestExisting gives the folder itself or, if it has yet to be made, the one that it would be made in.
func nearestExisting(dir string) string {
	for {
		_, err := os.Lstat(dir)
		if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

func writeScratchFile(dir string) error {
	file, err := os.CreateTemp(dir, ".revq-probe-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.CopyN(file, rand.Reader, probeSize) // a disk that compresses would find room for zeros
	return cmp.Or(err, file.Sync(), file.Close())
}

// openEachForWriting finds a file that is read-only in a folder that is not, as a run under sudo leaves it.
func openEachForWriting(dir string) error {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			continue
		}
		file, err := os.OpenFile(filepath.Join(dir, entry.Name()), os.O_WRONLY, 0)
		if err == nil {
			err = file.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // another copy's journal may have just gone
			return err
		}
	}
	return nil
}

func writeAdvice(err error) string {
	const elsewhere = "or point XDG_STATE_HOME and XDG_CACHE_HOME at another place"
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return "the disk is full: free some space, " + elsewhere
	case errors.Is(err, syscall.EROFS):
		return "the disk is read-only: mount it for writing, " + elsewhere
	case errors.Is(err, fs.ErrPermission):
		return "it is read-only for you: check its owner and mode, " + elsewhere
	}
	return "check that it is a folder on a disk with free space, " + elsewhere
}
