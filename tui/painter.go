package tui

import (
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// painter writes the lines that changed as soon as a frame is made.
//
// Bubble Tea paints on a timer, which at its fastest adds up to 8 ms to every key and costs CPU
// while idle. So its timer is left slow, and only repairs: it writes the same frames again later,
// which also covers any that were skipped here.
type painter struct {
	terminal   io.Writer
	live       bool // the alternate screen is ours
	painted    []string
	paintAfter time.Time // frames before then are left to Bubble Tea
}

// reset is for a screen that has just been cleared or resized.
func (p *painter) reset() { *p = painter{terminal: p.terminal, live: true} }

func (p *painter) paint(frame string) {
	start := time.Now()
	if !p.live || start.Before(p.paintAfter) {
		p.painted = nil
		return
	}
	var out strings.Builder
	lines := strings.Split(frame, "\n")
	for row, line := range lines {
		if row >= len(p.painted) || p.painted[row] != line {
			out.WriteString(ansi.CursorPosition(1, row+1) + ansi.EraseEntireLine + line)
		}
	}
	p.painted = lines
	if out.Len() == 0 {
		return
	}
	_, _ = io.WriteString(p.terminal, ansi.SetModeSynchronizedOutput+out.String()+ansi.ResetModeSynchronizedOutput)
	const slowWrite = 10 * time.Millisecond
	if took := time.Since(start); took > slowWrite { // a slow link gets fewer frames, not a backlog
		p.paintAfter = time.Now().Add(4 * took)
	}
}
