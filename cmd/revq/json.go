package main

import (
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
)

// These types are the JSON contract: add to them, and never rename or remove. Lists are never null.

type pullJSON struct {
	Repo        string          `json:"repo"`
	Number      int             `json:"number"`
	URL         string          `json:"url"`
	Title       string          `json:"title"`
	Author      string          `json:"author"`
	State       pr.State        `json:"state"`
	Draft       bool            `json:"draft"`
	Archived    bool            `json:"archived"`
	AutoMerge   bool            `json:"auto_merge"`
	Gaps        []string        `json:"gaps"`
	Base        string          `json:"base"`
	Branch      string          `json:"branch"`
	Head        diff.OID        `json:"head"`
	Labels      []string        `json:"labels"`
	UpdatedAt   time.Time       `json:"updated_at"`
	Hidden      hiddenJSON      `json:"hidden"`
	Reviews     []reviewJSON    `json:"reviews"`
	Requests    []requestJSON   `json:"requests"`
	CI          ciJSON          `json:"ci"`
	Association *pr.Association `json:"association"`
	Turn        *turnJSON       `json:"turn"`
	Body        *string         `json:"body,omitempty"`
	Next        string          `json:"next,omitempty"`
	Timeline    []entryJSON     `json:"timeline,omitzero"`
	Threads     []threadJSON    `json:"threads,omitzero"`
	Risks       []riskJSON      `json:"risks,omitzero"`
	Related     []relatedJSON   `json:"related,omitzero"`
	RelatedGaps []string        `json:"related_gaps,omitzero"`
	RiskGaps    []string        `json:"risk_gaps,omitzero"`
	Owned       *[]string       `json:"owned,omitempty"`
	Reading     **readingJSON   `json:"reading,omitempty"` // left out of a list, and null where it is not known
	Conflicts   *conflictsJSON  `json:"conflicts,omitempty"`
	Owners      ownersJSON      `json:"owners,omitzero"`
}

type turnJSON struct {
	Mine   bool   `json:"mine"`
	Reason string `json:"reason"`
	Done   bool   `json:"done"`
}

type hiddenJSON struct {
	Status   string        `json:"status"`
	Level    string        `json:"level"`
	Findings []findingJSON `json:"findings"`
	Omitted  int           `json:"omitted"`
	Gaps     []string      `json:"gaps"`
}

