package outbox_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"revq/internal/rules/pr"
	"revq/internal/service/outbox"
	"revq/internal/store"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

// TestExactlyOnceWhateverFails plays random stories: two logins ask for things, think again, cancel,
// run two copies and set the clock, while a third of all requests fail. GitHub must end with what the
// user last meant, under their login, and revq's reports of it must be true.
func TestExactlyOnceWhateverFails(t *testing.T) {
	runs := uint64(200)
	if testing.Short() {
		runs = 15
	}
	for seed := range runs {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			play(t, func(_ *testing.T, s *scene) {
				story := &story{scene: s, random: rand.New(rand.NewPCG(seed, 0)), seed: seed}
				story.tell()
				story.check()
			})
		})
	}
}

// wish is something that the user asked for. Its text is unique, but for a mark's.
type wish struct {
	outbox.Request
	id, login   string
	isTakenBack bool
	isUnclaimed bool    // it was asked for in another login's files
	reports     []error // the final ones: nil says that it is on GitHub
}

type story struct {
	*scene
	seed   uint64
	random *rand.Rand
	late   sync.WaitGroup
	copies uint64

	mu     sync.Mutex
	wishes []*wish
}

var loginOf = map[string]string{myToken: "me", myNewToken: "me", othersToken: "other"}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s *story) tell() {
	const steps = 8
	tokens := pick(s.random, []string{myToken}, []string{myToken, myToken, othersToken})
	Must(s.t, s.submit(s.comment("twin"))) // an earlier post with the same words must not be taken for a new one
	for step := range steps {
		token := pick(s.random, tokens...)
		switch s.random.IntN(8) {
		case 0:
			s.cancelOne(token)
		case 1:
			s.flushTwice(token)
		default:
			s.ask(token, step)
		}
		time.Sleep(time.Duration(s.random.IntN(8000)) * time.Millisecond)
		if s.random.IntN(6) == 0 {
			s.setClock()
		}
	}
	for _, token := range tokens {
		calm := s.restart(token)
		calm.read()
		s.note(calm.sync()...)
		for _, a := range calm.unsent() { // the list is a report too, and outlives a kill
			if !a.NeedsUser() {
				s.t.Fatalf("stuck: %+v", a)
			}
			s.note(outbox.Result{Action: a, Err: pr.RefusalError(a.Problem)})
		}
	}
	s.late.Wait()
}

// setClock moves this machine's clock by hours, while a second or none passes at GitHub.
func (s *story) setClock() {
	if s.random.IntN(2) == 0 {
		s.Hub.Do(func() { s.Hub.Skew += 2 * time.Hour })
		return
	}
	s.late.Wait() // a late write keeps to this machine's clock, so it must not see the jump
	time.Sleep(2 * time.Hour)
	s.Hub.Do(func() { s.Hub.Skew -= 2 * time.Hour })
}

// start runs a copy of revq on a bad network.
func (s *story) start(token string) *scene {
	s.copies++
	running := s.restart(token)
	random := rand.New(rand.NewPCG(s.seed, s.copies))
	running.Network.Break(func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		s.checkMayLeave(request)
		return s.mishap(random)(request, forward)
	})
	return running
}

func (s *story) mishap(random *rand.Rand) Fault {
	cutReply := func(request Request, forward func() (*http.Response, error)) (*http.Response, error) {
		_, _ = LoseReply(request, forward)
		return Reply(http.StatusOK, `{"data": {"cut`)
	}
	faults := []Fault{
		Offline, badGateway, LoseReply, cutReply, killBefore, killAfter,
		applyLate(time.Duration(random.IntN(10_000))*time.Millisecond, &s.late),
		Answer(http.StatusForbidden, `{"message": "secondary rate limit"}`, "Retry-After", "3"),
	}
	if n := random.IntN(3 * len(faults)); n < len(faults) {
		return faults[n]
	}
	return before(func() {})
}

func (s *story) checkMayLeave(request Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.wishes {
		if w.isTakenBack && w.Kind != store.ViewedAction && request.IsWrite() && strings.Contains(request.Body, w.Body) {
			s.t.Errorf("a request for %q left after it was taken back", w.Body)
		}
	}
}

func (s *story) ask(token string, step int) {
	running := s.start(token)
	defer running.Store.Close()
	w := &wish{Request: running.anyRequest(s.random, step), login: loginOf[token]}
	if w.Kind == store.ViewedAction && w.login != "me" {
		return // the fake keeps one set of marks
	}
	beside := running.unsent()
	queued, err := running.Outbox.Enqueue(w.Request)
	Must(s.t, err)
	w.id = queued.Action.ID
	w.isUnclaimed = queued.Action.Login == ""
	for _, earlier := range s.wishes {
		// Until its token is confirmed, revq cannot tell a second login from a second thought.
		isBeside := slices.ContainsFunc(beside, func(a outbox.Action) bool {
			return a.ID == earlier.id || a.Follows == earlier.id
		})
		if (isBeside || earlier.login == w.login) && earlier.Verdict == pr.Approved && w.Verdict == pr.ChangesRequested {
			earlier.isTakenBack = true
		}
	}
	s.wishes = append(s.wishes, w)
	asProcess(func() {
		err := running.Outbox.Send(s.t.Context(), queued.Action)
		s.note(outbox.Result{Action: queued.Action, Err: err})
	})
	s.note(running.Outbox.TakeUnreported()...)
}

