package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/sourcegraph/conc"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
)

type relatedJSON struct {
	Repo   string       `json:"repo"`
	Number int          `json:"number"`
	Kind   related.Kind `json:"kind"`
	Same   *bool        `json:"same"`
	Title  string       `json:"title"`
	State  pr.State     `json:"state"`
	Note   string       `json:"note"`
}

func newRelatedJSON(r related.Relation) relatedJSON {
	out := relatedJSON{
		Repo:   r.Ref.Repo,
		Number: r.Ref.Number,
		Kind:   r.Kind,
		Title:  r.Title,
		State:  r.State,
		Note:   r.Note,
	}
	if r.Likeness != related.NotCompared {
		out.Same = new(r.Likeness == related.Same)
	}
	return out
}

func describeRelation(r related.Relation) string {
	return string(r.Kind) + "\t" + r.Ref.String() + "\t" + r.Title + when(r.Note != "", "\t"+r.Note)
}

// enrich reads a pull request's relations beside all the rest.
func (s *session) enrich(ctx context.Context, d *pr.Detail) (*pr.Detail, related.Relations) {
	var relations related.Relations
	var group conc.WaitGroup
	asRead := *d
	group.Go(func() { relations = s.Related.Read(ctx, &asRead) })
	enriched := s.Pulls.Enrich(ctx, d)
	group.Wait()
	return enriched, relations
}

// against gives how a pull request differs from another's change, replayed onto its base. A bare
// number is of the same repository.
func (s *session) against(ctx context.Context, d *pr.Detail, name string) (*diff.Set, error) {
	if number, err := strconv.Atoi(strings.TrimPrefix(name, "#")); err == nil {
		name = pr.Ref{Repo: d.Ref.Repo, Number: number}.String()
	}
	otherRef, err := s.ref(name)
	if err != nil {
		return nil, err
	}
	other, stale, err := s.read(ctx, otherRef)
	if err != nil {
		return nil, err
	}
	set, err := s.Related.Against(ctx, d.Brief, other.Brief)
	switch {
	case set == nil:
		return nil, fmt.Errorf("how it differs from %s is unknown: %w", other.Ref, err)
	case len(set.Files) == 0 && err == nil:
		s.notes.line("It makes the same change as ", other.Ref.String(), ".")
	}
	return set, cmp.Or(err, stale)
}
