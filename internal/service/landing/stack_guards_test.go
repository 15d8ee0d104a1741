package landing_test

import (
	"net/http"
	"slices"
	"testing"

	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/service/landing"
	. "revq/internal/support/testrig"
)

func TestAStackIsRefusedWhereOneMergeWouldBe(t *testing.T) {
	const noStack = `{"data": {"repository": {"pullRequest": {"stack": null}}}}`
	for want, spoil := range map[string]func(stackScene, *landing.MergeOptions){
		"needs write access":         func(s stackScene, _ *landing.MergeOptions) { asAReader(s.Scene) },
		"already in the merge queue": func(s stackScene, _ *landing.MergeOptions) { s.top.Enqueue() },
		"does not allow": func(s stackScene, options *landing.MergeOptions) {
			s.Repo.RuleMethods = []string{"SQUASH"}
			options.Method = pr.Rebase
		},
		"no auto-merge for a stack": func(s stackScene, options *landing.MergeOptions) {
			s.Repo.NeedsApproval = true
			options.Auto = true
		},
		"has just left its stack": func(s stackScene, _ *landing.MergeOptions) {
			s.Network.Break(On("Stack", 1, Answer(http.StatusOK, noStack)))
		},
		"acme/lib#1 is for its repository's bot": func(s stackScene, _ *landing.MergeOptions) {
			byBot := conventions.Action{Kind: conventions.Merge, Comment: "/merge"}
			byBot.Base = conventions.Branches{"main"}
			s.Conventions.Use([]conventions.Convention{{Repo: s.Ref.Repo, Actions: []conventions.Action{byBot}}})
		},
	} {
		t.Run(want, func(t *testing.T) {
			s := newGitHubStack(t)
			options := wholeStack
			spoil(s, &options)
			_, err := s.mergeTop(options)
			s.Refused(err, want)
		})
	}
}

func TestAStackIsOfferedNoAutoMerge(t *testing.T) {
	s := newGitHubStack(t)
	s.Repo.NeedsApproval = true
	_, choices := s.Landing.MergeChoices(s.Detail())
	if slices.ContainsFunc(choices, func(choice landing.MergeOptions) bool { return choice.Auto }) {
		t.Errorf("the choices are %+v", choices)
	}
}
