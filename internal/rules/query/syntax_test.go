package query

import (
	"errors"
	"strings"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
)

func TestGroupsReachGitHubInItsAdvancedSyntax(t *testing.T) {
	const scopes = " (repo:a/b OR user:c)"
	for search, want := range map[string]string{
		`author:x OR assignee:y`:                  `is:open (author:x OR assignee:y)` + scopes,
		`label:l (author:x OR label:"a (b)")`:     `is:open label:l (author:x OR label:"a (b)")` + scopes,
		`a b OR c AND d`:                          `is:open ((a b) OR (c d))` + scopes,
		`-(label:x author:y) ci:failing`:          `is:open (-label:x OR -author:y)` + scopes,
		`(fix(core) OR updated:>-7d)`:             `is:open ("fix(core)" OR updated:>2026-03-08)` + scopes,
		`(base:a)OR(base:b)`:                      `is:open (base:a OR base:b)` + scopes,
		`(base:a OR(base:b))`:                     `is:open (base:a OR base:b)` + scopes,
		`org:x (repo:x/a OR repo:y/b)`:            `is:open (repo:x/a OR repo:y/b) org:x`,
		`(repo:x/a label:l) org:x`:                `is:open (repo:x/a) label:l org:x`,
		`(org:x OR org:y) (repo:x/a OR org:z)`:    `is:open (repo:x/a OR org:z) (org:x OR org:y)`,
		`(is:merged OR is:open)`:                  `(is:merged OR is:open)` + scopes,
		`(repo:x/* label:l) OR (repo:y/z base:m)`: `is:open ((user:x label:l) OR (repo:y/z base:m))`,
	} {
		q := parse(t, search, "a/b", "c/*")
		want = "is:pr " + want + " sort:updated-desc"
		if got := q.Text(Slice{Scopes: q.Scopes()}, now); got != want || !q.IsAdvanced() {
			t.Errorf("%s:\n got %s\nwant %s", search, got, want)
		}
	}
}

func TestWhatClassicSearchCanDoStaysThere(t *testing.T) {
	for search, want := range map[string]string{
		`(repo:a/b OR org:c) label:x`:    `label:x repo:a/b org:c`,
		`NOT(base:a)`:                    `-base:a`,
		`(label:x)AND(label:y)`:          `label:x label:y`,
		`(label:x author:y)`:             `label:x author:y`,
		`NOT (label:x OR wip)`:           `-label:x NOT wip`,
		`fix(core) :) or "OR"`:           `fix(core) :) or "OR"`,
		`(ci:failing OR merge:conflict)`: ``,
	} {
		q := parse(t, search)
		want = strings.Join(strings.Fields("is:pr is:open "+want+" sort:updated-desc"), " ")
		if got := q.Text(Slice{Scopes: q.Scopes()}, now); got != want || q.IsAdvanced() {
			t.Errorf("%s:\n got %s\nwant %s", search, got, want)
		}
	}
}

func TestOwnQualifiersWorkInAGroupOfTheirOwn(t *testing.T) {
	red := &pr.Pull{Brief: pr.Brief{State: pr.Open}, ReadAt: now, CI: ci.Summary{State: ci.Failing}, Merge: pr.MergeReady}
	for search, want := range map[string]Answer{
		"ci:failing OR merge:conflict":    Yes,
		"ci:passing OR merge:conflict":    No,
		"ci:passing OR hidden:danger":     Unjudged,
		"-(ci:failing OR merge:conflict)": No,
	} {
		if got := parse(t, search).Judge(red, EvalContext{}); got != want {
			t.Errorf("%s: got %v, want %v", search, got, want)
		}
	}
	if need := parse(t, "ci:passing OR hidden:danger").Needs(); need != NeedsDiffs {
		t.Errorf("the group needs %v", need)
	}
}

func TestABadGroupIsRefusedByName(t *testing.T) {
	for search, says := range map[string]string{
		"(ci:failing OR author:x)":        "ci:failing is revq's own",
		"(author:x OR author:y":           "never closed",
		"author:x)":                       "never opened",
		"author:x )":                      "never opened",
		"(a OR b))":                       "never opened",
		"NOT(ci:nope)":                    "ci:nope",
		"a OR b OR c OR d OR e OR f OR g": "only five",
		"author:x OR":                     "nothing on one side",
		"author:x NOT":                    "nothing after it",
		"((((((a OR b))))))":              "five deep",
	} {
		q, err := Parse(Saved{Search: search})
		if !errors.As(err, new(GroupError)) || !strings.Contains(err.Error(), says) || q.Refusal == nil {
			t.Errorf("%s: got %v", search, err)
		}
	}
}

func TestAnAlternativeBoundsAQueryOnlyIfAllDo(t *testing.T) {
	if parse(t, "author:x OR assignee:y").Unbounded() || !parse(t, "author:x OR label:y").Unbounded() {
		t.Error("the wrong query is unbounded")
	}
}

func TestNarrowingKeepsAnOrTogether(t *testing.T) {
	if got := And("author:x OR author:y", "label:l"); got != "(author:x OR author:y) label:l" {
		t.Errorf("got %q", got)
	}
	if got := parse(t, "author:x OR author:y").Refine("label:l", nil).Search; got != "(author:x OR author:y) label:l" {
		t.Errorf("got %q", got)
	}
}

func TestNarrowingKeepsPlainScopesAlternatives(t *testing.T) {
	q := parse(t, And("repo:a/b repo:c/d (x OR y)", "label:l"))
	if len(q.Scopes()) != 2 {
		t.Errorf("%s has the scopes %q", q.Search, q.Scopes())
	}
}

func FuzzGroupsSurviveBeingWritten(f *testing.F) {
	f.Add(`-(a OR label:"b c") NOT d (e f OR g)`)
	f.Fuzz(func(t *testing.T, search string) {
		q, err := Parse(Saved{Search: search})
		if err != nil {
			return
		}
		if _, err := Parse(Saved{Search: q.Refine("", nil).Search}); err != nil && !errors.As(err, new(GroupError)) {
			t.Errorf("%q was written as %q: %v", search, q.Refine("", nil).Search, err)
		}
		q.Text(Slice{Scopes: q.Scopes()}, now)
	})
}
