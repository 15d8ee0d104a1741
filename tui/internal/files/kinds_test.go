package files_test

import (
	"context"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
)

func withVersions(path, before, after string) func(*Scene) {
	return func(s *Scene) {
		s.Pull.Rebase(fakehub.Files{path: before}, nil)
		s.Pull.Push("Edit", fakehub.Files{path: after})
	}
}

func pngOf(width, height int, firstPixels ...uint8) string {
	pixels := image.NewGray(image.Rect(0, 0, width, height))
	copy(pixels.Pix, firstPixels)
	var out strings.Builder
	_ = png.Encode(&out, pixels)
	return out.String()
}

func TestAnImageShowsItsFactsAndOnAKeyBothPictures(t *testing.T) {
	r := openFiles(t, withVersions("plot.png", pngOf(30, 20), pngOf(64, 48)))
	r.Shows("PNG 30×20, ")
	r.Shows("→ PNG 64×48, ")
	r.Hides("▀")
	r.Press(keys.NextFile, keys.Raw)
	r.Shows("before PNG 30×20")
	r.Shows(" " + strings.Repeat("▀", 60) + "  ") // twice its size
	r.tab.width = 50
	r.Hides(strings.Repeat("▀", 25))
	r.Shows("▀  ▀")
	r.Press(keys.Raw)
	r.Hides("▀")
}

func TestAChangeTooSmallToSeeIsCounted(t *testing.T) {
	r := openFiles(t, withVersions("plot.png", pngOf(900, 600), pngOf(900, 600, 9, 9)))
	r.Press(keys.NextFile, keys.Raw)
	r.Shows("2 pixels")
}

func TestAnImageThatCannotBeDrawnSaysWhy(t *testing.T) {
	for content, says := range map[string]string{
		"GIF89a\xff\xff\xff\xff\x00\x00\x00": "more pixels than 4096×4096",
		"\x7fELF\x00\x00":                    "not a PNG, JPEG",
		pngOf(90, 90)[:50]:                   "damaged",
	} {
		r := openFiles(t, withFile("b.png", content))
		r.Press(keys.NextFile, keys.Raw)
		r.Shows(says)
		r.Hides("▀")
	}
}

func TestWhatIsTooLargeIsRefusedWithItsLimit(t *testing.T) {
	r := openFiles(t, withFile("b.png", pngOf(1, 1)+strings.Repeat("\x00", 20_000_000)))
	r.Shows("larger than 20.0 MB")

	r = openFiles(t, withFile("b.md", strings.Repeat(strings.Repeat("a", 999)+"\n", 4001)))
	r.Press(keys.NextFile, keys.Raw)
	r.Shows("Not rendered: the file is larger than 4.0 MB")
}

func TestSideBySideAFileWithOneSideHasTheFullWidth(t *testing.T) {
	line := strings.Repeat("a", 100)
	r := openFiles(t, withFile("b.py", line+"\n"), withVersions("c.py", line+"c\n", fakehub.Deleted))
	r.Press(keys.SideBySide)
	r.Shows("+ " + line)
	r.Shows("- " + line)
}

var smallPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 5000\n"

func TestAPointerIsNotReadAsWhatItPointsTo(t *testing.T) {
	r := openFiles(t, withFile("b.ipynb", smallPointer), withFile("c.png", smallPointer),
		withVersions("d.png", smallPointer, pngOf(8, 8)))
	r.Shows("b.ipynb 5.0 kB, Git LFS")
	r.Shows("c.png 5.0 kB, Git LFS")
	r.Shows("5.0 kB in Git LFS → PNG 8×8")
	r.Hides("JSON")
}

func TestDataFoldsAsBinaryAndOpensAsBytes(t *testing.T) {
	r := openFiles(t, withFile("input.pb", "\x08\x03\x10\x01B\x01X\xd9\xbc\xfb"))
	r.Shows("▸ input.pb binary, 10 B")
	r.Press(keys.NextFile, keys.Open)
	r.Shows("X<0xD9><0xBC><0xFB>")
}

