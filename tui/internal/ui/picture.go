package ui

import (
	"strings"

	"revq/tui/internal/picture"
	"revq/tui/internal/theme"
)

// Picture is a row of an image. Its colours are its own, whatever is put on the line.
func Picture(row picture.Row) Line {
	return Line{[]span{{text: strings.Repeat("▀", len(row)), width: len(row), pixels: &row}}}
}

// withPixelsCut gives the two parts of a cut span their shares of its picture.
func withPixelsCut(left, right span) (span, span) {
	if row := left.pixels; row != nil {
		left.pixels = new((*row)[:left.width])
		right.pixels = new((*row)[left.width:])
	}
	return left, right
}

func terminalOf(colours *theme.Theme) picture.Terminal {
	return picture.Terminal{Profile: colours.Profile, IsDark: colours.Dark, IsASCII: colours.ASCII}
}
