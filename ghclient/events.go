package ghclient

import (
	"cmp"
	"strings"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

type commitNode struct {
	Oid                         diff.OID
	CommittedDate, AuthoredDate time.Time
	Message                     string
	Parents                     connection[struct{ Oid diff.OID }]
	Authors                     connection[gitActorNode]
	Author, Committer           gitActorNode // Author is asked for where Authors would cost too much
}

type gitActorNode struct {
	Name string
	User struct{ Login string }
}

// eventNode has the fields of every kind of timeline item that revq asks for.
type eventNode struct {
	minimizable
	reactableNode
	ViewerDidAuthor                                            bool
	Type                                                       string `json:"__typename"`
	ID                                                         pr.ID
	CreatedAt, SubmittedAt                                     time.Time
	Actor, Author, RequestedReviewer, Assignee                 actorNode
	Body, ReviewState, PreviousReviewState, DismissalMessage   string
	PreviousRefName, CurrentRefName, MergeRefName, HeadRefName string
	PreviousTitle, CurrentTitle                                string
	Commit, Reviewed, SubjectCommit, BeforeCommit, AfterCommit commitNode
	AuthorCanPushToRepository                                  *bool
	Label                                                      struct{ Name string }
	Review                                                     struct {
		ID     pr.ID
		Author actorNode
	}
	Source struct {
		Number                       int
		Title, PullState, IssueState string
		Repository                   struct{ NameWithOwner string }
	}
}

var stateChanges = map[string]string{
	"ClosedEvent":            "closed this",
	"ReopenedEvent":          "reopened this",
	"ReadyForReviewEvent":    "marked this ready for review",
	"ConvertToDraftEvent":    "made this a draft",
	"AutoMergeEnabledEvent":  "enabled auto-merge",
	"AutoMergeDisabledEvent": "disabled auto-merge",
	"AddedToMergeQueueEvent": "added this to the merge queue",
}

var verdicts = map[string]pr.Verdict{
	"APPROVED":          pr.Approved,
	"CHANGES_REQUESTED": pr.ChangesRequested,
	"COMMENTED":         pr.Commented,
}

// eventsOf converts the items that revq shows, and gives each dismissed review the verdict that it had.
func eventsOf(nodes []eventNode) []pr.Event {
	events := make([]pr.Event, 0, len(nodes))
	dismissed := map[pr.ID]pr.Verdict{}
	for i := range nodes {
		event := nodes[i].event()
		if event.Kind == "" {
			continue
		}
		events = append(events, event)
		if event.Kind == pr.Dismissed {
			dismissed[event.Review] = event.Verdict
		}
	}
	for i := range events {
		if events[i].Dismissed {
			events[i].Verdict = dismissed[events[i].Review]
		}
	}
	return events
}

// event has no Kind for an item that revq does not show.
func (n *eventNode) event() pr.Event {
	who := cmp.Or(n.Actor, n.Author)
	e := pr.Event{Actor: who.name(), Bot: who.Type == "Bot", At: n.CreatedAt}
	e.Minimized = n.whyMinimized()
	e.Mine = n.ViewerDidAuthor
	e.Reactions = n.reactions()
	switch n.Type {
	case "IssueComment":
		e.Kind = pr.IssueCommented
		e.ID = n.ID
		e.Text = n.Body
	case "PullRequestReview":
		if n.ReviewState != "PENDING" {
			n.fillReview(&e)
		}
	case "PullRequestCommit":
		return n.Commit.event()
	case "HeadRefForcePushedEvent":
		e.Kind = pr.ForcePushed
		e.Before = n.BeforeCommit.Oid
		e.Commit = n.AfterCommit.Oid
		e.CommitMade = n.BeforeCommit.CommittedDate
	case "BaseRefForcePushedEvent":
		e.Kind = pr.BaseForcePushed
		e.Before = cmp.Or(n.BeforeCommit.Oid, lostCommit)
	case "ReviewDismissedEvent":
		e.Kind = pr.Dismissed
		e.Review = n.Review.ID
		e.From = n.Review.Author.name()
		e.Text = n.DismissalMessage
		e.Verdict = verdicts[n.PreviousReviewState]
	case "ReviewRequestedEvent":
		e.Kind = pr.ReviewRequested
		e.Text = n.RequestedReviewer.reviewerName()
	case "BaseRefChangedEvent", "AutomaticBaseChangeSucceededEvent":
		e.Kind = pr.Retargeted
		e.From = n.PreviousRefName
		e.Text = n.CurrentRefName
	case "RenamedTitleEvent":
		e.Kind = pr.Retitled
		e.From = n.PreviousTitle
		e.Text = n.CurrentTitle
	case "CrossReferencedEvent":
		if n.Source.Number > 0 {
			e.Kind = pr.Referenced
			e.Link = n.link()
		}
	case "ReferencedEvent":
		e.Kind = pr.Referenced
		e.Commit = n.SubjectCommit.Oid
		e.Text = n.SubjectCommit.Message
	case "MergedEvent":
		e.Kind = pr.Landed
		e.Commit = n.SubjectCommit.Oid
		e.Text = n.MergeRefName
	case "HeadRefDeletedEvent":
		e.Kind = pr.BranchDeleted
		e.Text = n.HeadRefName
	case "LabeledEvent", "UnlabeledEvent":
		e.Kind = pr.Labelled
		e.Text = n.Label.Name
		e.Undone = n.Type == "UnlabeledEvent"
	case "AssignedEvent", "UnassignedEvent":
		e.Kind = pr.Assigned
		e.Text = n.Assignee.name()
		e.Undone = n.Type == "UnassignedEvent"
	default:
		if text, ok := stateChanges[n.Type]; ok {
			e.Kind = pr.StateChanged
			e.Text = text
		}
	}
	return e
}

func (n *eventNode) fillReview(e *pr.Event) {
	e.Kind = pr.Reviewed
	e.At = n.SubmittedAt
	e.Text = n.Body
	e.Review = n.ID
	e.Verdict = verdicts[n.ReviewState]
	e.Dismissed = n.ReviewState == "DISMISSED"
	e.Commit = n.Reviewed.Oid
	e.CommitMade = n.Reviewed.CommittedDate
	e.ByReader = n.AuthorCanPushToRepository != nil && !*n.AuthorCanPushToRepository
}

func (n *eventNode) link() *pr.Link {
	source := n.Source
	return &pr.Link{
		Ref:    pr.Ref{Repo: source.Repository.NameWithOwner, Number: source.Number},
		Title:  source.Title,
		State:  pr.State(strings.ToLower(cmp.Or(source.PullState, source.IssueState))),
		IsPull: source.PullState != "",
	}
}

// lostCommit stands for a commit that GitHub has garbage-collected: no comparison with it can succeed.
const lostCommit diff.OID = "0000000000000000000000000000000000000000"

func (n commitNode) event() pr.Event {
	e := pr.Event{
		Kind:     pr.Committed,
		At:       n.CommittedDate,
		Authored: n.AuthoredDate,
		Commit:   n.Oid,
		Text:     n.Message,
		IsMerge:  len(n.Parents.Nodes) > 1,
	}
	if len(n.Parents.Nodes) > 0 {
		e.Before = n.Parents.Nodes[0].Oid
	}
	for _, writer := range append(n.Authors.Nodes, n.Author, n.Committer) {
		e.Actor = cmp.Or(e.Actor, writer.User.Login, writer.Name)
		if writer.User.Login != "" {
			e.Writers = append(e.Writers, writer.User.Login)
		}
	}
	return e
}
