package main

import (
	"slices"

	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
)

type ownersJSON struct {
	Missing  []missingOwnersJSON `json:"missing"`
	Problems []string            `json:"problems"`
	Gaps     []string            `json:"gaps"`
}

type missingOwnersJSON struct {
	Owners []string `json:"owners"`
	Paths  []string `json:"paths"`
	Unsure bool     `json:"unsure"`
}

func newOwnersJSON(d *pr.Detail) ownersJSON {
	missing := each(d.MissingOwners(), func(missing owners.Missing) missingOwnersJSON {
		return missingOwnersJSON{Owners: missing.Owners, Paths: missing.Paths, Unsure: missing.Unsure}
	})
	return ownersJSON{Missing: missing, Problems: orEmpty(d.Owners.Problems), Gaps: orEmpty(d.Owners.Gaps)}
}

// ownedJSON is nil, and so null, where an empty list would claim more than is known.
func ownedJSON(ownership owners.Ownership) []string {
	paths, hasAny := ownership.Mine()
	if hasAny == owners.Maybe {
		return nil
	}
	return orEmpty(paths)
}

func ownerLines(d *pr.Detail) (lines []string) {
	if mine, _ := d.Owners.Mine(); len(mine) > 0 {
		lines = []string{"you own " + pr.Plural(len(mine), "changed file")}
	}
	return slices.Concat(lines, each(d.MissingOwners(), pr.DescribeMissing), d.Owners.Gaps, d.Owners.Problems)
}
