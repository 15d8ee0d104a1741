package files

import (
	"context"
	"errors"
	"fmt"

	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

// ownFiles is what CODEOWNERS gives to the user.
type ownFiles struct {
	paths  map[string]bool
	isRead bool
	err    error // why there may be more
	// request counts the reads, so that a late reply to an earlier one is dropped.
	request int
}

// readMine finds the user's files. What was known stays until the answer has come.
func (l *lister) readMine(b pr.Brief) {
	l.mine.request++
	request := l.mine.request
	read := func(ctx context.Context) ([]string, error) { return l.Analysis.MyFiles(ctx, b) }
	ui.Load(l.host, read, func(paths []string, err error) {
		if request != l.mine.request {
			return
		}
		l.mine = ownFiles{paths: map[string]bool{}, isRead: true, err: err, request: request}
		for _, path := range paths {
			l.mine.paths[path] = true
		}
		if l.isOnlyMine {
			l.relist()
		}
	})
}

func (l *lister) isMine(f *file) bool { return l.mine.paths[f.Path] }

func (l *lister) checkMine() error {
	switch {
	case l.isOnlyMine || !l.mine.isRead || len(l.mine.paths) > 0:
		return nil
	case l.mine.err != nil:
		return fmt.Errorf("which files are yours is not known: %w", l.mine.err)
	}
	return errors.New("no CODEOWNERS file gives any of these files to you or your teams")
}

func (l *lister) toggleOnlyMine() {
	l.isOnlyMine = !l.isOnlyMine
	l.relist()
}

// doubt says why the filter may hide some of the user's files. It is empty if it cannot.
func (l *lister) doubt() string {
	switch {
	case l.isOnlyMine && !l.mine.isRead:
		return "CODEOWNERS is still being read."
	case l.isOnlyMine && l.mine.err != nil:
		return "More may be yours: " + l.mine.err.Error() + "."
	}
	return ""
}
