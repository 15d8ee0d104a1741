package main

import (
	"time"

	"revq/ghclient"
)

// reportDelays tells of whatever keeps a command waiting, until the returned function is called.
func reportDelays(github *ghclient.Client, notes *printer) (stop func()) {
	// A command that is paced to the limits is held again and again, which is not news each time.
	const checkEvery, repeatAfter = time.Second, 30 * time.Second
	stopped := make(chan struct{})
	done := make(chan struct{})
	go func() {
		defer close(done)
		toldAt := map[ghclient.DelayKind]time.Time{}
		for {
			select {
			case <-stopped:
				return
			case <-time.After(checkEvery):
			}
			delay := github.Delay()
			if delay.Kind != ghclient.NoDelay && time.Since(toldAt[delay.Kind]) > repeatAfter {
				toldAt[delay.Kind] = time.Now()
				notes.line("revq: ", delay.String())
				_ = notes.flush() // with no stderr, there is nobody to tell
			}
		}
	}()
	return func() {
		close(stopped)
		<-done
	}
}
