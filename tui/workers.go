package tui

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"revq/tui/internal/ui"
)

// finished is the message that brings the end of some work back to the UI's goroutine.
type finished func()

// workers runs all that may wait. Work starts at once, not as a tea.Cmd, so that a write asked for
// just before quitting still happens.
type workers struct {
	send                  func(tea.Msg)
	reads, writes         context.Context
	stopReads, stopWrites context.CancelFunc
	writing               sync.WaitGroup
	lastSave, begun       chan struct{}
	begin                 func()
}

func newWorkers(ctx context.Context) *workers {
	w := &workers{lastSave: make(chan struct{}), begun: make(chan struct{})}
	w.begin = sync.OnceFunc(func() { close(w.begun) })
	w.reads, w.stopReads = context.WithCancel(ctx)
	w.writes, w.stopWrites = context.WithCancel(context.WithoutCancel(ctx))
	close(w.lastSave)
	return w
}

// run hands a panic to the UI's goroutine, where Bubble Tea restores the terminal before showing it.
func (w *workers) run(ctx context.Context, work ui.Work) {
	defer func() {
		if cause := recover(); cause != nil {
			stack := debug.Stack()
			w.send(finished(func() { panic(fmt.Sprintf("%v\n\n%s", cause, stack)) }))
		}
	}()
	<-w.begun
	if done := work(ctx); done != nil {
		w.send(finished(done))
	}
}

// Go implements ui.Host.
func (w *workers) Go(work ui.Work) { go w.run(w.reads, work) }

// Write implements ui.Host. It follows the saves before it, since it may consume what they save.
func (w *workers) Write(work ui.Work) {
	before := w.lastSave
	w.writing.Go(func() {
		<-before
		w.run(w.writes, work)
	})
}

// Save implements ui.Host.
func (w *workers) Save(work ui.Work) {
	done := make(chan struct{})
	w.Write(func(ctx context.Context) func() {
		defer close(done)
		return work(ctx)
	})
	w.lastSave = done
}

// stop gives writes a while to land. One that does not is in the outbox.
func (w *workers) stop(notes io.Writer) {
	const unnoticed = 300 * time.Millisecond
	w.stopReads()
	w.begin()
	notice := time.AfterFunc(unnoticed, func() { _, _ = fmt.Fprintln(notes, "Finishing what you sent...") })
	deadline := time.AfterFunc(quitPatience, w.stopWrites)
	w.writing.Wait()
	notice.Stop()
	deadline.Stop()
	w.stopWrites()
}
