package ghclient

import (
	"cmp"
	"strings"
	"time"

	"revq/internal/diff"
	"revq/internal/pr"
)

type commitNode struct {
	Oid           diff.OID
	CommittedDate time.Time
	Message       string
	Parents       connection[struct{ Oid diff.OID }]
	Authors       connection[gitActorNode]
	Committer     gitActorNode
}

type gitActorNode struct {
	Name string
	User struct{ Login string }
}

// eventNode has the fields of every kind of timeline item that revq asks for.
type eventNode struct {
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

var verdicts = map[string]pr.Verdict{"APPROVED": pr.Approved, "CHANGES_REQUESTED": pr.ChangesRequested, "COMMENTED": pr.Commented}

func eventsOf(nodes []eventNode) []pr.Event {
	events, dismissed := make([]pr.Event, 0, len(nodes)), map[pr.ID]pr.Verdict{}
	for i := range nodes {
		if event := nodes[i].event(); event.Kind != "" {
			events = append(events, event)
			if event.Kind == pr.Dismissed {
				dismissed[event.Review] = event.Verdict
			}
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
	switch n.Type {
	case "IssueComment":
		e.Kind, e.Text = pr.Spoke, n.Body
	case "PullRequestReview":
		if n.ReviewState != "PENDING" {
			e.Kind, e.At, e.Text, e.Review = pr.Reviewed, n.SubmittedAt, n.Body, n.ID
			e.Verdict, e.Dismissed, e.Commit, e.CommitMade = verdicts[n.ReviewState], n.ReviewState == "DISMISSED", n.Reviewed.Oid, n.Reviewed.CommittedDate
			e.ByReader = n.AuthorCanPushToRepository != nil && !*n.AuthorCanPushToRepository
		}
	case "PullRequestCommit":
		return n.Commit.event()
	case "HeadRefForcePushedEvent":
		e.Kind, e.Before, e.Commit, e.CommitMade = pr.ForcePushed, n.BeforeCommit.Oid, n.AfterCommit.Oid, n.BeforeCommit.CommittedDate
	case "BaseRefForcePushedEvent":
		e.Kind, e.Before = pr.BaseForcePushed, cmp.Or(n.BeforeCommit.Oid, lostCommit)
	case "ReviewDismissedEvent":
		e.Kind, e.Review, e.From, e.Text, e.Verdict = pr.Dismissed, n.Review.ID, n.Review.Author.name(), n.DismissalMessage, verdicts[n.PreviousReviewState]
	case "ReviewRequestedEvent":
		e.Kind, e.Text = pr.ReviewRequested, n.RequestedReviewer.reviewerName()
	case "BaseRefChangedEvent", "AutomaticBaseChangeSucceededEvent":
		e.Kind, e.From, e.Text = pr.Retargeted, n.PreviousRefName, n.CurrentRefName
	case "RenamedTitleEvent":
		e.Kind, e.From, e.Text = pr.Retitled, n.PreviousTitle, n.CurrentTitle
	case "CrossReferencedEvent":
		if source := n.Source; source.Number > 0 {
			e.Kind, e.Link = pr.Referenced, &pr.Link{
				Ref: pr.Ref{Repo: source.Repository.NameWithOwner, Number: source.Number}, Title: source.Title,
				State: pr.State(strings.ToLower(source.PullState + source.IssueState)), IsPull: source.PullState != "",
			}
		}
	case "ReferencedEvent":
		e.Kind, e.Commit, e.Text = pr.Referenced, n.SubjectCommit.Oid, n.SubjectCommit.Message
	case "MergedEvent":
		e.Kind, e.Commit, e.Text = pr.Landed, n.SubjectCommit.Oid, n.MergeRefName
	case "HeadRefDeletedEvent":
		e.Kind, e.Text = pr.BranchDeleted, n.HeadRefName
	case "LabeledEvent", "UnlabeledEvent":
		e.Kind, e.Text, e.Undone = pr.Labelled, n.Label.Name, n.Type == "UnlabeledEvent"
	case "AssignedEvent", "UnassignedEvent":
		e.Kind, e.Text, e.Undone = pr.Assigned, n.Assignee.name(), n.Type == "UnassignedEvent"
	default:
		if e.Text = stateChanges[n.Type]; e.Text != "" {
			e.Kind = pr.StateChanged
		}
	}
	return e
}

// lostCommit stands for one that GitHub has collected: no comparison with it can succeed.
const lostCommit diff.OID = "0000000000000000000000000000000000000000"

func (n commitNode) event() pr.Event {
	e := pr.Event{Kind: pr.Committed, At: n.CommittedDate, Commit: n.Oid, Text: n.Message, IsMerge: len(n.Parents.Nodes) > 1}
	if len(n.Parents.Nodes) > 0 {
		e.Before = n.Parents.Nodes[0].Oid
	}
	for _, writer := range append(n.Authors.Nodes, n.Committer) {
		e.Actor = cmp.Or(e.Actor, writer.User.Login, writer.Name)
		if writer.User.Login != "" {
			e.Writers = append(e.Writers, writer.User.Login)
		}
	}
	return e
}
