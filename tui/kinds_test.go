package tui

import (
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

// noise is an image in which no two cells are alike, which is the most that a frame can have to write.
func noise(random *rand.Rand) string {
	pixels := image.NewRGBA(image.Rect(0, 0, 120, 160))
	for i := range pixels.Pix {
		pixels.Pix[i] = uint8(random.Uint32())
	}
	for i := 3; i < len(pixels.Pix); i += 4 {
		pixels.Pix[i] = 0xFF
	}
	var out strings.Builder
	_ = png.Encode(&out, pixels)
	return out.String()
}

// mixedFiles are 3,000 files of thirty lines, a third of which are written anew, so that nothing folds.
// An image, a Markdown file and a notebook come first, and one in a hundred of the rest is a notebook.
func mixedFiles(random *rand.Rand) fakehub.Files {
	lines := func(format string) string {
		var text strings.Builder
		for line := range 30 {
			name := fmt.Sprint("kept_", line)
			if line%3 == 0 {
				name = fmt.Sprintf("v%x(w%x)", random.Uint32(), random.Uint32())
			}
			fmt.Fprintf(&text, format, name)
		}
		return text.String()
	}
	notebook := func() string {
		const text = "{\"cells\": [{\"cell_type\": \"code\",\n\"outputs\": [{\"text\": %q}],\n\"source\": %q}]}\n"
		return fmt.Sprintf(text, lines("loss of %s\n"), lines("total = %s\n"))
	}
	files := fakehub.Files{
		"a/1.png":   noise(random),
		"a/2.md":    lines(strings.Repeat("Some **words** that go on, and `code`. ", 6) + "It calls %s.\n\n"),
		"a/3.ipynb": notebook(),
	}
	for i := len(files); i < 3000; i++ {
		path := fmt.Sprintf("src/family_%02d/variant_%d/modeling_%04d", i/100, i/20%5, i)
		if i%100 == 0 {
			files[path+".ipynb"] = notebook()
		} else {
			files[path+".py"] = lines("    total = model.%s.forward(batch, scale=0.5)\n")
		}
	}
	return files
}

func BenchmarkKeysIn3000Files(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	hub := fakehub.New("you")
	hub.Repo("a/b", mixedFiles(random)).Open(fakehub.Pull{Number: 1}, mixedFiles(random))
	rig := testrig.New(b, hub)
	detail := rig.Read("a/b", 1)
	set, err := rig.Content.Changes(b.Context(), detail.Brief) // these store what the keys will need
	testrig.Must(b, err)
	for _, file := range set.Files {
		if file.Kind() != diff.Text {
			_, err = rig.Content.Bytes(b.Context(), "a/b", 1<<20, file.Old.ID, file.New.ID)
			testrig.Must(b, err)
		}
	}
	rig.Network.Break(testrig.Offline)
	for _, c := range []struct{ name, first, shows, repeated string }{
		{"scroll", "", "", "\x04"},
		{"next hunk", "", "", "}"},
		{"next thread", "", "", ")"},
		{"fold a file", "]]]", "", "\n"},
		{"order", "", "", "="},
		{"side by side", "]]]", "", "|"},
		{"next match", "/kept_7\n", "kept_7", "n"},
		{"no match", "/nowhere\n", "No match", "n"},
		{"move on a picture", `\`, "▀", "jk"},
		{"move in rendered Markdown", `]\`, "Rendered", "jjjjjjjjkkkkkkkk"},
		{"other view", "]]", "cell 1", `\`},
	} {
		b.Run(c.name, func(b *testing.B) {
			d := drive(b, rig, &detail.Ref)
			d.press('d')
			d.until("3000 files viewed")
			for _, key := range "g" + c.first {
				d.pressAny(key)
			}
			d.until(c.shows)
			timeKeys(b, d, func(i int) { d.pressAny(rune(c.repeated[i%len(c.repeated)])) })
		})
	}
}
