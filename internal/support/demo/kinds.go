package demo

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"revq/internal/support/fakehub"
)

const modelCard = `# Base model

A small encoder for **sentence similarity**. It was trained for three epochs on pairs of questions, and is ` +
	`meant as a starting point for fine-tuning, not for use as it is.

## Results

| split | accuracy |
|---|--:|
| dev | 0.912 |
| test | 0.905 |

![The loss by step](loss.png)

## Limits

- English only
- At most 256 tokens
- Not checked for bias; see the [policy]

[policy]: https://orbitnet.example/policy
`

// lossPlot is a PNG of a curve that falls at some rate.
func lossPlot(rate float64, ink color.Color) string {
	const width, height, margin, pen = 320, 200, 16, 4
	plot := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.White, color.Black, ink})
	fill := func(area image.Rectangle, with color.Color) {
		draw.Draw(plot, area, image.NewUniform(with), image.Point{}, draw.Src)
	}
	fill(image.Rect(margin-pen, margin, margin, height-margin), color.Black)
	fill(image.Rect(margin-pen, height-margin, width-margin, height-margin+pen), color.Black)
	for x := margin + pen; x < width-margin; x++ {
		loss := 0.1 + 0.9*math.Exp(-rate*float64(x-margin)/width)
		y := height - margin - int(loss*(height-2*margin))
		fill(image.Rect(x-pen, y-pen, x+pen, y+pen), ink)
	}
	var encoded strings.Builder
	_ = png.Encode(&encoded, plot) // to memory
	return encoded.String()
}

// fromPowerShell is a text as Windows PowerShell redirects it to a file.
func fromPowerShell(text string) string {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	encoded, _ := encoder.String(strings.ReplaceAll(text, "\n", "\r\n")) // it is valid
	return encoded
}

// newModelCard changes files of many kinds: Markdown, an image, a tensor, and text in other encodings.
func newModelCard(hub *fakehub.Hub, repo *fakehub.Repo) {
	repo.Branch("main", files{
		"cards/base.md":          modelCard,
		"cards/loss.png":         lossPlot(2, color.RGBA{R: 0x1F, G: 0x77, B: 0xB4, A: 0xFF}),
		"cards/requirements.txt": fromPowerShell("matplotlib==3.9.2\nnumpy==2.1.3\n"),
	})
	card := edit(modelCard,
		"three epochs", "five epochs, with a warm-up,",
		"0.912", "0.934", "0.905", "0.929",
		"- At most 256 tokens\n", "- At most 512 tokens\n- Slower on long texts\n")
	hub.Ago(6 * day)
	repo.Open(pull{
		Number: 55, Title: "Update the base model's card", Author: "ravi-k",
		Body: "New figures and a new plot. In Files, `\\` renders the card and shows the plot.",
	}, files{
		"cards/base.md":          card,
		"cards/loss.png":         lossPlot(7, color.RGBA{R: 0xFF, G: 0x7F, B: 0x0E, A: 0xFF}),
		"cards/requirements.txt": fromPowerShell("matplotlib==3.10.0\nnumpy==2.1.3\n"),
		"cards/sample/input.pb":  "\x08\x02\x10\x01B\x01XJ\x08N\x0eX?\x16\x07\x11?",
		"cards/sample/read.cc":   "// \xb6\xc1\xc8\xa1\nint rank = 1;\n",
	}).Pass("CI", "lint")
}
