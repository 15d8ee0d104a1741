package main

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"revq/internal/support/testrig"
)

// buildFlags gives the binary the race detector whenever the tests have it.
func buildFlags() []string {
	info, ok := debug.ReadBuildInfo()
	if ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return []string{"-race"}
	}
	return nil
}

// failOnRaces returns the environment variable that makes a race in the binary fail the test. The
// reports go to files, since a program that is killed has no exit code and its screen is drawn over.
func failOnRaces(t *testing.T) string {
	dir := t.TempDir()
	t.Cleanup(func() {
		reports, err := os.ReadDir(dir)
		testrig.Must(t, err)
		for _, report := range reports {
			text, err := os.ReadFile(filepath.Join(dir, report.Name()))
			testrig.Must(t, err)
			t.Errorf("revq has a data race:\n%s", text)
		}
	})
	return `GORACE=atexit_sleep_ms=0 log_path="` + filepath.Join(dir, "race") + `"`
}
