package markdown

import (
	"strings"
	"testing"

	"revq/tui/internal/ui"
)

func drawnOn(page, text string) string {
	var lines []string
	for _, line := range Render(ui.Document{Text: text, URL: page}, 200).Lines {
		lines = append(lines, line.String())
	}
	return strings.Join(lines, "\n")
}

func TestMathsAndCodeAreShownAsTyped(t *testing.T) {
	for text, want := range map[string]string{
		`$\|x\|_2 \, a*b*c$ and *so*`:    `$\|x\|_2 \, a*b*c$ and so`,
		"$$\na \\\\ \\{b\\}\n$$\n*end*":  "$$\na \\\\ \\{b\\}\n$$\nend",
		"> $$a\\,\n> b$$":                "│ $$a\\,\n│ b$$",
		`![loss $a\,b$](/a.png)`:         `[image: loss $a\,b$]`,
		"$5 for *one* and $6":            "$5 for one and $6",
		"$HOME/*a*/$USER":                "$HOME/a/$USER",
		"$$ is *never*\nclosed":          "$$ is never\nclosed",
		"$a and `b$` or `$$` and `$$`":   "$a and b$ or $$ and $$",
		`\$a *b*$`:                       "$a b$",
		"<code>a   b</code>   and   c":   "a   b and c",
		"<code>a\n   b</code>\n   and c": "a\nb\nand c",
	} {
		if got := drawnOn("", text); got != want {
			t.Errorf("%q is drawn as %q", text, got)
		}
	}
}

func TestAnAddressIsALinkOnAHostWithNoDomain(t *testing.T) {
	for _, site := range []string{"http://127.0.0.1:8099", "https://git"} {
		if got := drawnOn(site+"/a/b/pull/1", "See "+site+"/a/b/pull/12."); got != "See #12." {
			t.Errorf("on %s it is drawn as %q", site, got)
		}
	}
}

func TestOnlyGitHubsOwnAddressesAreShortened(t *testing.T) {
	const site = "https://github.com"
	const commit = "f4d4b3de3ee6741a7151a9fe74945ee515262f4c"
	for rest, want := range map[string]string{
		"/a/b/pull/12":                            "#12",
		"/c/d/issues/3#issuecomment-9":            "c/d#3 (comment)",
		"/a/b/commit/" + commit:                   "f4d4b3d",
		"/c/d/commit/" + commit:                   "c/d@f4d4b3d",
		"/c/d/blob/" + commit + "/x/y.py#L3-L5":   "x/y.py:3-5 in c/d@f4d4b3d",
		"/c/d/blob/" + commit + "/y.py":           "y.py in c/d@f4d4b3d",
		"/a/b/blob/main/y.py":                     "",
		"/a/b/pull/12/files":                      "",
		"/a/b/blob/" + commit + "/../../../c/d/e": "",
		".example/a/b/pull/12":                    "",
	} {
		if want == "" {
			want = site + rest
		}
		if got := drawnOn(site+"/a/b/pull/1", site+rest); got != want {
			t.Errorf("%s is drawn as %q", rest, got)
		}
	}
}
