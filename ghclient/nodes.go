package ghclient

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"revq/internal/diff"
	"revq/internal/pr"
)

// This file mirrors the fragments of documents/rows.graphql. A null decodes as a zero value.

type actorNode struct {
	Type         string `json:"__typename"`
	Login        string
	CombinedSlug string
	DatabaseID   int64
}

// name spells a bot as REST and the web do, and a deleted account as GitHub does.
func (a actorNode) name() string {
	switch a.Type {
	case "Bot":
		return a.Login + "[bot]"
	case "Team":
		return cmp.Or(a.CombinedSlug, "a team")
	}
	return cmp.Or(a.Login, "ghost")
}

type briefNode struct {
	ID                       pr.ID
	Number                   int
	URL, Title, State        string
	IsDraft                  bool
	CreatedAt, UpdatedAt     time.Time
	BaseRefName, HeadRefName string
	BaseRefOid, HeadRefOid   diff.OID
	Author                   actorNode
	Repository               struct {
		NameWithOwner string
		IsArchived    bool
	}
}

func (n briefNode) brief() pr.Brief {
	return pr.Brief{
		ID: n.ID, Ref: pr.Ref{Repo: n.Repository.NameWithOwner, Number: n.Number}, URL: n.URL, Title: n.Title, Author: n.Author.name(),
		State: pr.State(strings.ToLower(n.State)), Draft: n.IsDraft, Archived: n.Repository.IsArchived,
		Base: n.BaseRefName, Branch: n.HeadRefName, BaseCommit: n.BaseRefOid, Head: n.HeadRefOid, Created: n.CreatedAt, Updated: n.UpdatedAt,
	}
}

type pulseNode struct {
	briefNode
	ReviewDecision, Mergeable, MergeStateStatus string
	IsInMergeQueue                              bool
	Tip                                         connection[struct{ Commit checksNode }]
}

func (n *pulseNode) tip() *checksNode {
	if len(n.Tip.Nodes) == 0 {
		return &checksNode{}
	}
	return &n.Tip.Nodes[0].Commit
}

// pulse leaves mergeability out of the digest: it flickers whenever the base moves.
func (n *pulseNode) pulse() pr.Pull {
	p := pr.Pull{Brief: n.brief(), Queued: n.IsInMergeQueue, Merge: n.mergeState()}
	p.Decision = map[string]pr.Decision{"APPROVED": pr.ReviewApproved, "CHANGES_REQUESTED": pr.ReviewRejected, "REVIEW_REQUIRED": pr.ReviewRequired}[n.ReviewDecision]
	tip, digest := n.tip(), fnv.New64a()
	_ = json.NewEncoder(digest).Encode(p.Brief)
	_, _ = fmt.Fprint(digest, p.Decision, p.Queued, tip.SuiteCount.TotalCount, tip.StatusCheckRollup.State, string(tip.StatusCheckRollup.Counts))
	p.Pulse = fmt.Sprintf("%x", digest.Sum64())
	return p
}

func (n *pulseNode) mergeState() pr.MergeState {
	if n.Mergeable == "CONFLICTING" {
		return pr.MergeConflict
	}
	switch n.MergeStateStatus {
	case "CLEAN", "HAS_HOOKS", "UNSTABLE":
		return pr.MergeReady
	case "BLOCKED", "DRAFT":
		return pr.MergeBlocked
	case "BEHIND":
		return pr.MergeBehind
	case "DIRTY":
		return pr.MergeConflict
	}
	return pr.MergeUnknown
}

type signalsNode struct {
	pulseNode
	Additions, Deletions, ChangedFiles int
	ViewerDidAuthor                    bool
	AutoMergeRequest                   *struct{}
	Labels                             connection[struct{ Name string }]
	ReviewRequests                     connection[struct{ RequestedReviewer actorNode }]
	Verdicts, History, Recent          connection[eventNode]
	BaseRef                            struct {
		RefUpdateRule struct {
			RequiredStatusCheckContexts []string
		}
		Rules connection[struct {
			Parameters struct{ RequiredStatusChecks []struct{ Context string } }
		}]
	}
}

func (n *signalsNode) required() []string {
	names := n.BaseRef.RefUpdateRule.RequiredStatusCheckContexts
	for _, rule := range n.BaseRef.Rules.Nodes {
		for _, check := range rule.Parameters.RequiredStatusChecks {
			names = append(names, check.Context)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (n *signalsNode) historyIsCut() bool {
	return n.Verdicts.PageInfo.HasPreviousPage || n.History.PageInfo.HasPreviousPage
}

// history gives the events that reviews are judged by, oldest first.
func (n *signalsNode) history() []pr.Event {
	events := eventsOf(slices.Concat(n.Verdicts.Nodes, n.History.Nodes))
	slices.SortStableFunc(events, func(a, b pr.Event) int { return a.At.Compare(b.At) })
	return append(events, eventsOf(n.Recent.Nodes)...)
}

// row holds all but CI, which may take more pages.
func (n *signalsNode) row(events []pr.Event, readAt time.Time) pr.Pull {
	p := n.pulse()
	p.ReadAt, p.Mine, p.AutoMerge = readAt, n.ViewerDidAuthor, n.AutoMergeRequest != nil
	p.Additions, p.Deletions, p.FileCount = n.Additions, n.Deletions, n.ChangedFiles
	for _, label := range n.Labels.Nodes {
		p.Labels = append(p.Labels, label.Name)
	}
	var reviewers []string
	for _, request := range n.ReviewRequests.Nodes {
		request.RequestedReviewer.Type = cmp.Or(request.RequestedReviewer.Type, "Team") // a team is null to those outside it
		reviewers = append(reviewers, request.RequestedReviewer.name())
	}
	p.Reviews, p.Requests = pr.Standing(events, p.Head), pr.Requested(reviewers, events, p.Created)
	return p
}
