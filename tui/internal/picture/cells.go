package picture

import (
	"image"
	"image/color"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"golang.org/x/image/draw"
)

// Row is one row of the screen.
type Row []cell

type cell struct{ top, bottom pixel }

// pixel is a colour as each kind of terminal shows it, so that a frame has nothing to work out.
type pixel struct {
	rgb         color.RGBA
	of256, of16 uint8
	isLight     bool
}

// The first 16 colours are the user's to choose, so with 256 only the others are used.
const basicColours = 16

var basic, extended = paletteOf(0, basicColours), paletteOf(basicColours, 256)

func paletteOf(from, to int) (palette color.Palette) {
	for index := from; index < to; index++ {
		palette = append(palette, color.RGBAModel.Convert(ansi.IndexedColor(index)))
	}
	return palette
}

func rowsOf(source *image.RGBA) []Row {
	of256 := reduce(source, extended, draw.Src)
	of16 := reduce(source, basic, draw.Src) // dithered, pixels this large would be only noise
	of2 := reduce(withFullContrast(source), color.Palette{color.Black, color.White}, draw.FloydSteinberg)
	pixelAt := func(x, y int) pixel {
		return pixel{
			rgb:     source.RGBAAt(x, y),
			of256:   basicColours + of256.ColorIndexAt(x, y),
			of16:    of16.ColorIndexAt(x, y),
			isLight: of2.ColorIndexAt(x, y) == 1,
		}
	}
	rows := make([]Row, source.Rect.Dy()/2)
	for y := range rows {
		rows[y] = make(Row, source.Rect.Dx())
		for x := range rows[y] {
			rows[y][x] = cell{top: pixelAt(x, 2*y), bottom: pixelAt(x, 2*y+1)}
		}
	}
	return rows
}

func reduce(source image.Image, palette color.Palette, drawer draw.Drawer) *image.Paletted {
	reduced := image.NewPaletted(source.Bounds(), palette)
	drawer.Draw(reduced, reduced.Rect, source, image.Point{})
	return reduced
}

// withFullContrast stretches the greys from black to white, since shrinking makes thin lines pale.
func withFullContrast(source *image.RGBA) *image.Gray {
	const leastRange = 16 // less is a flat colour, with some noise
	grey := image.NewGray(source.Rect)
	draw.Draw(grey, grey.Rect, source, image.Point{}, draw.Src)
	darkest, lightest := 0xFF, 0
	for _, value := range grey.Pix {
		darkest = min(darkest, int(value))
		lightest = max(lightest, int(value))
	}
	if lightest-darkest < leastRange {
		return grey
	}
	for i, value := range grey.Pix {
		grey.Pix[i] = uint8((int(value) - darkest) * 0xFF / (lightest - darkest))
	}
	return grey
}

// Terminal is what the one at hand can show.
type Terminal struct {
	Profile termenv.Profile
	IsDark  bool
	IsASCII bool
}

// Write draws the row, and leaves the terminal's colours as they were.
func (r Row) Write(out *strings.Builder, terminal Terminal) {
	if terminal.Profile == termenv.Ascii {
		r.writeInk(out, terminal)
		return
	}
	glyph := "▀"
	if terminal.IsASCII {
		glyph = " " // only the lower pixel shows
	}
	sequence := make([]byte, 0, len("\x1b[38;2;255;255;255;48;2;255;255;255m"))
	for i, c := range r {
		if i == 0 || c != r[i-1] {
			sequence = append(sequence[:0], "\x1b["...)
			sequence = append(c.top.appendColour(sequence, foreground, terminal.Profile), ';')
			sequence = append(c.bottom.appendColour(sequence, background, terminal.Profile), 'm')
			out.Write(sequence)
		}
		out.WriteString(glyph)
	}
	out.WriteString(ansi.ResetStyle)
}

// layer is the parameter of an escape sequence that sets black there.
type layer uint8

const (
	foreground layer = 30
	background layer = 40
)

func (p pixel) appendColour(sequence []byte, on layer, profile termenv.Profile) []byte {
	const normalColours, toBright, toExtended = 8, 60, 8
	var parameters []uint8
	switch first := uint8(on); {
	case profile == termenv.TrueColor:
		parameters = []uint8{first + toExtended, 2, p.rgb.R, p.rgb.G, p.rgb.B}
	case profile == termenv.ANSI256:
		parameters = []uint8{first + toExtended, 5, p.of256}
	case p.of16 < normalColours:
		parameters = []uint8{first + p.of16}
	default:
		parameters = []uint8{first + toBright + p.of16 - normalColours}
	}
	for i, parameter := range parameters {
		if i > 0 {
			sequence = append(sequence, ';')
		}
		sequence = strconv.AppendUint(sequence, uint64(parameter), 10)
	}
	return sequence
}

// writeInk draws with no colours. The terminal's text is light on a dark screen, and dark on a light one.
func (r Row) writeInk(out *strings.Builder, terminal Terminal) {
	glyphs := [...]string{" ", "▀", "▄", "█"}
	if terminal.IsASCII {
		glyphs = [...]string{" ", `"`, "o", "#"}
	}
	for _, c := range r {
		halves := 0
		if c.top.isLight == terminal.IsDark {
			halves |= 1
		}
		if c.bottom.isLight == terminal.IsDark {
			halves |= 2
		}
		out.WriteString(glyphs[halves])
	}
}
