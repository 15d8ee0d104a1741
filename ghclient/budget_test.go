package ghclient

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

var limitHeaders = http.Header{"X-Ratelimit-Limit": {"5000"}, "X-Ratelimit-Remaining": {"4000"}}

// spend makes one GraphQL request that takes a time, and says how long it waited for its turn.
func spend(t *testing.T, b *budget, urgency Urgency, took time.Duration, header http.Header) time.Duration {
	t.Helper()
	asked := time.Now()
	turn, err := b.acquire(WithUrgency(t.Context(), urgency), graphAPI)
	if err != nil {
		t.Fatal(err)
	}
	waited := time.Since(asked)
	time.Sleep(took)
	b.observe(graphAPI, header, turn.answered())
	turn.release()
	return waited
}

func TestTheUserGoesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &budget{}
		var turns []*turn
		for range allowances[Now].inFlight[graphAPI] {
			turn, _ := b.acquire(t.Context(), graphAPI)
			turns = append(turns, turn)
		}
		order := make(chan Urgency, 3)
		for _, urgency := range []Urgency{Later, Soon, Now} {
			go func() {
				_, _ = b.acquire(WithUrgency(t.Context(), urgency), graphAPI)
				order <- urgency
			}()
			synctest.Wait()
		}
		for _, turn := range turns {
			turn.release()
			synctest.Wait()
		}
		for _, want := range []Urgency{Now, Soon, Later} {
			if got := <-order; got != want {
				t.Errorf("urgency %d went when %d should have", got, want)
			}
		}
	})
}

func TestTheScreenHasItsOwnAllowance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &budget{}
		for range 5 {
			spend(t, b, Later, 3*time.Second, limitHeaders)
		}
		if waited := spend(t, b, Soon, time.Second, limitHeaders); waited > 0 {
			t.Errorf("the screen waited %s for the background's allowance", waited)
		}
		if waited := spend(t, b, Later, time.Second, limitHeaders); waited < 40*time.Second {
			t.Errorf("the background waited only %s after 15 s of server time", waited)
		}
	})
}

func TestAServerWithNoLimitHeadersIsNotThrottled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &budget{}
		for range 100 {
			if waited := spend(t, b, Later, 3*time.Second, nil); waited > 0 {
				t.Fatalf("a request waited %s", waited)
			}
		}
	})
}

func TestBackgroundWorkLeavesTheLastTenth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &budget{}
		b.observe(graphAPI, limitHeaders, 0)
		b.ledger.hourly[graphAPI].quota.Left = 400
		b.ledger.hourly[graphAPI].resetAt = time.Now().Add(30 * time.Minute)
		if waited := spend(t, b, Soon, 0, nil); waited > 0 {
			t.Errorf("the screen waited %s", waited)
		}
		if waited := spend(t, b, Later, 0, nil); waited != 30*time.Minute {
			t.Errorf("the background waited %s", waited)
		}
	})
}

func TestAHeldRequestIsSaidToBeHeldAndCanBeAbandoned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &Client{transport: &transport{}}
		b := &c.transport.budget
		spend(t, b, Soon, 55*time.Second, limitHeaders)
		ctx, abandon := WithAbandon(WithUrgency(t.Context(), Soon))
		result := make(chan error)
		go func() {
			_, err := b.acquire(ctx, graphAPI)
			result <- err
		}()
		synctest.Wait()
		if delay := c.Delay(); delay.Kind != Held || delay.Background || time.Until(delay.Until) != time.Minute {
			t.Errorf("got the delay %+v", delay)
		}
		abandon()
		if err := <-result; !errors.Is(err, context.Canceled) || c.Delay().Kind != NoDelay {
			t.Errorf("got %v, with the delay %+v", err, c.Delay())
		}
	})
}
