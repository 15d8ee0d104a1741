package pr

import (
	"fmt"
	"slices"
	"time"

	"revq/internal/rules/diff"
)

// Side is a side of a diff.
type Side string

// The sides.
const (
	Left  Side = "LEFT"
	Right Side = "RIGHT"
)

// Anchor is where a comment sits. With no Line it is on the whole file; with no StartLine, on one line.
type Anchor struct {
	Path      string `json:"path"`
	Side      Side   `json:"side,omitempty"`
	Line      int    `json:"line,omitempty"`
	StartSide Side   `json:"start_side,omitempty"`
	StartLine int    `json:"start_line,omitempty"`
}

// First is the anchor's first line.
func (a Anchor) First() int {
	if a.StartLine > 0 {
		return a.StartLine
	}
	return a.Line
}

// Comment is one message of a thread.
type Comment struct {
	ID            ID
	Author, Body  string
	AuthorID      int64
	At            time.Time
	Mine, Pending bool
	Bot           bool   `json:"-"`          // by the conventions
	Minimized     string `json:",omitempty"` // why a maintainer hid it
	Review        ID     // that published it
	URL           string
	Reactions     Reactions `json:",omitempty"`
}

// Thread is a discussion on a line or a file.
type Thread struct {
	ID                 ID
	Anchor             Anchor // for an outdated thread, where it was
	Original           Anchor // where it was made, in Commit
	Outdated, Resolved bool
	CanResolve         bool     // or reopen
	ResolvedBy         string   `json:",omitempty"`
	Commit             diff.OID // that it was made on; "" once GitHub has dropped it
	Hunk               string
	Review             ID
	Comments           []Comment
}

// WithThreadsOf returns a copy whose threads keep their lines, and take their comments and state from a later read.
func (d *Detail) WithThreadsOf(later *Detail) *Detail {
	updated := *d
	updated.Threads = nil
	for _, thread := range d.Threads {
		if now := later.Thread(thread.ID); now != nil {
			thread.Resolved = now.Resolved
			thread.ResolvedBy = now.ResolvedBy
			thread.CanResolve = now.CanResolve
			thread.Comments = now.Comments
			updated.Threads = append(updated.Threads, thread)
		}
	}
	return &updated
}

// PendingReview is the user's review that was begun and not submitted, usually in the browser.
type PendingReview struct {
	ID       ID
	Commit   diff.OID
	Body     string
	Comments []PendingComment
}

// PendingComment is a comment of a pending review.
type PendingComment struct {
	ID   ID
	Path string
	Line int
	Body string
}

func (a Anchor) String() string {
	switch {
	case a.Line == 0:
		return a.Path
	case a.StartLine > 0:
		return fmt.Sprintf("%s:%d-%d", a.Path, a.StartLine, a.Line)
	}
	return fmt.Sprintf("%s:%d", a.Path, a.Line)
}

// Number is the line's number on this side, or 0.
func (s Side) Number(line diff.Line) int {
	if s == Left {
		return line.Old
	}
	return line.New
}

// SideAndNumber names a line as a comment's anchor does: only a deleted one is on the left.
func SideAndNumber(line diff.Line) (Side, int) {
	if line.Op == diff.Delete {
		return Left, line.Old
	}
	return Right, line.New
}

// Fits refuses a place at which GitHub would refuse a comment: outside the hunks of the file.
func (a Anchor) Fits(file *diff.File) error {
	if file == nil {
		return Refuse("%s is not part of this pull request", a.Path)
	}
	if a.Line == 0 {
		return nil
	}
	if !file.HasLinesOnGitHub() {
		return Refuse("GitHub takes %s for binary, and so has no lines in it; comment on its header instead", a.Path)
	}
	hunks, err := diff.Parse(file.Patch)
	if err != nil {
		return err
	}
	for _, hunk := range hunks {
		end := slices.IndexFunc(hunk.Lines, func(l diff.Line) bool { return a.Side.Number(l) == a.Line })
		if end < 0 {
			continue
		}
		isStart := func(l diff.Line) bool { return a.StartSide.Number(l) == a.StartLine }
		if a.StartLine > 0 && !slices.ContainsFunc(hunk.Lines[:end], isStart) {
			return Refuse("GitHub takes a range only within one hunk; select fewer lines")
		}
		return nil
	}
	return Refuse("GitHub takes no comment on %s, which is outside the pull request's diff; "+
		"comment on the file's header instead", a)
}
