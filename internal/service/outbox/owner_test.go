package outbox_test

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"revq/internal/store"
	. "revq/internal/support/testrig"
)

func (s *scene) wantAuthor(login string) {
	s.t.Helper()
	if got := s.published(); len(got) != 1 || got[0].By != login {
		s.t.Fatalf("GitHub has %+v, want one post by %s", got, login)
	}
}

func TestAnActionGoesOnlyUnderTheLoginThatMadeIt(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.restart(othersToken).submitUnder(Offline, s.comment("theirs"))
		Says(t, s.restart(myToken).sync()[0].Err, "another token")
		s.wantPublished()
		s.restart(othersToken).read()
		Must(t, s.restart(othersToken).sync()[0].Err)
		s.restart(myToken).read()
		s.restart(myToken).wantEmptyOutbox()
		s.wantAuthor("other")
	})
}

func TestAnActionThatWaitedForItsTokenKeepsItsPlace(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.restart(othersToken).submitUnder(Offline, s.comment("first"))
		other := s.restart(othersToken)
		other.read()
		Must(t, other.submit(s.comment("second")))
		s.wantPublished("comment first", "comment second")
	})
}

func TestATokenThatIsConfirmedInMidActionPostsIt(t *testing.T) {
	s := newScene(t)
	Must(t, s.restart(othersToken).submit(s.comment("theirs")))
	s.wantAuthor("other")
}

func TestAnActionOutlivesItsToken(t *testing.T) {
	play(t, func(_ *testing.T, s *scene) {
		s.restart(myToken).submitUnder(Offline, s.comment("mine"))
		s.restart(othersToken).sync()
		s.wantPublished()
		rotated := s.restart(myNewToken)
		rotated.read()
		rotated.sync()
		s.wantAuthor("me")
	})
}

func TestTheUserCanClaimAnActionOfAnUnknownToken(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.restart("expired before it was confirmed").submitUnder(Offline, s.comment("mine"))
		foreign := s.sync()[0].Action
		if foreign.State != store.Foreign {
			t.Fatalf("it is %s", foreign.State)
		}
		Must(t, s.Outbox.Release(foreign))
		s.sync()
		s.wantAuthor("me")
	})
}

func TestANewTokenInMidDeliveryStopsIt(t *testing.T) {
	s := newScene(t)
	s.Network.Break(On("Posted", 1, func(_ Request, forward func() (*http.Response, error)) (*http.Response, error) {
		reply, err := forward()
		s.Network.Break(On("", 1, Answer(http.StatusUnauthorized, "{}")))
		_, _ = s.GitHub.Health(t.Context())
		s.Token = othersToken
		s.GitHub.SignInAgain()
		return reply, err
	}))
	Says(t, s.submit(s.comment("mine")), "token changed")
	s.wantPublished()
}

func TestTheTokenIsInNoFile(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.submitUnder(Offline, s.comment("words"))
		Must(t, filepath.WalkDir(s.Dirs.State, func(path string, _ fs.DirEntry, err error) error {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(myToken)) {
				t.Errorf("%s holds the token", path)
			}
			return err
		}))
	})
}
