package related

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/pr"
)

var here = pr.Brief{Ref: pr.Ref{Repo: "acme/lib", Number: 12}, URL: "https://github.com/acme/lib/pull/12"}

func TestReferences(t *testing.T) {
	for text, want := range map[string]string{
		"Backport of #7.":                                  "#7",
		"[v1] Mend it (#7) (#8)":                           "#7 #8",
		"#7,#8 and GH-9, PR#10":                            "#7 #8 #9 #10",
		"Fixes: #7, and see other/repo#3":                  "closes:#7 other/repo#3",
		"**Closes** https://github.com/acme/lib/issues/4":  "closes:#4",
		"https://github.com/a/b/pull/5/files#diff-1":       "a/b#5",
		"[#5](https://github.com/a/b/pull/5)":              "a/b#5",
		`<a href="https://else.example/a/b/pull/5">#5</a>`: "",
		"<!-- e.g. Fixes #1234 -->":                        "",
		"```\n#1 frame\n``` and `#2`, but #3":              "#3",
		"&#8203; page#4 #5th #0 https://x.example/#6":      "",
		"itself, #12 or ACME/lib#12":                       "",
		"#99999999999999999999":                            "",
	} {
		var got []string
		for _, reference := range References(text, here) {
			name := Name(reference.Ref, here.Ref.Repo)
			if reference.Closes {
				name = "closes:" + name
			}
			got = append(got, name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestMentionsSayWhenTheyAreCut(t *testing.T) {
	d := &pr.Detail{Pull: pr.Pull{Brief: here}}
	for n := range MostMentions {
		d.Body += fmt.Sprintf("#%d #%d ", 100+n, 100+n)
	}
	d.Events = []pr.Event{{Kind: pr.IssueCommented, Bot: true, Text: "#1"}}
	if refs, isCut := Mentions(d); len(refs) != MostMentions || isCut {
		t.Errorf("got %d, cut %v", len(refs), isCut)
	}
	d.Events[0].Bot = false
	if refs, isCut := Mentions(d); len(refs) != MostMentions || !isCut {
		t.Errorf("with one more, got %d, cut %v", len(refs), isCut)
	}
}

func TestTyped(t *testing.T) {
	for text, want := range map[string]string{
		" a/b#3 ":                               "a/b#3",
		"#3":                                    "acme/lib#3",
		"https://github.com/a/b/pull/3/files":   "a/b#3",
		"https://github.com/a/b/issues/3":       "issue a/b#3",
		"https://elsewhere.example/a/b/pull/3":  "",
		"https://github.com/a/b/pull/3 is:open": "",
		"3":                                     "",
		"fix #3":                                "",
	} {
		got := ""
		if item, ok := ParseTyped(text, here); ok {
			got = item.Ref.String()
			if item.IsIssue {
				got = "issue " + got
			}
		}
		if got != want {
			t.Errorf("%q opens %q, want %q", text, got, want)
		}
	}
}

var markerSamples = []struct{ text, want string }{
	{"Stack from [ghstack](https://x) (oldest at bottom):\r\n* #13\r\n* __->__ #12\r\n* #11\r\n", "{ghstack [11 12 13]}"},
	{"Stack from [ghstack](https://x):\n* **#12 Mend it**\n* #11 Begin #4\n\n* #12\n* #3", "{ghstack [11 12]}"},
	{"* **#13** <a href=x>\n* **#12** <a href=x> 👈\n* `main`\n\nThis stack of pull requests is managed by", "{Graphite [12 13]}"},
	{"- #12\n- #4\n\n**Stack**:\n- #13\n- #12 ⬅\n\n*Part of a stack created by [spr](x)*", "{spr [12 13]}"},
	{"**Stack**:\n- Second #12 ⬅\n- First #11\n", "{spr [11 12]}"},
	{"[//]: # (BEGIN SAPLING FOOTER)\n* __->__ #12 (2 commits)\n* #11\n", "{Sapling [11 12]}"},
	{"Related:\n* #13\n* #12\n", "{ []}"},
	{"Stack from [ghstack](x):\n* #14\n* __->__ #13\n", "{ []}"}, // copied from another
	{"Stack from [ghstack](x):\n* __->__ #12\n", "{ []}"},
}

func TestMarkers(t *testing.T) {
	for _, sample := range markerSamples {
		if marker, _ := ParseMarker(sample.text, 12); fmt.Sprint(marker) != sample.want {
			t.Errorf("%q gives %v, want %s", sample.text, marker, sample.want)
		}
	}
}

func TestOnlyTheAuthorsCommentsHoldAMarker(t *testing.T) {
	d := &pr.Detail{Pull: pr.Pull{Brief: here}}
	d.Author = "dev"
	for actor, want := range map[string]bool{"dev": true, "stranger": false} {
		d.Events = []pr.Event{{Kind: pr.IssueCommented, Actor: actor, Text: markerSamples[2].text}}
		if _, got := MarkerOf(d); got != want {
			t.Errorf("a comment by %s counts: %v", actor, got)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, sample := range markerSamples {
		f.Add(sample.text)
	}
	f.Add("Fixes a/b#1 `#2` <!-- https://github.com/a/b/pull/3")
	f.Fuzz(func(t *testing.T, text string) {
		for _, reference := range References(text, here) {
			if reference.Ref.Number < 1 || strings.Count(reference.Ref.Repo, "/") != 1 {
				t.Errorf("it names %v", reference.Ref)
			}
		}
		marker, ok := ParseMarker(text, 12)
		if ok && (!slices.Contains(marker.Numbers, 12) || len(marker.Numbers) > MostLayers) {
			t.Errorf("the marker is %v", marker)
		}
	})
}
