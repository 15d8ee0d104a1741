package outbox_test

import (
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

const (
	myToken     = "secret"
	myNewToken  = "rotated"
	othersToken = "another's"
)

var (
	onLine = pr.Anchor{Path: "a.py", Side: pr.Right, Line: 1}
	onFile = pr.Anchor{Path: "a.py"}

	badGateway = Answer(http.StatusBadGateway, "")
)

// scene is a copy of revq that has read one pull request.
type scene struct {
	*Rig
	t      *testing.T
	pull   *fakehub.Pull
	detail *pr.Detail
}

func newScene(t *testing.T) *scene {
	hub := fakehub.New("me")
	hub.Logins = map[string]string{othersToken: "other"}
	hub.Ago(time.Hour)
	p := hub.Repo("a/b", nil).Open(fakehub.Pull{Number: 1, Author: "dev"}, fakehub.Files{"a.py": "x\ny\n"})
	hub.Ago(0)
	s := &scene{Rig: New(t, hub), t: t, pull: p}
	s.read()
	return s
}

// play runs a test on a clock that skips its waits.
func play(t *testing.T, test func(*testing.T, *scene)) {
	synctest.Test(t, func(t *testing.T) { test(t, newScene(t)) })
}

func (s *scene) read() { s.detail = s.Read("a/b", 1) }

// restart starts another copy on the same files.
func (s *scene) restart(token string) *scene {
	other := *s
	other.Rig = s.AgainWith(token)
	return &other
}

func (s *scene) comment(body string) outbox.Request {
	return outbox.Request{Action: outbox.Action{Kind: store.CommentAction, Ref: s.detail.Ref, Pull: s.detail.ID, Body: body}}
}

func (s *scene) mark(viewed bool) outbox.Request {
	r := s.comment("a.py")
	r.Kind = store.ViewedAction
	r.Of.Head = s.detail.Head
	r.Clear = !viewed
	return r
}

// review stores a draft at each anchor, as the editor would have.
func (s *scene) review(verdict pr.Verdict, body string, anchors ...pr.Anchor) outbox.Request {
	r := s.comment(body)
	r.Kind = store.ReviewAction
	r.Verdict = verdict
	r.Of.Head = s.detail.Head
	r.Title = s.detail.Title
	for i, anchor := range anchors {
		draft := pr.Draft{ID: fmt.Sprint(body, i), Pull: r.Pull, Kind: pr.LineDraft, Anchor: anchor, Body: fmt.Sprint(body, " note ", i)}
		Must(s.t, s.Reviews.Save(draft))
		r.Drafts = append(r.Drafts, draft)
	}
	return r
}

func (s *scene) approval(body string, anchors ...pr.Anchor) outbox.Request {
	return s.review(pr.Approved, body, anchors...)
}

func withCommand(r outbox.Request, command string) outbox.Request {
	r.Command = command
	return r
}

func (s *scene) submit(r outbox.Request) error { return s.Outbox.Submit(s.t.Context(), r) }

// submitUnder asks for something that a fault leaves waiting.
func (s *scene) submitUnder(fault Fault, r outbox.Request) {
	s.t.Helper()
	s.Network.Break(fault)
	defer s.Network.Break(nil)
	if err := s.submit(r); !outbox.IsWaiting(err) {
		s.t.Fatalf("got %v, want it to wait", err)
	}
}

func (s *scene) sync() []outbox.Result {
	s.t.Helper()
	results, err := s.Outbox.Flush(s.t.Context(), true)
	Must(s.t, err)
	return results
}

func (s *scene) unsent() []outbox.Action {
	s.t.Helper()
	actions, err := s.Outbox.List()
	Must(s.t, err)
	return actions
}

func (s *scene) cancel(a outbox.Action) outbox.Action {
	s.t.Helper()
	a, err := s.Outbox.Cancel(a)
	Must(s.t, err)
	return a
}

func (s *scene) drafts() (bodies []string) {
	drafts, err := store.Drafts.List(s.Store, string(s.detail.ID))
	Must(s.t, err)
	for _, draft := range drafts {
		bodies = append(bodies, draft.Body)
	}
	return bodies
}

// published leaves out the steps of a pending review, which nobody sees.
func (s *scene) published() []fakehub.Write {
	unseen := []string{"StartReview", "AddThread", "DeleteReview", "DeleteComment"}
	return slices.DeleteFunc(s.Hub.Writes(), func(w fakehub.Write) bool { return slices.Contains(unseen, w.Action) })
}

// wantPublished takes each write as its action, a space and its text.
func (s *scene) wantPublished(want ...string) {
	s.t.Helper()
	var got []string
	for _, write := range s.published() {
		got = append(got, write.Action+" "+write.Body)
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("GitHub has %q, want %q", got, want)
	}
}

func (s *scene) wantEmptyOutbox() {
	s.t.Helper()
	if left := s.unsent(); len(left) > 0 {
		s.t.Fatalf("the outbox has %+v", left)
	}
}

// onWrite applies a fault to the first write.
func onWrite(fault Fault) Fault {
	var hit bool
	return func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		if hit || !request.IsWrite() {
			return forward()
		}
		hit = true
		return fault(request, forward)
	}
}

// applyLate is GitHub giving up on the client, and applying the write all the same.
func applyLate(delay time.Duration, late *sync.WaitGroup) Fault {
	return func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		late.Go(func() {
			time.Sleep(delay)
			_, _ = LoseReply(request, forward)
		})
		return Reply(http.StatusGatewayTimeout, "")
	}
}

// before does something just before a request goes on.
func before(do func()) Fault {
	return func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		do()
		return forward()
	}
}

var killBefore = before(runtime.Goexit)

func killAfter(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
	_, _ = LoseReply(request, forward)
	runtime.Goexit()
	return nil, nil
}

// asProcess runs work that a fault may kill.
func asProcess(work func()) {
	var process sync.WaitGroup
	process.Go(work)
	process.Wait()
}
