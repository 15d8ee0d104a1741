package picture

import (
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"golang.org/x/image/bmp"
)

var encoders = map[string]func(io.Writer, image.Image) error{
	"PNG":  png.Encode,
	"BMP":  bmp.Encode,
	"GIF":  func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
	"JPEG": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
}

func encode(format string, source image.Image) string {
	var out strings.Builder
	_ = encoders[format](&out, source)
	return out.String()
}

func column(colours ...color.Color) *image.RGBA {
	pixels := image.NewRGBA(image.Rect(0, 0, 1, len(colours)))
	for y, colour := range colours {
		pixels.Set(0, y, colour)
	}
	return pixels
}

func written(row Row, terminal Terminal) string {
	var out strings.Builder
	row.Write(&out, terminal)
	return out.String()
}

func TestEachFormatIsReadByItsContent(t *testing.T) {
	for format := range encoders {
		content := encode(format, image.NewGray(image.Rect(0, 0, 30, 20)))
		header, _ := ReadHeader(content)
		if _, err := Decode(content); err != nil || header.String() != format+" 30×20" {
			t.Errorf("%s: %v, %v", format, header, err)
		}
		if _, err := Decode(content[:len(content)/2]); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("half a %s: %v", format, err)
		}
	}
}

func TestTooManyPixelsAreRefusedByTheHeader(t *testing.T) {
	const header = "GIF89a\x01\x10\x00\x10\x00\x00\x00" // 4097 by 4096, and nothing more
	if _, err := Decode(header); err == nil || !strings.Contains(err.Error(), "4096×4096") {
		t.Errorf("got %v", err)
	}
}

func TestAJPEGOfEndlessScansIsNotDecoded(t *testing.T) {
	body := strings.TrimSuffix(encode("JPEG", column(color.Black)), "\xff\xd9")
	scan := body[strings.Index(body, startOfScan):]
	_, err := Decode(body + strings.Repeat(scan, mostScans) + "\xff\xd9")
	if err == nil || !strings.Contains(err.Error(), "scans") {
		t.Errorf("got %v", err)
	}
}

func TestEveryTerminalGetsWhatItCanShow(t *testing.T) {
	yellow, black := color.RGBA{R: 0xFF, G: 0xFF, A: 0xFF}, color.Black
	row := NewThumbnail(column(yellow, black)).Fit(image.Pt(1, 1))[0]
	for terminal, want := range map[Terminal]string{
		{Profile: termenv.TrueColor}:                          "\x1b[38;2;255;255;0;48;2;0;0;0m▀\x1b[m",
		{Profile: termenv.ANSI256}:                            "\x1b[38;5;226;48;5;16m▀\x1b[m",
		{Profile: termenv.ANSI}:                               "\x1b[93;40m▀\x1b[m",
		{Profile: termenv.ANSI, IsASCII: true}:                "\x1b[93;40m \x1b[m",
		{Profile: termenv.Ascii, IsDark: true}:                "▀",
		{Profile: termenv.Ascii}:                              "▄",
		{Profile: termenv.Ascii, IsDark: true, IsASCII: true}: `"`,
	} {
		if got := written(row, terminal); got != want {
			t.Errorf("%+v: got %q, want %q", terminal, got, want)
		}
	}
}

func TestInkOnNothingStandsOut(t *testing.T) {
	for _, ink := range []color.Color{color.Black, color.White} {
		c := NewThumbnail(column(ink, color.Transparent)).Fit(image.Pt(1, 1))[0][0]
		if contrast := lightOf(c.top.rgb) - lightOf(c.bottom.rgb); max(contrast, -contrast) < 0x80 {
			t.Errorf("%v on %v", c.top.rgb, c.bottom.rgb)
		}
	}
}

func TestAnyImageFitsAnyRoom(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	side := func() int { return 1 + random.IntN(1<<random.IntN(11)) }
	for range 60 {
		source := image.NewGray(image.Rect(0, 0, side(), side()))
		room := image.Pt(random.IntN(40)-2, random.IntN(20)-2)
		thumbnail := NewThumbnail(source)
		rows := thumbnail.Fit(room)
		width := ansi.StringWidth(written(rows[0], Terminal{}))
		if len(rows) != thumbnail.Height(room) || len(rows) > max(room.Y, 1) || width > max(room.X, 1) || width < 1 {
			t.Fatalf("%v in %v takes %d by %d", source.Rect, room, width, len(rows))
		}
	}
}

func TestDifferingPixelsAreCounted(t *testing.T) {
	before := column(color.Black, color.Black, color.White)
	if count, ok := CountDifferences(before, column(color.Black, color.White, color.White)); count != 1 || !ok {
		t.Errorf("got %d, %v", count, ok)
	}
	if _, ok := CountDifferences(before, column(color.Black)); ok {
		t.Error("images of two sizes were compared")
	}
}

func FuzzDecode(f *testing.F) {
	for format := range encoders {
		f.Add(encode(format, column(color.Black, color.White)))
	}
	f.Fuzz(func(t *testing.T, content string) {
		decoded, err := Decode(content)
		if err == nil && len(NewThumbnail(decoded).Fit(image.Pt(4, 4))) == 0 {
			t.Error("nothing is drawn")
		}
	})
}

func BenchmarkLargestImage(b *testing.B) {
	content := encode("PNG", image.NewNRGBA(image.Rect(0, 0, 4096, 4096)))
	b.ReportAllocs()
	for b.Loop() {
		decoded, err := Decode(content)
		if err != nil {
			b.Fatal(err)
		}
		NewThumbnail(decoded).Fit(image.Pt(160, 40))
	}
}
