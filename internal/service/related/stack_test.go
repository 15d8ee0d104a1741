package related_test

import (
	"fmt"
	"net/http"
	"testing"

	"revq/internal/rules/related"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

const repoName = "acme/lib"

// open adds a pull request with a file of its own.
func open(repo *fakehub.Repo, p fakehub.Pull) *fakehub.Pull {
	if p.Author == "" {
		p.Author = "dev"
	}
	return repo.Open(p, fakehub.Files{fmt.Sprint("file", p.Number, ".txt"): "text\n"})
}

func describe(stack related.Stack) string {
	var numbers []int
	for _, layer := range stack.Layers {
		numbers = append(numbers, layer.Ref.Number)
	}
	return fmt.Sprintf("%s %v %s", stack.Maker, numbers, stack.Target)
}

func TestStacks(t *testing.T) {
	hub := fakehub.New("me")
	repo := hub.Repo(repoName, nil)
	open(repo, fakehub.Pull{Number: 1, Branch: "one"})
	open(repo, fakehub.Pull{Number: 2, Branch: "two", Base: "one"})
	open(repo, fakehub.Pull{Number: 3, Base: "two", Body: "* __->__ #3\n* #6"})
	repo.Stack(
		open(repo, fakehub.Pull{Number: 4, Branch: "four"}),
		open(repo, fakehub.Pull{Number: 5, Base: "four"}),
	)
	open(repo, fakehub.Pull{Number: 6, Base: "gh/dev/1/base"})
	open(repo, fakehub.Pull{Number: 7, Base: "gh/dev/2/base", Body: "* #999\n* __->__ #7\n* #6"})
	open(repo, fakehub.Pull{Number: 8, Branch: "stable", Fork: true})
	open(repo, fakehub.Pull{Number: 9, Base: "stable"})
	open(repo, fakehub.Pull{Number: 10, Branch: "ten", Base: "eleven"})
	open(repo, fakehub.Pull{Number: 11, Branch: "eleven", Base: "ten"})
	open(repo, fakehub.Pull{Number: 12})
	open(repo, fakehub.Pull{Number: 13, Branch: "main", Base: "next"})
	rig := New(t, hub)

	none := describe(related.Stack{})
	for _, test := range []struct {
		name   string
		number int
		want   string
	}{
		{"from the bottom", 1, "branches [1 2 3] main"},
		{"from the middle", 2, "branches [1 2 3] main"},
		{"a marker cannot hide the real base", 3, "branches [1 2 3] main"},
		{"GitHub's own", 5, "GitHub [4 5] main"},
		{"a marker, less what cannot be read", 7, "ghstack [6 7] main"},
		{"a fork's branch is not the base of that name", 8, none},
		{"nor is the base a fork's branch", 9, none},
		{"a ring ends", 10, "branches [11 10] ten"},
		{"the default branch is no layer", 12, none},
		{"nor does it carry any", 13, none},
	} {
		stack, err := rig.Related.Stack(t.Context(), rig.Read(repoName, test.number))
		Must(t, err)
		if got := describe(stack); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAStackWithALayerLeftOutIsAnError(t *testing.T) {
	scene := NewScene(t, repoName)
	d := scene.Detail()
	const reply = `{"data": {"viewer": {"login": "me"}, "repository": {"pullRequest": {"stack": {"size": 2,
		"entries": {"nodes": [{"position": 1, "pullRequest": null}, {"position": 2, "pullRequest": {"id": "x"}}]}}}}}}`
	scene.Network.Break(On("Stack", 1, Answer(http.StatusOK, reply)))
	_, err := scene.Related.Stack(t.Context(), d)
	Says(t, err, "did not list every layer")
}
