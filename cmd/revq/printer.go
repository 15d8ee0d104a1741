package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/cli/go-gh/v2/pkg/jq"
	"golang.org/x/term"

	"revq/internal/rules/safetext"
)

// printer is the commands' only way out, and passes all that it is given through safetext.
type printer struct {
	out     *bufio.Writer
	columns int // of the terminal; 0 when piped
	styles  *lipgloss.Renderer
	ascii   bool // keep revq's own symbols within ASCII
}

func newPrinter(file *os.File) *printer {
	columns, _, _ := term.GetSize(int(file.Fd()))
	return &printer{out: bufio.NewWriter(file), columns: max(columns, 0), styles: lipgloss.NewRenderer(file)}
}

// ellipsis marks a cut, in one cell.
func (p *printer) ellipsis() string {
	if p.ascii {
		return "~"
	}
	return "…"
}

// write leaves any error for flush.
func (p *printer) write(safe string) { _, _ = p.out.WriteString(safe) }

func (p *printer) flush() error { return p.out.Flush() }

// line prints its parts as one line, whatever they hold.
func (p *printer) line(parts ...string) { p.write(safetext.Code(strings.Join(parts, "")) + "\n") }

// block prints text of several lines, each after a margin.
func (p *printer) block(margin, text string) {
	for line := range strings.Lines(safetext.Block(strings.TrimRight(text, "\r\n"))) {
		p.write(margin + strings.TrimSuffix(line, "\n") + "\n")
	}
}

// patch prints a diff. Piped, a CRLF stays one, so that the patch still applies.
func (p *printer) patch(text string) {
	for line := range strings.Lines(text) {
		body, crlf := strings.CutSuffix(strings.TrimSuffix(line, "\n"), "\r")
		switch safe := safetext.Code(body); {
		case p.columns > 0:
			p.write(p.patchStyle(line[0]).Render(safe) + "\n")
		case crlf:
			p.write(safe + "\r\n")
		default:
			p.write(safe + "\n")
		}
	}
}

// patchStyle picks the style of a diff's line by its first character.
func (p *printer) patchStyle(first byte) lipgloss.Style {
	const (
		red   = lipgloss.Color("1")
		green = lipgloss.Color("2")
		cyan  = lipgloss.Color("6")
	)
	style := p.styles.NewStyle().TabWidth(lipgloss.NoTabConversion)
	switch first {
	case '+':
		return style.Foreground(green)
	case '-':
		return style.Foreground(red)
	case '@':
		return style.Foreground(cyan)
	case 'd': // diff --git
		return style.Bold(true)
	}
	return style
}

// table aligns columns on a terminal, and narrows the stretchy one to fit. Piped, it has tabs and no headings.
func (p *printer) table(headings []string, rows [][]string, stretchy int) {
	widths := make([]int, len(headings))
	if p.columns > 0 {
		rows = append([][]string{headings}, rows...)
	}
	for _, row := range rows {
		for i := range row {
			row[i] = safetext.Line(row[i])
			widths[i] = max(widths[i], safetext.Width(row[i]))
		}
	}
	const gap, leastStretchy = 2, 16
	spare := p.columns + gap
	for _, width := range widths {
		spare -= width + gap
	}
	widths[stretchy] = min(widths[stretchy], max(widths[stretchy]+spare, leastStretchy))
	for _, row := range rows {
		if p.columns == 0 {
			p.write(strings.Join(row, "\t") + "\n")
			continue
		}
		var line string
		for i, cell := range row {
			cell = ansi.Truncate(cell, widths[i], p.ellipsis())
			line += cell + strings.Repeat(" ", widths[i]+gap-safetext.Width(cell))
		}
		p.write(strings.TrimRight(line, " ") + "\n")
	}
}

// progress redraws a bar in place, on a terminal only.
func (p *printer) progress(label string, done, total int) {
	const cells = 30
	if p.columns == 0 {
		return
	}
	filled := cells * done / total
	bar := strings.Repeat("#", filled) + strings.Repeat(".", cells-filled)
	p.write(fmt.Sprintf("\r%s [%s] %d/%d", label, bar, done, total))
	if done == total {
		p.write("\n")
	}
	_ = p.flush()
}

// printJSON prints a value, or what a jq expression makes of it.
func printJSON[T any](p *printer, value T, expression string) error {
	var encoded, selected bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	if expression == "" {
		p.write(safetext.JSON(encoded.String()))
		return nil
	}
	if err := jq.Evaluate(&encoded, &selected, expression); err != nil {
		return usageError{fmt.Errorf("--jq: %w", err)}
	}
	for line := range strings.Lines(selected.String()) {
		if json.Valid([]byte(line)) && !strings.ContainsAny(line, "\r\t") {
			p.write(safetext.JSON(line))
		} else {
			p.line(strings.TrimSuffix(line, "\n"))
		}
	}
	return nil
}