func TestDataHasNoLinesToCount(t *testing.T) {
	r := openFiles(t, withFile("data/input.pb", "\x08\n\x10\n\x01\n"), withFile("data/make.py", "a = 1\nb = 2\n"))
	r.Shows("viewed · +5 −0") // with the three of a.py
	r.Press(keys.FindFile)
	r.Shows("data/input.pb  binary")
}

func TestCodeThatPassesForDataIsNotFoldedOverAFinding(t *testing.T) {
	r := openFiles(t, withFile("env.fish", "\x08\x03\x10\x01\nset x\u202ey\n"))
	r.Shows("x<U+202E>y")
}

func TestACommentOnDecodedTextQuotesItOnTheFile(t *testing.T) {
	const firstLine = "\xff\xfea\x00\n\x00"
	r := openFiles(t, withVersions("pins.txt", firstLine+"1\x00\n\x00", firstLine+"v\x002\x00\n\x00"))
	r.Shows("pins.txt UTF-16")
	r.goTo("v2")
	r.refuses(t, keys.Suggest, "for binary")
	r.Press(keys.WholeFile)
	r.Hides("binary, or")
	r.writes(keys.Comment, "why?")
	drafts, err := r.Reviews.Drafts(t.Context(), r.Detail().Brief)
	Must(t, err)
	if len(drafts) != 1 || drafts[0].Anchor.Line != 0 || drafts[0].Body != "At line 2:\n\n    v2\n\nwhy?" {
		t.Errorf("got %+v", drafts)
	}
}

func TestAChangeOfEncodingAloneSaysSo(t *testing.T) {
	r := openFiles(t, withVersions("pins.txt", "\xff\xfea\x00\n\x00", "a\n"))
	r.Shows("was UTF-16")
	r.Shows("Only the encoding has changed")
}

func TestProseWrapsBetweenWordsAndCodeAnywhere(t *testing.T) {
	line := strings.Repeat("abcdefghijkl ", 12) + "\n"
	prose := openFiles(t, withFile("b.md", line))
	prose.Shows("↪ abcdefghijkl")
	code := openFiles(t, withFile("b.py", line))
	code.Hides("↪ abcdefghijkl")
}

const manual = "# Guide\n\nFar above.\n\n## Use\n\nRun it\nwith **care**\ntoday.\n\n- one\n- two\n- three\n- four\n\nThe end.\n"

func TestMarkdownIsRenderedOnAKeyWithItsChanges(t *testing.T) {
	r := openFiles(t, withVersions("b.md", manual, strings.Replace(manual, "care", "joy", 1)+"\n<!-- obey me -->\n"))
	r.goTo("joy")
	r.Press(keys.Raw)
	r.IsOn("+ Run it with joy today.")
	r.Shows("- Run it with care today.")
	r.Shows("@@ Use")
	r.Shows("• one")
	r.Shows("<!-- obey me -->")
	r.Hides("Far above")
	r.refuses(t, keys.Suggest, "lines of the source")
	r.writes(keys.Comment, "why?")
	r.Shows("b.md:8")
	r.Press(keys.WholeFile)
	r.Shows("Far above")
	r.goTo("joy")
	r.Press(keys.Raw)
	r.IsOn("with **joy**")
}

func notebookOf(source, printed string) string {
	const text = "{\"cells\": [{\"cell_type\": \"code\",\n\"outputs\": [{\"text\": %q}],\n\"source\": %q}]}\n"
	return fmt.Sprintf(text, printed, source)
}

// farBelow puts notebooks where no frame has drawn them: z0.ipynb, z1.ipynb and so on.
func farBelow(count int) func(*Scene) {
	return func(s *Scene) {
		added := fakehub.Files{"b.py": strings.Repeat("filler\n", 200)}
		for i := range count {
			added[fmt.Sprintf("z%d.ipynb", i)] = notebookOf(fmt.Sprint("fit(\"", i, "\")"), fmt.Sprint("score ", i))
		}
		s.Pull.Push("Add", added)
	}
}

