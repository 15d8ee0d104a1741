package main

import (
	"time"

	"revq/internal/ci"
	"revq/internal/diff"
	"revq/internal/pr"
)

// These types are the JSON contract: add to them, and never rename or remove. Lists are never null.

type pullJSON struct {
	Repo      string        `json:"repo"`
	Number    int           `json:"number"`
	URL       string        `json:"url"`
	Title     string        `json:"title"`
	Author    string        `json:"author"`
	State     pr.State      `json:"state"`
	Draft     bool          `json:"draft"`
	Archived  bool          `json:"archived"`
	AutoMerge bool          `json:"auto_merge"`
	Gaps      []string      `json:"gaps"`
	Base      string        `json:"base"`
	Branch    string        `json:"branch"`
	Head      diff.OID      `json:"head"`
	Labels    []string      `json:"labels"`
	UpdatedAt time.Time     `json:"updated_at"`
	Hidden    hiddenJSON    `json:"hidden"`
	Reviews   []reviewJSON  `json:"reviews"`
	Requests  []requestJSON `json:"requests"`
	CI        ciJSON        `json:"ci"`
	Body      *string       `json:"body,omitempty"`
	Next      string        `json:"next,omitempty"`
	Timeline  []entryJSON   `json:"timeline,omitzero"`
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

func rowJSON(p *pr.Pull) pullJSON {
	return pullJSON{
		Repo: p.Ref.Repo, Number: p.Ref.Number, URL: p.URL, Title: p.Title, Author: p.Author, State: p.State, Draft: p.Draft, Archived: p.Archived,
		AutoMerge: p.AutoMerge, Gaps: orEmpty(p.Omissions),
		Base: p.Base, Branch: p.Branch, Head: p.Head, Labels: orEmpty(p.Labels), UpdatedAt: p.Updated, CI: ciJSON{State: p.CI.State},
		Hidden: hiddenJSON{
			Status: p.Hidden.Status.String(), Level: p.Hidden.Level().String(), Omitted: p.Hidden.Omitted(), Gaps: orEmpty(p.Hidden.Gaps),
			Findings: each(p.Hidden.Findings, func(f pr.Finding) findingJSON {
				return findingJSON{f.Path, f.Line, f.Column, f.Codepoint(), f.Level.String(), f.Where}
			}),
		},
		Reviews: each(p.Reviews, func(r pr.Review) reviewJSON {
			return reviewJSON{r.Author, r.Verdict, r.Dismissed, r.Of.Head, r.Freshness, orEmpty(r.ChangedFiles), r.Reason, r.Counts()}
		}),
		Requests: each(p.Requests, func(r pr.Request) requestJSON { return requestJSON(r) }),
	}
}

func detailJSON(d *pr.Detail, login string) pullJSON {
	out := rowJSON(&d.Pull)
	out.Body, out.Next = &d.Body, d.Next(login).String()
	out.Timeline = each(d.Entries, func(e pr.Entry) entryJSON { return entryJSON{e.Kind, e.Author, e.Summary, e.Count} })
	out.CI.Jobs = each(d.Jobs, func(j ci.Job) jobJSON {
		return jobJSON{j.Name, j.Workflow, j.State, j.Tries(), j.Flaky(), j.Required, j.URL, j.Blame.OnBase, j.Blame.Others, j.NotCI}
	})
	return out
}
