package pr

import (
	"fmt"
	"strings"
	"time"

	"revq/internal/rules/diff"
)

// Kind is the kind of a timeline event.
type Kind string

// The kinds. Folded stands for a run of events of several kinds.
const (
	IssueCommented  Kind = "comment"
	Reviewed        Kind = "review"
	Committed       Kind = "commit"
	ForcePushed     Kind = "force_push"
	BaseForcePushed Kind = "base_force_push"
	Dismissed       Kind = "dismissal"
	Retitled        Kind = "title_change"
	Retargeted      Kind = "base_change"
	Referenced      Kind = "reference"
	ReviewRequested Kind = "review_request"
	Labelled        Kind = "label"
	Assigned        Kind = "assignment"
	Landed          Kind = "merge"
	StateChanged    Kind = "state_change"
	BranchDeleted   Kind = "branch_deletion"
	Folded          Kind = "folded"
)

// Event is one thing that happened to a pull request.
type Event struct {
	Kind       Kind
	Actor      string
	Bot        bool `json:",omitempty"`
	At         time.Time
	Text       string    `json:",omitempty"` // a body, a message, a name, or the words for a change of state
	From       string    `json:",omitempty"` // the former title or base; whose review was dismissed
	Undone     bool      `json:",omitempty"` // a label or an assignee was removed
	Commit     diff.OID  `json:",omitempty"`
	Before     diff.OID  `json:",omitempty"` // the head before a force-push; a commit's first parent
	CommitMade time.Time `json:",omitzero"`  // the date of a review's Commit, or of a force-push's Before
	Authored   time.Time `json:",omitzero"`  // when a commit was first written, which a rebase keeps
	IsMerge    bool      `json:",omitempty"`
	Writers    []string  `json:",omitempty"`
	Review     ID        `json:",omitempty"`
	Verdict    Verdict   `json:",omitempty"`
	Dismissed  bool      `json:",omitempty"`
	ByReader   bool      `json:",omitempty"` // the reviewer cannot push to the repository
	Minimized  string    `json:",omitempty"` // why a maintainer hid it
	ID         ID        `json:",omitempty"` // of a comment
	Mine       bool      `json:",omitempty"` // the user wrote the comment or the review
	Reactions  Reactions `json:",omitempty"`
	Link       *Link     `json:",omitempty"`
}

// Link is another pull request, or an issue, that mentions this one.
type Link struct {
	Ref    Ref
	Title  string
	State  State
	IsPull bool
}

// FirstLine is the first line of a text that has anything on it.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

// Summary says in a line what happened, without saying who did it.
func (e Event) Summary() string {
	pick := func(done, undone string) string {
		if e.Undone {
			return undone + e.Text
		}
		return done + e.Text
	}
	switch e.Kind {
	case IssueCommented:
		return FirstLine(e.Text)
	case Reviewed:
		return strings.TrimSuffix(e.Did()+": "+FirstLine(e.Text), ": ")
	case Committed:
		return e.Commit.Short() + " " + FirstLine(e.Text)
	case ForcePushed:
		return fmt.Sprintf("force-pushed from %s to %s", orGone(e.Before), orGone(e.Commit))
	case BaseForcePushed:
		return "force-pushed the base branch"
	case Dismissed:
		return strings.TrimSuffix("dismissed the review by "+e.From+": "+FirstLine(e.Text), ": ")
	case Retitled:
		return `changed the title from "` + e.From + `" to "` + e.Text + `"`
	case Retargeted:
		return "changed the base from " + e.From + " to " + e.Text
	case Referenced:
		if e.Link == nil {
			return "referenced this in commit " + orGone(e.Commit) + " " + FirstLine(e.Text)
		}
		return fmt.Sprintf("mentioned this in %s (%s) %s", e.Link.Ref, e.Link.State, e.Link.Title)
	case ReviewRequested:
		return "requested a review from " + e.Text
	case Labelled:
		return pick("added the label ", "removed the label ")
	case Assigned:
		return pick("assigned ", "unassigned ")
	case Landed:
		return "merged " + orGone(e.Commit) + " into " + e.Text
	case BranchDeleted:
		return "deleted the branch " + e.Text
	}
	return e.Text
}

// Did says what a review was.
func (e Event) Did() string {
	if e.Dismissed {
		return e.Verdict.Past() + " (dismissed)"
	}
	return e.Verdict.Past()
}

func orGone(commit diff.OID) string {
	if commit == "" {
		return "a lost commit"
	}
	return commit.Short()
}
