package tui

import (
	"fmt"
	"io"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
	"revq/tui/internal/ui"
)

// storedThreads stores a pull request with a thread on each line, each from a review of its own.
// The first has the replies.
func storedThreads(t testing.TB, threads, replies int) (*testrig.Rig, *pr.Ref) {
	hub := fakehub.New("you")
	files := fakehub.Files{"a.txt": strings.Repeat("x\n", threads)}
	pull := hub.Repo("a/b", nil).Open(fakehub.Pull{Number: 1}, files)
	for line := 1; line <= threads; line++ {
		place := fakehub.Place{Path: "a.txt", Line: line, Body: fmt.Sprintf("**thread** %d.", line)}
		pull.Review("ann", "COMMENTED", "", place)
		for reply := 1; line == 1 && reply <= replies; reply++ {
			pull.Reply("bob", fmt.Sprintf("**reply** %d.", reply), false)
		}
	}
	rig := testrig.New(t, hub)
	detail := rig.Read("a/b", 1)
	_, err := rig.Content.Changes(t.Context(), detail.Brief)
	testrig.Must(t, err)
	rig.Network.Break(testrig.Offline)
	return rig, &detail.Ref
}

var threadTabs = map[string]string{"conversation": "", "files": "d"} // and the keys that lead there

func openThreads(t testing.TB, rig *testrig.Rig, ref *pr.Ref, keys string) driver {
	d := drive(t, rig, ref)
	d.until("thread 1.")
	for _, key := range keys {
		d.press(key)
		d.until("▾ a.txt")
	}
	return d
}

func TestAFrameAsksOnlyForTheCommentsNearTheScreen(t *testing.T) {
	rig, ref := storedThreads(t, 2, 300)
	for name, keys := range threadTabs {
		d := openThreads(t, rig, ref, keys)
		d.until("reply 3.")
		if asked := len(d.markdown.entries); asked > 100 {
			t.Errorf("%s: %d comments", name, asked)
		}
	}
}

func TestALongThreadFoldsFromAnyOfItsComments(t *testing.T) {
	rig, ref := storedThreads(t, 2, 100)
	for name, keys := range threadTabs {
		d := openThreads(t, rig, ref, keys)
		d.press('/')
		d.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(" 90."), Paste: true})
		d.Update(tea.KeyMsg{Type: tea.KeyEnter})
		d.until("reply 90.")
		d.Update(tea.KeyMsg{Type: tea.KeyEnter})
		_, cursor, _ := strings.Cut(ansi.Strip(d.frame), "▌")
		if !strings.Contains(pr.FirstLine(cursor), "101 comments") {
			t.Fatalf("%s:\n%s", name, ansi.Strip(d.frame))
		}
		d.Update(tea.KeyMsg{Type: tea.KeyEnter})
		d.until("reply 1.")
	}
}

func TestTheMarkdownCacheKeepsWhatIsOnScreenAndLittleElse(t *testing.T) {
	var cache markdownCache
	tall := ui.Document{Text: strings.Repeat("a\n", markdownKept/markdownRow)} // each is over the limit by itself
	shown := cache.entry(tall, 80)
	cache.entry(tall, 81)
	cache.trim()
	if cache.entry(tall, 80) != shown {
		t.Fatal("what a frame used was dropped")
	}
	cache.trim()
	if cache.entries[keyOf(tall, 80)] != shown || cache.entries[keyOf(tall, 81)] != nil {
		t.Error("only what has left the screen should be dropped")
	}
}

func TestEachFrameTrimsTheMarkdownCache(t *testing.T) {
	rig, ref := storedThreads(t, 1, 0)
	d := openThreads(t, rig, ref, "")
	tall := ui.Document{Text: strings.Repeat("a\n", markdownKept/markdownRow)}
	d.markdown.entry(tall, 80)
	d.render()
	d.render()
	if d.markdown.entries[keyOf(tall, 80)] != nil {
		t.Error("it was kept")
	}
}

func BenchmarkThreads(b *testing.B) {
	for _, size := range []struct{ threads, replies int }{{100, 0}, {1000, 0}, {1, 100}, {1, 1000}} {
		rig, ref := storedThreads(b, size.threads, size.replies)
		for name, keys := range threadTabs {
			name = fmt.Sprintf("%s/%d+%d", name, size.threads, size.replies)
			b.Run("open/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					openThreads(b, rig, ref, keys).stop(io.Discard)
				}
			})
			b.Run("move/"+name, func(b *testing.B) {
				d := openThreads(b, rig, ref, keys)
				timeKeys(b, d, func(int) { d.press('j') })
			})
		}
	}
}
