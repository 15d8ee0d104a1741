package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAProbeLeavesNothingBehind(t *testing.T) {
	home := t.TempDir()
	if err := Probe(filepath.Join(home, "state", "revq"), "ghe.example"); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestAProbeFindsAReadOnlyDatabase(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can write to any file")
	}
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "host"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "host", "me.db"), nil, 0o400); err != nil {
		t.Fatal(err)
	}
	if err := Probe(root, "host"); err == nil || !strings.Contains(err.Error(), "me.db") {
		t.Errorf("got %v", err)
	}
}

func TestAFailedWriteHasItsOwnNextStep(t *testing.T) {
	for cause, want := range map[syscall.Errno]string{
		syscall.ENOSPC: "free some space",
		syscall.EDQUOT: "free some space",
		syscall.EROFS:  "mount it for writing",
		syscall.EACCES: "owner and mode",
	} {
		if got := writeAdvice(&fs.PathError{Op: "write", Err: cause}); !strings.Contains(got, want) {
			t.Errorf("%v: got %q, want %q", cause, got, want)
		}
	}
}
