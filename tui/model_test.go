package tui

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/rules/settings"
	"revq/internal/service/inbox"
	"revq/internal/support/demo"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func modelOn(t testing.TB, rig *testrig.Rig, start *pr.Ref) *model {
	m, err := newModel(t.Context(), Options{
		Inbox: rig.Inbox, Pulls: rig.Pulls, Reviews: rig.Reviews, Landing: rig.Landing, Outbox: rig.Outbox,
		Content: rig.Content, Analysis: rig.Analysis, Marks: rig.Marks, Logs: rig.Logs, Start: start,
		Related:   rig.Related,
		Settings:  settings.Settings{Queries: []query.Query{rig.Query("", "fleet/*", "lumen-ml/*", "orbitnet/*", "tinyinfer/*")}, Refresh: time.Hour, Mode: settings.Dark},
		SaveQuery: func(query.Saved) error { return errors.New("there is no file") },
	}, io.Discard, termenv.TrueColor)
	testrig.Must(t, err)
	m.width, m.height = 160, 45
	return m
}

// driver is the program's loop, without the terminal.
type driver struct {
	*model
	messages chan tea.Msg
}

func drive(t testing.TB, rig *testrig.Rig, start *pr.Ref) driver {
	d := driver{modelOn(t, rig, start), make(chan tea.Msg, 1<<16)}
	d.start(func(msg tea.Msg) { d.messages <- msg })
	d.Init()
	t.Cleanup(func() { d.stop(io.Discard) })
	return d
}

// Update lets each key stand by itself, as a person's do.
func (d driver) Update(msg tea.Msg) {
	d.model.Update(msg)
	if _, isKey := msg.(tea.KeyMsg); isKey {
		d.pause()
	}
}

func (d driver) pause() { d.model.Update(keysPaused{after: d.keyboard.received}) }

func (d driver) press(key rune) { d.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{key}}) }

func (d driver) catchUp() {
	for len(d.messages) > 0 {
		d.Update(<-d.messages)
	}
}

func (d driver) until(text string) {
	for !strings.Contains(ansi.Strip(d.frame), text) {
		d.Update(<-d.messages)
	}
}

func TestAnyKeysAtAnySizeFillTheScreenExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	d := drive(t, testrig.New(t, demo.New()), nil)
	d.until("PULL REQUEST")
	letters := []rune(`jjjjjkGgdddis!zJK][}{)(veEVScxaFRmAX|tZ_\/nuDPf?:ylh 123p=OL`) // all but those that start other programs
	special := []tea.KeyType{tea.KeyEnter, tea.KeyEnter, tea.KeyEsc, tea.KeyEsc, tea.KeyEsc, tea.KeyTab, tea.KeyCtrlS, tea.KeyCtrlD, tea.KeyCtrlP}
	for range 4000 {
		switch roll := r.IntN(100); {
		case roll < 2:
			d.Update(tea.WindowSizeMsg{Width: r.IntN(200), Height: r.IntN(60)})
		case roll < 5:
			d.Update(tea.MouseMsg{X: r.IntN(200), Y: r.IntN(60), Button: tea.MouseButton(r.IntN(6))})
		case roll < 25:
			key := special[r.IntN(len(special))]
			if key != tea.KeyEnter || !strings.Contains(d.frame, "Actions") {
				d.Update(tea.KeyMsg{Type: key})
			}
		default:
			d.press(letters[r.IntN(len(letters))])
		}
		d.catchUp()
		lines := strings.Split(d.frame, "\n")
		if len(lines) != max(d.height, 1) || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > d.width }) {
			t.Fatalf("at %dx%d:\n%s", d.width, d.height, ansi.Strip(d.frame))
		}
	}
}

func TestMain(m *testing.M) {
	_ = os.Setenv("BROWSER", "true")
	_ = os.Unsetenv("TMUX") // or a copy would reach the developer's own buffer
	m.Run()
}

