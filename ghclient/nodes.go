package ghclient

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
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
	if a.Type == "Bot" {
		return a.Login + "[bot]"
	}
	return cmp.Or(a.Login, "ghost")
}

// reviewerName has a space in it where it is only a description, which must not be mentioned.
func (a actorNode) reviewerName() string {
	switch {
	case a.Login != "":
		return a.name()
	case a.Type == "Team", a.Type == "": // a team is null to those outside it
		return cmp.Or(a.CombinedSlug, "a team")
	case a.Type == "EnterpriseTeam":
		return strings.TrimSpace("the enterprise team " + a.CombinedSlug)
	}
	return "an unknown " + a.Type
}

type briefNode struct {
	ID                         pr.ID
	Number                     int
	URL, Title, State          string
	IsDraft, IsCrossRepository bool
	CreatedAt, UpdatedAt       time.Time
	BaseRefName, HeadRefName   string
	BaseRefOid, HeadRefOid     diff.OID
	ChangedFiles               int
	Author                     actorNode
	Repository                 struct {
		NameWithOwner    string
		IsArchived       bool
		ViewerPermission string
		DefaultBranchRef struct{ Name string }
	}
}

func (n briefNode) brief() pr.Brief {
	return pr.Brief{
		ID:         n.ID,
		Ref:        pr.Ref{Repo: n.Repository.NameWithOwner, Number: n.Number},
		URL:        n.URL,
		Title:      n.Title,
		Author:     n.Author.name(),
		State:      pr.State(strings.ToLower(n.State)),
		Draft:      n.IsDraft,
		Fork:       n.IsCrossRepository,
		Archived:   n.Repository.IsArchived,
		Base:       n.BaseRefName,
		Branch:     n.HeadRefName,
		BaseCommit: n.BaseRefOid,
		Head:       n.HeadRefOid,
		Created:    n.CreatedAt,
		Updated:    n.UpdatedAt,
		FileCount:  n.ChangedFiles,
	}
}

type fingerprintNode struct {
	briefNode
	ReviewDecision, Mergeable, MergeStateStatus string
	IsInMergeQueue                              bool
	AutoMergeRequest                            *struct {
		MergeMethod string
		EnabledBy   actorNode
	}
	Tip connection[struct{ Commit checksNode }]
}

func (n *fingerprintNode) tip() *checksNode {
	if len(n.Tip.Nodes) == 0 {
		return &checksNode{}
	}
	return &n.Tip.Nodes[0].Commit
}

// pulse leaves mergeability out of the digest: it flickers whenever the base moves.
func (n *fingerprintNode) pulse() pr.Pull {
	p := pr.Pull{Brief: n.brief(), Queued: n.IsInMergeQueue, Merge: n.mergeState(), Decision: n.decision()}
	if request := n.AutoMergeRequest; request != nil {
		p.AutoMerge = true
		p.AutoMergeBy = request.EnabledBy.name()
		p.AutoMergeMethod = pr.MergeMethod(strings.ToLower(request.MergeMethod))
	}
	brief, _ := json.Marshal(p.Brief) // strings, numbers and times always encode
	p.Fingerprint = digest(fmt.Sprintln(string(brief), p.Decision, p.Queued, p.AutoMerge, n.tip().countsText()))
	return p
}

func digest(text string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	return fmt.Sprintf("%x", hash.Sum64())
}

// decision reads a word that it does not know as one that still asks for a review.
func (n *fingerprintNode) decision() pr.Decision {
	switch n.ReviewDecision {
	case "":
		return pr.NoRule
	case "APPROVED":
		return pr.ReviewApproved
	case "CHANGES_REQUESTED":
		return pr.ReviewRejected
	}
	return pr.ReviewRequired
}

func permissionOf(word string) pr.Permission {
	switch word {
	case "ADMIN", "MAINTAIN", "WRITE":
		return pr.Write
	case "TRIAGE", "TRIAGE_PLUS", "MODERATE":
		return pr.Triage
	case "READ":
		return pr.Read
	}
	return pr.UnknownPermission
}

func (n *fingerprintNode) mergeState() pr.MergeState {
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
	fingerprintNode
	Additions, Deletions      int
	Description               string
	ViewerDidAuthor           bool
	AuthorAssociation         string
	Labels                    connection[struct{ Name string }]
	ReviewRequests            connection[struct{ RequestedReviewer actorNode }]
	Verdicts, History, Recent connection[eventNode]
	BaseRef                   rulesNode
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

// row holds all but CI.
func (n *signalsNode) row(events []pr.Event, readAt time.Time) pr.Pull {
	p := n.pulse()
	p.ReadAt = readAt
	p.Mine = n.ViewerDidAuthor
	p.Association = pr.Association(strings.ToLower(n.AuthorAssociation))
	p.Additions = n.Additions
	p.Deletions = n.Deletions
	p.Permission = permissionOf(n.Repository.ViewerPermission)
	p.DefaultBranch = n.Repository.DefaultBranchRef.Name
	p.Leads = related.LeadsOf(&p, n.Description)
	for _, label := range n.Labels.Nodes {
		if label.Name != "" {
			p.Labels = append(p.Labels, label.Name)
		}
	}
	var reviewers []string
	for _, request := range n.ReviewRequests.Nodes {
		reviewers = append(reviewers, request.RequestedReviewer.reviewerName())
	}
	p.Reviews = pr.LatestReviews(events, p.Head)
	p.Requests = pr.Requested(reviewers, events, p.Created)
	return p
}
