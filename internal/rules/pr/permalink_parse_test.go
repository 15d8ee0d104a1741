package pr

import (
	"strings"
	"testing"
	"time"
)

const (
	homePage  = "https://github.com/a/b/pull/1"
	someSHA   = "0123456789abcdef0123456789abcdef01234567"
	someBlobs = "https://github.com/a/b/blob/" + someSHA
)

func TestAPermalinkIsReadOnlyInItsOwnRepository(t *testing.T) {
	elsewhere := func(old, replacement string) string {
		return strings.Replace(someBlobs, old, replacement, 1) + "/a.py#L1"
	}
	for address, want := range map[string]string{
		someBlobs + "/src/a.py#L10-L20":           "src/a.py:10-20",
		someBlobs + "/a%20b.md?plain=1#L3":        "a b.md:3",
		someBlobs + "/a.py#L9C2-L4C7":             "a.py:4-9",
		elsewhere("github.com/a", "GitHub.com/A"): "a.py:1",

		someBlobs + "/a.py":                           "",
		someBlobs + "/a.py#L0":                        "",
		someBlobs + "/../../../c/blob/x/a.py#L1":      "",
		elsewhere(someSHA, "main"):                    "",
		elsewhere(someSHA, someSHA[:7]):               "",
		elsewhere("/a/b/", "/a/private/"):             "",
		elsewhere("github.com", "github.com.example"): "",
		elsewhere("github.com", "github.com:8443"):    "",
		elsewhere("github.com", "x@github.com"):       "",
		elsewhere("https", "http"):                    "",
	} {
		if link, ok := ParsePermalink(address, homePage); ok != (want != "") || link.Place() != want {
			t.Errorf("%s gives %q, want %q", address, link.Place(), want)
		}
	}
}

func FuzzParsePermalink(f *testing.F) {
	f.Add(someBlobs + "/src/a%23.py#L10-L20")
	f.Fuzz(func(t *testing.T, address string) {
		link, ok := ParsePermalink(address, homePage)
		if !ok {
			return
		}
		again, _ := ParsePermalink(link.URL(), homePage)
		if again != link || !strings.EqualFold(link.RepoName(), "a/b") {
			t.Errorf("%+v comes back as %+v", link, again)
		}
	})
}

func TestACommitWasBroughtByTheFirstPullRequestThatMerged(t *testing.T) {
	at := func(day int64) time.Time { return time.Unix(day*86400, 0) }
	pulls := []Brief{
		{Title: "open", State: Open, Created: at(1)},
		{Title: "release", State: Merged, Created: at(3)},
		{Title: "first", State: Merged, Created: at(2)},
	}
	if got := OriginatingPull(pulls).Title; got != "first" {
		t.Errorf("got %q", got)
	}
}

func TestAHeadlineMayNameItsPullRequest(t *testing.T) {
	for headline, want := range map[string]int{
		"Revert (#1) for now (#22)": 22, "Merge pull request #7 from a/b": 7, "Fix #3": 0,
	} {
		if got := (BlameRange{Headline: headline}).NamedPull(); got != want {
			t.Errorf("%q names %d", headline, got)
		}
	}
}
