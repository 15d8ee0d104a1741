// Command record plays a script on the real demo, and writes what the terminal showed as an animated SVG.
//
//	go run ./tools/record > docs/demo.svg
package main

import (
	"fmt"
	"html"
	"image/color"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"

	"revq/internal/support/termtest"
)

const (
	columns, rows         = 120, 26
	cellWidth, cellHeight = 8.4, 18
	margin                = 12
	secondsPerScene       = 3.5
	ink, paper            = "#d8dee6", "#14181d"
)

// Each scene is keys, what to wait for, and a caption.
var script = [][3]string{
	{"", `(?s)bidi.*differs.*lines to read`, "One inbox across repos, with reviews, CI and warnings in every row"},
	{"d", "27 of 451", "d: what is mechanical is folded, with proof, and the odd one out comes first"},
	{"q2/checkpoints,\rT", "Changed since the comment", `T: the threads that wait for you, and whether "Done" is true`},
	{"q\x1b", "requested", "Your turn: what waits for you, and why"},
	{"3s", "Only rebased", `s: "just rebased" is proved...`},
	{"q/Evaluate\rs", `split="train"`, "...or shown to be false, with only what the author changed"},
	{"q/\x15\r1/2.3\r\r", "differs from #70, which", `"Just a backport" is replayed too`},
	{"q/\x15admin\r!", `guest<U\+202E>`, "!: jump to the hidden character"},
	{"q7/speech\ra", "pull_request_target", "a: an approval first lists what the change can run"},
	{"n/\x15CUTLASS\ri", "fail alike", "i: what failed, on Actions, Buildkite or Jenkins, with shards grouped by cause"},
	{"q/\x15warm-up\ri\r", "E +assert", "A log opens at its first real error"},
}

func main() {
	if err := record(); err != nil {
		log.Fatal(err)
	}
}

func record() error {
	dir, err := os.MkdirTemp("", "revq-record-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary, err := termtest.Build(dir)
	if err != nil {
		return err
	}
	command := exec.Command(binary, "--demo")
	command.Env = termtest.Env(dir, "TMPDIR="+dir)
	terminal, err := termtest.Start(command, columns, rows)
	if err != nil {
		return err
	}
	defer terminal.Kill()
	if _, err := terminal.Await("synced", time.Minute); err != nil {
		return err
	}
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %d" font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="14">`+"\n", columns*cellWidth+2*margin, (rows+2)*cellHeight+2*margin)
	fmt.Printf("<style>text{white-space:pre}g{visibility:hidden;animation:s %gs step-end infinite}g:first-of-type{visibility:visible}@keyframes s{0%%{visibility:visible}%.3f%%,100%%{visibility:hidden}}</style>\n", secondsPerScene*float64(len(script)), 100/float64(len(script)))
	fmt.Printf(`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for i, scene := range script {
		terminal.Type(scene[0])
		if _, err := terminal.Await(scene[1], time.Minute); err != nil {
			return err
		}
		time.Sleep(time.Second) // for the colours
		fmt.Printf(`<g style="animation-delay:%gs">`+"\n", secondsPerScene*float64(i))
		terminal.Look(func(screen *vt.Emulator, _ string) { drawScreen(screen) })
		fmt.Printf(`<text x="50%%" y="%d" text-anchor="middle" font-weight="bold" fill="#e0af3c">%s</text></g>`+"\n", (rows+2)*cellHeight+margin/2, html.EscapeString(scene[2]))
	}
	fmt.Println("</svg>")
	return nil
}

type look struct {
	ink, paper string
	bold       bool
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func drawScreen(screen *vt.Emulator) {
	for y := range rows {
		var text string
		var current look
		start := 0
		for x := 0; x < columns; {
			cell := screen.CellAt(x, y)
			style := cell.Style.String()
			next := look{hex(cell.Style.Fg, ink), hex(cell.Style.Bg, paper), hasAttribute(style, "1")}
			if hasAttribute(style, "7") {
				next.ink, next.paper = next.paper, next.ink
			}
			if next != current {
				drawRun(text, current, start, x, y)
				text, current, start = "", next, x
			}
			text, x = text+cell.Content, x+max(cell.Width, 1)
		}
		drawRun(text, current, start, columns, y)
	}
}

// hasAttribute reads the parameters of an SGR sequence that come before its colours.
func hasAttribute(sequence, attribute string) bool {
	for parameter := range strings.SplitSeq(strings.Trim(sequence, "\x1b[m"), ";") {
		if len(parameter) > 1 || parameter == attribute {
			return parameter == attribute
		}
	}
	return false
}

func drawRun(text string, l look, start, end, y int) {
	if l.paper != paper && end > start {
		fmt.Printf(`<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, margin+float64(start)*cellWidth, margin+y*cellHeight, float64(end-start)*cellWidth+0.5, cellHeight, l.paper)
	}
	trimmed := strings.TrimRight(text, " ")
	if trimmed == "" {
		return
	}
	weight := ""
	if l.bold {
		weight = ` font-weight="bold"`
	}
	fmt.Printf(`<text x="%.1f" y="%d" textLength="%.1f" fill="%s"%s>%s</text>`+"\n", margin+float64(start)*cellWidth, margin+y*cellHeight+14,
		float64(end-start-len(text)+len(trimmed))*cellWidth, l.ink, weight, html.EscapeString(trimmed))
}
