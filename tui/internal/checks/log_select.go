package checks

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/rules/safetext"
	"revq/tui/internal/ui"
)

const noAnchor = -1

var errLargeCopy = errors.New("that is over 512 KiB, more than a terminal will copy; `revq logs --all` prints it")

func (s *logScreen) toggleSelection() {
	if s.anchor == noAnchor {
		s.anchor = s.cursorLine()
	} else {
		s.anchor = noAnchor
	}
}

// selection is the lines from the anchor to the cursor, or else the cursor's. A closed fold counts whole.
func (s *logScreen) selection() ci.Fold {
	first := s.cursorLine()
	last := first
	if s.anchor != noAnchor {
		first = min(first, s.anchor)
		last = max(last, s.anchor)
	}
	if fold, inside := s.foldAround(last); inside && !s.unfolded[fold.Start] {
		return ci.Fold{Start: first, End: fold.End}
	}
	return ci.Fold{Start: first, End: last + 1}
}

func (s *logScreen) isSelected(line int) bool {
	selection := s.selection()
	return s.anchor != noAnchor && line >= selection.Start && line < selection.End
}

// copySelection reads from the file, since the screen has only some pages, and cuts long lines.
func (s *logScreen) copySelection() {
	lines := s.selection()
	log := s.log
	ui.Load(s.host, func(context.Context) (string, error) {
		var text strings.Builder
		for _, line := range log.Read(lines) {
			fmt.Fprintln(&text, safetext.Code(safetext.Uncoloured(line)))
			if text.Len() > ui.LargestCopy {
				return "", errLargeCopy
			}
		}
		return strings.TrimSuffix(text.String(), "\n"), nil
	}, func(text string, err error) {
		if err != nil {
			s.host.Fail(err)
			return
		}
		s.anchor = noAnchor
		s.options.Copy(text, pr.Plural(lines.End-lines.Start, "line")+" of the log")
	})
}
