package main

import (
	"slices"

	"revq/internal/rules/pr"
)

// conflictsJSON is part of the JSON contract.
type conflictsJSON struct {
	Files   []string `json:"files"`
	Problem string   `json:"problem,omitempty"` // why there may be others
}

// newConflictsJSON is nil unless GitHub says that there are conflicts.
func newConflictsJSON(d *pr.Detail) *conflictsJSON {
	if !d.HasConflicts() {
		return nil
	}
	return &conflictsJSON{Files: orEmpty(d.Conflicts.Paths), Problem: d.Conflicts.Doubt()}
}

func conflictLines(d *pr.Detail) []string {
	if !d.HasConflicts() {
		return nil
	}
	return append(slices.Clone(d.Conflicts.Paths), d.Conflicts.Doubt())
}