func (s *scene) anyRequest(random *rand.Rand, step int) outbox.Request {
	body := fmt.Sprintf("wish %d.", step)
	anchors := pick(random, nil, []pr.Anchor{onLine}, []pr.Anchor{onFile, onLine})
	switch random.IntN(7) {
	case 0:
		if step == 0 {
			body = "twin"
		}
		return s.comment(body)
	case 1:
		return s.mark(random.IntN(2) == 0)
	case 2, 3:
		return s.review(pr.ChangesRequested, body, anchors...)
	}
	return withCommand(s.approval(body, anchors...), "/lgtm "+body)
}

func (s *story) cancelOne(token string) {
	running := s.start(token)
	defer running.Store.Close()
	for _, a := range running.unsent() {
		if w := s.find(a.ID); w != nil && !w.isTakenBack && a.Kind != store.ViewedAction {
			a = running.cancel(a)
			w.isTakenBack = true
			if a.Outcome == store.Cancelled {
				s.note(outbox.Result{Action: a, Err: pr.RefusalError("cancelled")})
			}
			return
		}
	}
}

func (s *story) flushTwice(token string) {
	var both sync.WaitGroup
	for _, patient := range []bool{false, true} {
		running := s.start(token)
		both.Go(func() {
			defer running.Store.Close()
			results, _ := running.Outbox.Flush(s.t.Context(), patient)
			s.note(results...)
		})
	}
	both.Wait()
}

func (s *story) find(id string) *wish {
	if at := slices.IndexFunc(s.wishes, func(w *wish) bool { return w.id == id }); at >= 0 {
		return s.wishes[at]
	}
	return nil
}

func (s *story) note(results ...outbox.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, result := range results {
		isFinal := !outbox.IsWaiting(result.Err) && result.Action.State != store.Foreign
		if w := s.find(result.Action.ID); w != nil && isFinal {
			w.reports = append(w.reports, result.Err)
		}
	}
}

func (s *story) check() {
	published := s.published()[1:]
	lastAt := map[string]int{}
	var lastMark *wish
	for _, w := range s.wishes {
		if w.Kind == store.ViewedAction {
			lastMark = w
			continue
		}
		at := s.checkPost(w, published)
		if at >= 0 && at < lastAt[w.login] {
			s.t.Errorf("%q overtook an earlier action", w.Body)
		}
		lastAt[w.login] = max(lastAt[w.login], at)
	}
	s.read()
	if lastMark != nil && s.detail.Viewed["a.py"] == lastMark.Clear {
		s.t.Errorf("the last mark has Clear %t, and GitHub has %+v", lastMark.Clear, published)
	}
}

// checkPost returns where the wish is among the writes, or -1.
func (s *story) checkPost(w *wish, published []fakehub.Write) int {
	at := s.findOnce(w.Body, w.login, published)
	isOnGitHub := at >= 0
	for _, report := range w.reports {
		if (report == nil) != isOnGitHub {
			s.t.Errorf("%q was reported as %v, and GitHub has %+v", w.Body, report, published)
		}
	}
	// An approval is held, and the user is told, if a wrong clock dated it, or if it was made without
	// sight of their earlier request for changes.
	isHeld := slices.ContainsFunc(w.reports, func(err error) bool {
		told := fmt.Sprint(err)
		return strings.Contains(told, "age is unknown") || (w.isUnclaimed && strings.Contains(told, "somewhere else"))
	})
	if !isOnGitHub && !w.isTakenBack && !isHeld {
		s.t.Errorf("%q is lost, with the reports %v", w.Body, w.reports)
	}
	if isOnGitHub && len(published[at].Comments) != len(w.Drafts) {
		s.t.Errorf("%q has the comments %+v", w.Body, published[at].Comments)
	}
	if w.Command != "" {
		commandAt := s.findOnce(w.Command, w.login, published)
		isLost := commandAt < 0 && isOnGitHub && !w.isTakenBack
		isAlone := commandAt >= 0 && (!isOnGitHub || commandAt < at)
		if isLost || isAlone {
			s.t.Errorf("%q is at %d and its command at %d", w.Body, at, commandAt)
		}
	}
	return at
}

func (s *story) findOnce(body, login string, published []fakehub.Write) int {
	found := -1
	for at, write := range published {
		if write.Body != body {
			continue
		}
		if found >= 0 || write.By != login {
			s.t.Errorf("%q is doubled, or is not by %s: %+v", body, login, published)
		}
		found = at
	}
	return found
}