func TestAPanicInBackgroundWorkRestoresTheTerminal(t *testing.T) {
	m := modelOn(t, testrig.New(t, demo.New()), nil)
	var terminal bytes.Buffer
	program := tea.NewProgram(m, tea.WithAltScreen(), tea.WithInput(nil), tea.WithOutput(&terminal))
	m.start(program.Send)
	m.Go(func(context.Context) func() { panic("on purpose") })
	_, err := program.Run()
	m.stop(io.Discard)
	if !errors.Is(err, tea.ErrProgramPanic) || !strings.Contains(terminal.String(), ansi.ResetModeAltScreenSaveCursor) {
		t.Fatalf("got %v after %q", err, terminal.String())
	}
}

func TestCtrlZSuspends(t *testing.T) {
	_, command := drive(t, testrig.New(t, demo.New()), nil).model.Update(tea.KeyMsg{Type: tea.KeyCtrlZ})
	if _, suspends := command().(tea.SuspendMsg); !suspends {
		t.Error("ctrl+z did not suspend")
	}
}

// timeKeys reports the 99th percentile of the time from a key to its frame.
func timeKeys(b *testing.B, d driver, press func(i int)) {
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		press(i)
		times = append(times, time.Since(start))
		b.StopTimer()
		time.Sleep(5 * time.Millisecond) // a fast key repeat, in which colouring goes on
		d.catchUp()
		b.StartTimer()
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

func storedDiff(b *testing.B, lines int) (*testrig.Rig, *pr.Ref) {
	hub, files := fakehub.New("you"), fakehub.Files{}
	for i := range lines {
		files[fmt.Sprintf("pkg/module_%03d.py", i/1000)] += fmt.Sprintf("    total_%d = model.layers[%d].forward(batch, scale=0.5)  # step\n", i, i%97)
	}
	hub.Repo("a/b", nil).Open(fakehub.Pull{Number: 1}, files)
	rig := testrig.New(b, hub)
	detail := rig.Read("a/b", 1)
	_, err := rig.Content.Changes(b.Context(), detail.Brief) // which stores the diff
	testrig.Must(b, err)
	ref := detail.Ref
	rig.Network.Break(testrig.Offline)
	return rig, &ref
}

func BenchmarkDiff(b *testing.B) {
	for _, lines := range []int{20_000, 200_000} {
		rig, ref := storedDiff(b, lines)
		open := func(b *testing.B) driver {
			d := drive(b, rig, ref)
			d.press('d')
			d.until("total_0")
			return d
		}
		b.Run(fmt.Sprint("open/", lines), func(b *testing.B) {
			for b.Loop() {
				open(b).stop(io.Discard)
				b.StopTimer()
				time.Sleep(200 * time.Millisecond) // its colouring must not slow the next one
				b.StartTimer()
			}
		})
		b.Run(fmt.Sprint("scroll/", lines), func(b *testing.B) {
			d := open(b)
			timeKeys(b, d, func(int) { d.Update(tea.KeyMsg{Type: tea.KeyCtrlD}) })
		})
	}
}

func BenchmarkInbox(b *testing.B) {
	for _, rows := range []int{1000, 10_000} {
		rig := testrig.New(b, demo.Fleet(100, rows))
		rig.Inbox.Fetch(b.Context(), rig.Query("", "fleet/*", "lumen-ml/*", "orbitnet/*", "tinyinfer/*"), 0, inbox.Signals)
		rig.Network.Break(testrig.Offline)
		d := drive(b, rig, nil)
		d.until("offline")
		b.Run(fmt.Sprint("move/", rows), func(b *testing.B) { timeKeys(b, d, func(int) { d.press('j') }) })
		b.Run(fmt.Sprint("filter/", rows), func(b *testing.B) {
			const typed = "/tknzr model 7"
			timeKeys(b, d, func(i int) {
				if i%len(typed) == 0 {
					d.Update(tea.KeyMsg{Type: tea.KeyEsc})
				}
				d.press(rune(typed[i%len(typed)]))
			})
		})
	}
}
