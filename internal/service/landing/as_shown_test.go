package landing_test

import (
	"testing"

	"revq/internal/rules/conventions"
	"revq/internal/service/landing"
	. "revq/internal/support/testrig"
)

func TestATitleThatGainsHiddenUnicodeIsNotMerged(t *testing.T) {
	s := NewScene(t, "a/b")
	plan, err := s.Landing.Merge(t.Context(), s.Detail(), landing.MergeOptions{})
	Must(t, err)
	s.Pull.Title += "\u202e"
	_, err = s.Landing.Run(t.Context(), plan)
	s.Refused(err, "hidden Unicode at the title")

	plan, err = s.Landing.Merge(t.Context(), s.Detail(), landing.MergeOptions{})
	Must(t, err)
	_, err = s.Landing.Run(t.Context(), plan) // now it has been shown
	Must(t, err)
}

func TestAMergeCommandNamesNoJobs(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Conventions.Use([]conventions.Convention{{Repo: "a/b", Actions: []conventions.Action{{Kind: conventions.Merge, Comment: "/merge {jobs}"}}}})
	_, err := s.Landing.Merge(t.Context(), s.Detail(), landing.MergeOptions{})
	s.Refused(err, "take {jobs} out")
}
