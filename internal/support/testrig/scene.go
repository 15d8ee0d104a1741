package testrig

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
)

// Scene is a Rig on a GitHub with one pull request, by "dev" from the branch "topic". The user is "me".
type Scene struct {
	*Rig
	Repo *fakehub.Repo
	Pull *fakehub.Pull
	Ref  pr.Ref
}

// NewScene opens a pull request that adds a.py, with the lines "one", "two" and "three". The
// repository's name decides which conventions apply.
func NewScene(t testing.TB, repoName string) *Scene {
	hub := fakehub.New("me")
	hub.Ago(time.Hour)
	repo := hub.Repo(repoName, nil)
	pull := fakehub.Pull{Number: 1, Title: "Count", Author: "dev", Branch: "topic"}
	return &Scene{
		Rig:  New(t, hub),
		Repo: repo,
		Pull: repo.Open(pull, fakehub.Files{"a.py": "one\ntwo\nthree\n"}),
		Ref:  pr.Ref{Repo: repoName, Number: 1},
	}
}

// Detail reads the pull request afresh.
func (s *Scene) Detail() *pr.Detail {
	s.t.Helper()
	return s.Read(s.Ref.Repo, s.Ref.Number)
}

// See records that the user has opened the present head.
func (s *Scene) See() {
	s.t.Helper()
	Must(s.t, s.Marks.MarkSeen(s.Detail().Brief))
}

// Push adds a harmless commit.
func (s *Scene) Push() { s.Pull.Push("More", fakehub.Files{"more.py": "more\n"}) }

// PushHidden adds a commit with a right-to-left override.
func (s *Scene) PushHidden() { s.Pull.Push("Hide", fakehub.Files{"hidden.py": "a\u202eb\n"}) }

// PushUnscannable adds a commit with a source file that passes for binary.
func (s *Scene) PushUnscannable() { s.Pull.Push("Blur", fakehub.Files{"blurred.py": "a\x00b\n"}) }

// Retarget moves the pull request to another base, and leaves its head as it is.
func (s *Scene) Retarget() {
	s.Repo.Open(fakehub.Pull{Number: 99, Base: "stable"}, nil) // makes the branch
	s.Pull.Retarget("stable")
}

// PushBeforeWrite has a push arrive after revq's last read, just ahead of its write.
func (s *Scene) PushBeforeWrite() {
	s.Network.Break(OnWrites(func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		s.Hub.Do(s.Push)
		return forward()
	}))
}

// OnWrites applies a fault to every request that may change something.
func OnWrites(fault Fault) Fault {
	return func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		if request.IsWrite() {
			return fault(request, forward)
		}
		return forward()
	}
}

// Wrote fails unless GitHub has taken exactly these writes, each given as its action and its body.
func (s *Scene) Wrote(want ...string) {
	s.t.Helper()
	var got []string
	for _, write := range s.Hub.Writes() {
		got = append(got, strings.TrimSpace(write.Action+" "+write.Body))
	}
	if strings.Join(got, "; ") != strings.Join(want, "; ") {
		s.t.Errorf("GitHub has taken %q, want %q", got, want)
	}
}

// Refused fails unless the error is a guard's, holds the text, and GitHub has taken no write.
func (s *Scene) Refused(err error, text string) {
	s.t.Helper()
	s.Wrote()
	IsRefusal(s.t, err, text)
}

// IsRefusal fails unless the error is a guard's, and holds the text.
func IsRefusal(t testing.TB, err error, text string) {
	t.Helper()
	Says(t, err, text)
	if !errors.As(err, new(pr.RefusalError)) {
		t.Errorf("%q is not a refusal", err)
	}
}
