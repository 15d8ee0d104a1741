// Package picture turns a stranger's image into rows of half blocks.
//
// A half block is text, so it scrolls with the view and needs nothing of the terminal. Decoding and
// fitting are slow, and are for another goroutine than the UI's; writing a Row is quick.
package picture

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // each of these registers its format
	_ "image/jpeg"
	_ "image/png"
	"strings"

	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"
)

const (
	// LargestFile is in bytes.
	LargestFile = 20_000_000
	// mostPixels bounds the memory, since a file of a few bytes can declare any size.
	mostPixels = 4096 * 4096
	// mostScans bounds the time, since each scan of a JPEG takes a few bytes and goes over every pixel.
	mostScans = 1000
	// keptSide is as many pixels as any terminal has cells to show.
	keptSide = 512
)

// startOfScan is a marker of JPEG's, which its compressed data never holds.
const startOfScan = "\xff\xda"

// Header is what an image says of itself.
type Header struct {
	Format string // such as PNG
	Size   image.Point
}

func (h Header) String() string { return fmt.Sprintf("%s %d×%d", h.Format, h.Size.X, h.Size.Y) }

// ReadHeader decodes no pixels.
func ReadHeader(content string) (Header, error) {
	config, format, err := image.DecodeConfig(strings.NewReader(content))
	switch {
	case errors.Is(err, image.ErrFormat):
		return Header{}, errors.New("not a PNG, JPEG, GIF, WebP or BMP")
	case err != nil:
		return Header{}, fmt.Errorf("damaged (%w)", err)
	}
	return Header{Format: strings.ToUpper(format), Size: image.Pt(config.Width, config.Height)}, nil
}

// Decode gives the first frame. It refuses by the header, before any memory is taken.
func Decode(content string) (image.Image, error) {
	header, err := ReadHeader(content)
	if err != nil {
		return nil, err
	}
	switch pixels := float64(header.Size.X) * float64(header.Size.Y); {
	case pixels > mostPixels:
		return nil, errors.New("not drawn: it has more pixels than 4096×4096")
	case pixels == 0:
		return nil, errors.New("it has no pixels")
	case header.Format == "JPEG" && strings.Count(content, startOfScan) > mostScans:
		return nil, errors.New("not drawn: it has more than 1,000 scans")
	}
	decoded, _, err := image.Decode(strings.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("damaged (%w)", err)
	}
	if decoded.Bounds().Empty() { // a GIF's frame can be smaller than its header says
		return nil, errors.New("it has no pixels")
	}
	return decoded, nil
}

// CountDifferences counts the pixels that differ between two images. It fails unless they are of one size.
func CountDifferences(a, b image.Image) (count int, ok bool) {
	bounds := a.Bounds()
	if bounds != b.Bounds() {
		return 0, false
	}
	// Drawn a row at a time, the usual kinds of image take a fast path and allocate nothing.
	row := image.Rect(0, 0, bounds.Dx(), 1)
	rowOfA, rowOfB := image.NewRGBA64(row), image.NewRGBA64(row)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		draw.Draw(rowOfA, row, a, image.Pt(bounds.Min.X, y), draw.Src)
		draw.Draw(rowOfB, row, b, image.Pt(bounds.Min.X, y), draw.Src)
		for x := range bounds.Dx() {
			if rowOfA.RGBA64At(x, 0) != rowOfB.RGBA64At(x, 0) {
				count++
			}
		}
	}
	return count, true
}

// Thumbnail is a small, opaque copy of an image, from which it is fitted to each size of screen.
type Thumbnail struct{ pixels *image.RGBA }

// NewThumbnail sets what is transparent on a backdrop against which the rest stands out.
func NewThumbnail(source image.Image) *Thumbnail {
	small := scale(source, within(source.Bounds().Size(), image.Pt(keptSide, keptSide)))
	opaque := image.NewRGBA(small.Rect)
	draw.Draw(opaque, opaque.Rect, image.NewUniform(backdropFor(small)), image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, small, image.Point{}, draw.Over)
	return &Thumbnail{opaque}
}

func backdropFor(source *image.RGBA) color.Gray {
	var light, cover int
	for y := range source.Rect.Dy() {
		for x := range source.Rect.Dx() {
			pixel := source.RGBAAt(x, y)
			light += lightOf(pixel)
			cover += int(pixel.A)
		}
	}
	if isPale := light*4 > cover*3; isPale {
		return color.Gray{Y: 0x30}
	}
	return color.Gray{Y: 0xFF}
}

func lightOf(c color.RGBA) int { return (299*int(c.R) + 587*int(c.G) + 114*int(c.B)) / 1000 }

// within shrinks a size to fit a box, and keeps its shape.
func within(size, box image.Point) image.Point {
	factor := min(float64(box.X)/float64(size.X), float64(box.Y)/float64(size.Y), 1)
	shrink := func(length int) int { return max(int(float64(length)*factor+0.5), 1) }
	return image.Pt(shrink(size.X), shrink(size.Y))
}

func scale(source image.Image, size image.Point) *image.RGBA {
	// A smooth scaler takes memory for each row of the source, and each column of the result.
	const mostBuffered, longestSide = 4 << 20, 1 << 16
	from := source.Bounds().Size()
	scaler := draw.Scaler(draw.BiLinear)
	if size.X >= from.X || size.X*from.Y > mostBuffered || max(from.X, from.Y) > longestSide {
		scaler = draw.NearestNeighbor
	}
	scaled := image.NewRGBA(image.Rectangle{Max: size})
	scaler.Scale(scaled, scaled.Rect, source, source.Bounds(), draw.Src, nil)
	return scaled
}

// pixelsIn is the size at which it is drawn in some columns and rows. An icon grows by a whole factor.
func (t *Thumbnail) pixelsIn(cells image.Point) image.Point {
	const mostZoom = 4
	size := t.pixels.Rect.Size()
	box := image.Pt(max(cells.X, 1), 2*max(cells.Y, 1))
	if zoom := min(box.X/size.X, box.Y/size.Y, mostZoom); zoom >= 1 {
		return size.Mul(zoom)
	}
	return within(size, box)
}

// Height is how many rows Fit gives.
func (t *Thumbnail) Height(cells image.Point) int { return (t.pixelsIn(cells).Y + 1) / 2 }

// Fit draws it in at most so many columns and rows.
func (t *Thumbnail) Fit(cells image.Point) []Row {
	size := t.pixelsIn(cells)
	size.Y += size.Y % 2 // a cell has no half to leave out
	return rowsOf(scale(t.pixels, size))
}
