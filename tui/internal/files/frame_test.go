package files_test

import (
	"reflect"
	"strings"
	"testing"

	. "revq/internal/support/testrig"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
	"revq/tui/internal/uitest"
)

// countingHost counts the calls that start work.
type countingHost struct {
	*uitest.Host
	calls int
}

func (h *countingHost) Go(work ui.Work) {
	h.calls++
	h.Host.Go(work)
}

func (h *countingHost) Write(work ui.Work) { h.Go(work) }

func (h *countingHost) Save(work ui.Work) { h.Go(work) }

func (h *countingHost) Document(doc ui.Document, width int) ui.Drawn {
	h.calls++
	return h.Host.Document(doc, width)
}

func TestLayoutStartsWorkAndDrawStartsNone(t *testing.T) {
	s := NewScene(t, "a/b") // its code needs colours
	withFile("b.ipynb", notebook)(s)
	withThread("amy", "*why*?")(s)
	host := &countingHost{Host: uitest.New(t)}
	tab := files.New(host, optionsOf(s))
	tab.Show(s.Detail())
	host.Settle()

	// One round starts on the code, the comment and the notebook, and the next on the notebook's cell.
	for round := range 2 {
		host.calls = 0
		tab.Draw(160, 40)
		if host.calls > 0 {
			t.Errorf("round %d: Draw started %d pieces of work", round, host.calls)
		}
		tab.Layout(160, 40)
		if host.calls < 2 {
			t.Errorf("round %d: Layout started %d pieces of work", round, host.calls)
		}
		host.Settle()
	}
}

func TestDrawingAtAnotherSizeMovesNothing(t *testing.T) {
	r := openFiles(t, withTwoHunks)
	r.goTo("seventy")
	tab := r.tab.Tab
	before := tab.Draw(r.tab.width, r.tab.height)
	tab.Draw(200, 4)
	if after := tab.Draw(r.tab.width, r.tab.height); !reflect.DeepEqual(before, after) {
		t.Errorf("it was %v, and is %v", before, after)
	}
}

func TestANotebookIsNotReadUntilItComesOnScreen(t *testing.T) {
	r := openFiles(t, withFile("b.py", strings.Repeat("pass\n", 100)), withFile("c.ipynb", notebook))
	r.PressAhead(keys.Bottom)
	if text := r.Text(); !strings.Contains(text, "Reading the notebook…") {
		t.Errorf("it has been read:\n%s", text)
	}
	r.Shows("cell 1 added")
}
