package tui

import (
	"net/http"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

const loaderSource = "top = 1\n\nvalue = load(path)\n\nend = 1\n"

func loading(call string) fakehub.Files {
	return fakehub.Files{"a.py": strings.Replace(loaderSource, "load(path)", call, 1)}
}

// amongOthers has a few pull requests: #1 to #3 fix an issue, #4 backports #1 and adds to it,
// and #5 and #6 are a stack.
func amongOthers(t *testing.T) *testrig.Rig {
	hub := fakehub.New("me")
	repo := hub.Repo("acme/lib", fakehub.Files{"a.py": loaderSource})
	repo.Issue(90, "user", "Loading fails", "Steps to see it")
	for i, author := range []string{"amy", "bob", "cy"} {
		p := fakehub.Pull{Number: i + 1, Title: "A fix from " + author, Author: author, Body: "Fixes #90"}
		p.IsNewcomer = author == "bob"
		repo.Open(p, loading("load_"+author+"(path)"))
	}
	more := loading("load_amy(path)")
	more["setup.py"] = "slipped_in()\n"
	repo.Open(fakehub.Pull{Number: 4, Title: "Backport #1", Author: "dev", Base: "v1"}, more)
	repo.Open(fakehub.Pull{Number: 5, Title: "Part one", Author: "dev", Branch: "one"}, fakehub.Files{"b": "b\n"})
	repo.Open(fakehub.Pull{Number: 6, Title: "Part two", Author: "dev", Base: "one"}, fakehub.Files{"c": "c\n"})
	return testrig.New(t, hub)
}

func openAmong(t *testing.T, number int) (driver, *testrig.Rig) {
	rig := amongOthers(t)
	return drive(t, rig, &pr.Ref{Repo: "acme/lib", Number: number}), rig
}

func TestABackportShowsOnlyHowItDiffers(t *testing.T) {
	d, _ := openAmong(t, 4)
	d.shows(t, `Backport +! differs from #1, which is still open: setup.py`)
	d.types("#").shows(t, "Backport of").types("z").shows(t, "Against #1(?s).*slipped_in")
	if strings.Contains(d.frame, "load_amy") {
		t.Errorf("the original's own change is shown:\n%s", d.frame)
	}
}

func TestAStackIsSteppedThrough(t *testing.T) {
	d, _ := openAmong(t, 5)
	d.shows(t, `layer 1 of 2, bound for main · shift\+right to #6(?s).*└ #6 +Part two +no review`)
	d.types(".").shows(t, "the bottom of its stack")
	d.types("'").shows(t, "layer 2 of 2")
	if len(d.stack) != 1 {
		t.Errorf("there are %d screens", len(d.stack))
	}
}

func TestTwoRivalsAreCompared(t *testing.T) {
	d, _ := openAmong(t, 1)
	d.shows(t, "2 rivals").types("#").shows(t, "from cy · also closes #90")
	d.types(" ").types(" ").types("z").shows(t, "acme/lib#2(?s).*Against #3.*load_cy.*load_bob")
}

func TestAMentionedIssueOpens(t *testing.T) {
	d, _ := openAmong(t, 1)
	d.types("#").shows(t, "issue Loading fails").types("G").types("\r").shows(t, "Steps to see it")
}

func TestRivalsAreClosedOneByOne(t *testing.T) {
	d, rig := openAmong(t, 1)
	d.types("#").shows(t, "from cy · also closes").shows(t, `#3 .*\+1`).types("\x18").shows(t, "in favour of #1")
	d.types("e").shows(t, "Your message to each(?s).*in favour").types(" Sorry.\x13")
	d.shows(t, "Sorry.(?s).*y send  e edit the message")
	refuse := testrig.Answer(422, `{"message": "Not now"}`)
	rig.Network.Break(testrig.On("PATCH /repos/acme/lib/pulls/2", 1, refuse))
	d.types("y").shows(t, "✗ acme/lib#2 .*Not now(?s).*✓ acme/lib#3 closed")

	rig.Read("acme/lib", 2) // as the report does, in its own time
	d.types("\x1b").shows(t, "#3 +closed").types("\x18").shows(t, "has the message already(?s).*Sorry")
	d.types("y").shows(t, "Done for 1 of 1")
	var got []string
	for _, write := range rig.Hub.Writes() {
		if strings.HasSuffix(write.Body, "#1. Sorry.") {
			got = append(got, pr.Ref{Number: write.Number}.String())
		}
	}
	if strings.Join(got, " ") != "#2 #3" {
		t.Errorf("the message went to %v", got)
	}
}

func TestTheRangeMenuStartsAtHowABackportDiffers(t *testing.T) {
	d, _ := openAmong(t, 4)
	d.shows(t, "z shows how").types("z").shows(t, "All changes").types("\r").shows(t, "Against #1: ")
}

func TestABackportSaysThatItIsBeingCompared(t *testing.T) {
	rig := amongOthers(t)
	release := make(chan struct{})
	rig.Network.Break(testrig.On("Items", 1, func(_ testrig.Request, forward func() (*http.Response, error)) (
		*http.Response, error,
	) {
		<-release
		return forward()
	}))
	d := drive(t, rig, &pr.Ref{Repo: "acme/lib", Number: 4}).shows(t, "Backport +comparing it")
	close(release)
	d.shows(t, "Backport +! differs")
}

func TestATypedReferenceMayBeAnIssue(t *testing.T) {
	d := drive(t, amongOthers(t), nil).shows(t, "Nothing in")
	d.types("n").types("acme/lib#90").types("\r").shows(t, "Issue acme/lib#90(?s).*Steps to see it")
	if len(d.stack) != 2 {
		t.Errorf("there are %d screens", len(d.stack))
	}
}

func TestTheListKeepsItsPlaceBetweenComparisons(t *testing.T) {
	d, _ := openAmong(t, 1)
	d.types("#").shows(t, "from bob · newcomer(?s).*from cy · also").types("j").types("z").shows(t, "Against #3")
	d.types("#").shows(t, "▌ +#3")
}

func TestAClosedRivalIsNoLongerSelected(t *testing.T) {
	d, _ := openAmong(t, 1)
	d.types("#").shows(t, `#3 .*\+1`).shows(t, "close 2 rivals").types(" ").shows(t, "✓ #2(?s).*close 1 selected")
	d.types("\x18").shows(t, "in favour of #1").types("y").shows(t, "Done for 1 of 1")
	d.types("\x1b").shows(t, "\n +#2 +closed(?s).*close 1 rival")
}