type findingJSON struct {
	Path      string   `json:"path"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	Codepoint string   `json:"codepoint"`
	Level     string   `json:"level"`
	Where     pr.Where `json:"where"`
}

type reviewJSON struct {
	Author       string       `json:"author"`
	State        pr.Verdict   `json:"state"`
	Dismissed    bool         `json:"dismissed"`
	Commit       diff.OID     `json:"commit"`
	Freshness    pr.Freshness `json:"freshness"`
	ChangedFiles []string     `json:"changed_files"`
	Reason       string       `json:"reason,omitempty"`
	Counts       bool         `json:"counts"`
}

type requestJSON struct {
	Reviewer string    `json:"reviewer"`
	Since    time.Time `json:"since"`
}

type ciJSON struct {
	State ci.State  `json:"state"`
	Jobs  []jobJSON `json:"jobs,omitzero"`
}

type jobJSON struct {
	Name        string   `json:"name"`
	Workflow    string   `json:"workflow"`
	State       ci.State `json:"state"`
	Attempts    int      `json:"attempts"`
	Flaky       bool     `json:"flaky"`
	Required    bool     `json:"required"`
	URL         string   `json:"url"`
	FailsOnBase bool     `json:"fails_on_base"`
	FailsOnPRs  int      `json:"fails_on_other_prs"`
	NotCI       bool     `json:"not_ci"`
}

type entryJSON struct {
	Kind    pr.Kind `json:"kind"`
	Author  string  `json:"author"`
	Summary string  `json:"summary"`
	Count   int     `json:"count"`
}

func each[T, J any](items []T, convert func(T) J) []J {
	converted := make([]J, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func orEmpty(items []string) []string { return append([]string{}, items...) }

func orNull[T ~string](word T) *T {
	if word == "" {
		return nil
	}
	return &word
}

func rowJSON(p *pr.Pull, attention pr.Attention) pullJSON {
	return pullJSON{
		Repo:        p.Ref.Repo,
		Number:      p.Ref.Number,
		URL:         p.URL,
		Title:       p.Title,
		Author:      p.Author,
		State:       p.State,
		Draft:       p.Draft,
		Archived:    p.Archived,
		AutoMerge:   p.AutoMerge,
		Gaps:        orEmpty(p.Omissions),
		Base:        p.Base,
		Branch:      p.Branch,
		Head:        p.Head,
		Labels:      orEmpty(p.Labels),
		UpdatedAt:   p.Updated,
		Hidden:      newHiddenJSON(p.Hidden),
		Reviews:     each(p.Reviews, newReviewJSON),
		Requests:    each(p.Requests, newRequestJSON),
		Association: orNull(p.Association),
		Turn:        newTurnJSON(attention),
		CI:          ciJSON{State: p.CI.State},
	}
}

func detailJSON(d *pr.Detail, relations related.Relations, login string) pullJSON {
	out := rowJSON(&d.Pull, d.Attention)
	out.Body = &d.Body
	out.Next = d.Next(login).String()
	out.Related = each(relations.List(d.Ref), newRelatedJSON)
	out.RelatedGaps = orEmpty(relations.Gaps)
	out.Timeline = each(d.Entries, newEntryJSON)
	out.Threads = each(d.Threads, newThreadJSON)
	out.Risks = each(d.Risks.Places, newRiskJSON)
	out.RiskGaps = orEmpty(d.Risks.Gaps)
	out.Owned = new(ownedJSON(d.Owners))
	out.Reading = new(newReadingJSON(d.Reading))
	out.Owners = newOwnersJSON(d)
	out.Conflicts = newConflictsJSON(d)
	out.CI.Jobs = each(d.Jobs, newJobJSON)
	return out
}

func newHiddenJSON(scan pr.Scan) hiddenJSON {
	return hiddenJSON{
		Status:   scan.Status.String(),
		Level:    scan.Level().String(),
		Findings: each(scan.Findings, newFindingJSON),
		Omitted:  scan.Omitted(),
		Gaps:     orEmpty(scan.Gaps),
	}
}

func newFindingJSON(f pr.Finding) findingJSON {
	return findingJSON{
		Path:      f.Path,
		Line:      f.Line,
		Column:    f.Column,
		Codepoint: f.Codepoint(),
		Level:     f.Level.String(),
		Where:     f.Where,
	}
}

func newReviewJSON(r pr.Review) reviewJSON {
	return reviewJSON{
		Author:       r.Author,
		State:        r.Verdict,
		Dismissed:    r.Dismissed,
		Commit:       r.Of.Head,
		Freshness:    r.Freshness,
		ChangedFiles: orEmpty(r.ChangedFiles),
		Reason:       r.Reason,
		Counts:       r.Counts(),
	}
}

func newTurnJSON(a pr.Attention) *turnJSON {
	switch a.State {
	case pr.AttentionUnknown:
		return nil
	case pr.Done:
		return &turnJSON{Done: true}
	}
	return &turnJSON{Mine: a.State == pr.Wanted, Reason: a.Reason}
}

func newRequestJSON(r pr.Request) requestJSON {
	return requestJSON{Reviewer: r.Reviewer, Since: r.Since}
}

func newEntryJSON(e pr.Entry) entryJSON {
	return entryJSON{Kind: e.Kind, Author: e.Author, Summary: e.Summary, Count: e.Count}
}

func newJobJSON(j ci.Job) jobJSON {
	return jobJSON{
		Name:        j.Name,
		Workflow:    j.Workflow,
		State:       j.State,
		Attempts:    j.Tries(),
		Flaky:       j.Flaky(),
		Required:    j.Required,
		URL:         j.URL,
		FailsOnBase: j.Blame.OnBase,
		FailsOnPRs:  j.Blame.Others,
		NotCI:       j.NotCI,
	}
}
