package changes_test

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

// plots is a notebook of about a size, in which every cell has an image of 100 kB that holds the mark.
func plots(size int, mark string) string {
	const imageSize = 100_000
	cells := make([]string, size/imageSize)
	for i := range cells {
		cells[i] = fmt.Sprintf(`{"cell_type": "code", "source": "plot(%d)",
			"outputs": [{"data": {"image/png": "%d%s"}}]}`, i, i, strings.Repeat(mark, imageSize))
	}
	return "{\"cells\": [\n" + strings.Join(cells, ",\n") + "\n]}\n"
}

// openNotebook does what the Files tab does to show the notebook of pull request 1 as cells.
func openNotebook(b *testing.B, rig *testrig.Rig) {
	set, err := rig.Content.Changes(b.Context(), rig.Read("o/r", 1).Brief)
	testrig.Must(b, err)
	file := set.Files[0]
	texts, err := rig.Content.Texts(b.Context(), "o/r", file.Old.ID, file.New.ID)
	testrig.Must(b, err)
	change, err := diff.Notebook(texts[0], texts[1])
	if err != nil || len(change.Cells) == 0 {
		b.Fatalf("got %d cells, %v", len(change.Cells), err)
	}
}

// BenchmarkOpenNotebook goes from GitHub, or from the cache, to the cells of a notebook in which
// every image changed. The figures include the fake GitHub, which works out the diff too.
func BenchmarkOpenNotebook(b *testing.B) {
	for _, size := range []int{4_800_000, 48_000_000} {
		hub := fakehub.New("me")
		repo := hub.Repo("o/r", fakehub.Files{"a.ipynb": plots(size, "a")})
		repo.Open(fakehub.Pull{Number: 1, Author: "dev", Branch: "topic"}, fakehub.Files{"a.ipynb": plots(size, "b")})

		b.Run(fmt.Sprint("first/", size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				openNotebook(b, testrig.New(b, hub))
			}
		})
		b.Run(fmt.Sprint("stored/", size), func(b *testing.B) {
			rig := testrig.New(b, hub)
			openNotebook(b, rig)
			b.ReportAllocs()
			for b.Loop() {
				openNotebook(b, rig.Again())
			}
		})
	}
}