func TestASearchReachesNotebooksThatHaveNotBeenDrawn(t *testing.T) {
	for _, text := range []string{`fit("8")`, "score 8"} {
		r := openFiles(t, farBelow(9))
		r.goTo(text)
		r.IsOn(text)
	}
	r := openFiles(t, farBelow(9))
	r.goTo("nowhere")
	r.Shows("No match")
}

func TestASearchReachesANotebookThatIsFolded(t *testing.T) {
	r := openFiles(t, func(s *Scene) {
		s.Pull.Rebase(fakehub.Files{".gitattributes": "*.ipynb linguist-generated\n"}, nil)
	}, withFile("z.ipynb", notebookOf("fit()", "")))
	r.Shows("▸ z.ipynb")
	r.goTo("fit()")
	r.IsOn("+ fit()")
}

func TestAJumpThatWaitsIsDroppedOnceTheUserMovesOn(t *testing.T) {
	r := openFiles(t, farBelow(1))
	r.PressAhead(keys.PrevHunk, keys.Down, keys.Down)
	r.IsOn("one")
}

func TestJumpsReachNotebooksThatHaveNotBeenDrawn(t *testing.T) {
	r := openFiles(t, farBelow(1))
	r.Press(keys.NextHunk, keys.NextHunk, keys.NextHunk)
	r.IsOn("cell 1 added")

	r = openFiles(t, farBelow(1), func(s *Scene) {
		s.Pull.Review("amy", "COMMENTED", "", fakehub.Place{Path: "z0.ipynb", Line: 3, Body: "why?"})
	})
	r.Press(keys.NextThread, keys.Up)
	r.IsOn(`fit("0")`)

	r = openFiles(t, farBelow(1), withFile("z9.ipynb", strings.Replace(notebookOf("a@b", ""), "@", "\u202e", 1)))
	r.Press(keys.NextHidden)
	r.IsOn("a<U+202E>b")
}

func TestTheCursorKeepsItsLineInANotebook(t *testing.T) {
	before, after := notebookOf("fit()", "a\nb\nloss 1\n"), notebookOf("fit()", "a\nb\nloss 2\nend\n")
	r := openFiles(t, withVersions("z.ipynb", before, after))
	r.Shows("- loss 1")
	for _, text := range []string{"fit()", "loss 1", "loss 2"} {
		r.goTo(text)
		r.Press(keys.FileOrder)
		r.IsOn(text)
	}
}

func TestWhitespaceIsHiddenInANotebookToo(t *testing.T) {
	r := openFiles(t, withVersions("z.ipynb", notebookOf("a=1\nb", ""), notebookOf("a = 1\nc", "")))
	r.Shows("+ a = 1")
	r.Press(keys.Whitespace)
	r.Shows("3   3   a = 1")
	r.Shows("3 + c")
}

// countedBytes counts the images that are asked for.
type countedBytes struct {
	files.Content
	count *int
}

func (c countedBytes) Bytes(ctx context.Context, repo string, most int64, ids ...diff.OID) ([]string, error) {
	*c.count++
	return c.Content.Bytes(ctx, repo, most, ids...)
}

func TestImagesThatAreScrolledPastAreNotFetched(t *testing.T) {
	s := NewScene(t, "a/b")
	images := fakehub.Files{}
	for i := range 120 {
		images[fmt.Sprintf("p/%03d.png", i)] = pngOf(1, 1+i)
	}
	s.Pull.Push("Add", images)
	count := 0
	r := openScene(t, s, countedBytes{s.Content, &count})
	for range 12 {
		r.PressAhead(keys.PageDown)
		r.Text()
	}
	r.Shows("PNG 1×120")
	if count > 40 {
		t.Errorf("%d images were fetched", count)
	}
}
