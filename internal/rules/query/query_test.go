package query

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
)

var now = time.Date(2026, 3, 15, 12, 0, 0, 0, time.UTC)

func parse(t testing.TB, search string, repos ...string) Query {
	t.Helper()
	q, err := Parse(Saved{Search: search, Repos: repos})
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestWhatGitHubIsAsked(t *testing.T) {
	for search, want := range map[string]string{
		`label:"a b" ci:failing -stale:any`: `is:pr is:open label:"a b" repo:a/b user:c sort:updated-desc`,
		`is:merged org:x updated:>-7d`:      `is:pr is:merged updated:>2026-03-08 org:x sort:updated-desc`,
		`created:-2w..-6h sort:comments`:    `is:pr is:open created:2026-03-01..2026-03-15T06:00:00Z repo:a/b user:c sort:comments`,
	} {
		q := parse(t, search, "a/b", "c/*")
		if got := q.Text(Slice{Scopes: q.Scopes()}, now); got != want {
			t.Errorf("%s:\n got %s\nwant %s", search, got, want)
		}
	}
	want := "is:pr is:open created:2026-01-02..2026-03-15T12:00:00Z sort:created-desc"
	if got := parse(t, "created:>2026-01-01").Text(Slice{Stable: true, Until: now}, now); got != want {
		t.Errorf("a slice by date: got %s", got)
	}
	for _, search := range []string{"ci:red", "waiting:soon", `label:"a`, "updated:>-7x", "repo:a"} {
		if _, err := Parse(Saved{Search: search}); err == nil {
			t.Errorf("%s was accepted", search)
		}
	}
}

func TestUnknownIsNeitherInNorOut(t *testing.T) {
	unread := &pr.Pull{Brief: pr.Brief{State: pr.Open}, CI: ci.Summary{State: ci.Unknown}}
	read := &pr.Pull{
		Brief: pr.Brief{State: pr.Open}, ReadAt: now, CI: ci.Summary{State: ci.Failing}, Merge: pr.MergeBehind, Hidden: pr.Scan{Status: pr.Complete},
		Requests: []pr.Request{{Since: now.Add(-96 * time.Hour)}},
		Reviews:  []pr.Review{{Author: "Me", FreshnessResult: pr.FreshnessResult{Freshness: pr.Rebased}}, {Author: "you", FreshnessResult: pr.FreshnessResult{Freshness: pr.Changed}}},
	}
	for search, want := range map[string]Answer{
		"ci:failing": Yes, "-ci:failing": No, "ci:flaky": Unjudged, "hidden:warning": No, "-hidden:danger": Yes, "merge:blocked": Yes,
		"stale:changed": Yes, "stale:mine stale:changed": No, "stale:mine stale:rebased": Yes, "waiting:>3d": Yes, "waiting:>1w": No,
	} {
		q, from := parse(t, search), EvalContext{Login: "me", Now: now}
		if q.Judge(read, from) != want || q.Judge(unread, from) != Unjudged {
			t.Errorf("%s: got %v when read and %v when not, want %v", search, q.Judge(read, from), q.Judge(unread, from), want)
		}
	}
}

func rows(count int) (all []*pr.Pull, haystacks []string) {
	for i := range count {
		p := &pr.Pull{Brief: pr.Brief{Ref: pr.Ref{Repo: fmt.Sprint("org/repo", i%2), Number: i}, Title: "Speed up the tokenizer for long inputs", Author: fmt.Sprint("dev", i)}}
		all, haystacks = append(all, p), append(haystacks, SearchText(p))
	}
	return all, haystacks
}

func TestFilter(t *testing.T) {
	all, haystacks := rows(4)
	for text, want := range map[string]string{"TOKEN #2": "[2]", "tknzr repo:repo1": "[1 3]", "-author:dev0 ci:fa": "[1 2 3]", "zzz": "[]"} {
		if got, _ := ParseFilter(text).Apply(all, haystacks, EvalContext{}); fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
	if got := parse(t, "org:org ci:failing").Refine("repo:po1 label:x", all[1:2]).Search; got != "ci:failing label:x repo:org/repo1" {
		t.Errorf("saved as %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`a "b c" -ci:failing repo:a/b updated:>-3d waiting:<2h`)
	f.Fuzz(func(t *testing.T, search string) {
		all, haystacks := rows(2)
		ParseFilter(search).Apply(all, haystacks, EvalContext{})
		q, err := Parse(Saved{Search: search})
		if err != nil {
			return
		}
		for _, sent := range tokenize(q.Text(Slice{Until: now}, now)) {
			if _, own := qualifiers[sent.key]; own && !strings.Contains(search, "created") {
				t.Fatalf("%s was sent to GitHub", sent.text)
			}
		}
	})
}

func BenchmarkFilter(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		all, haystacks := rows(count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				ParseFilter("tknzr lng repo:repo1 -ci:failing").Apply(all, haystacks, EvalContext{})
			}
		})
	}
}

func TestTheWebsitesGroupOfRepos(t *testing.T) {
	q, err := Parse(Saved{Search: "is:open (repo:a/b OR org:c) label:x"})
	if err != nil || q.Key() != "is:open label:x|repo:a/b org:c" {
		t.Errorf("got %q and %v", q.Key(), err)
	}
}

func TestASavedFilterSpellsOutWhatWasHalfTyped(t *testing.T) {
	shown := []*pr.Pull{{Brief: pr.Brief{Author: "alice"}, Labels: []string{"needs gpu", "bug"}}}
	if got := (Query{}).Refine("author:ali label:gpu", shown).Search; got != `author:alice label:"needs gpu"` {
		t.Errorf("got %q", got)
	}
}
