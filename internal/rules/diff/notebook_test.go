package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func listOf(item string, size int) string {
	return "[" + strings.Repeat(item+",\n", size/(len(item)+2)) + item + "]"
}

func withCell(fields string) string { return `{"cells": [{"cell_type": "code", ` + fields + `}]}` }

// notebooks make one of about a size, with a mark that sets one version apart from another.
var notebooks = map[string]func(size int, mark string) string{
	"image": func(size int, mark string) string {
		return withCell(`"outputs": [{"data": {"image/png": "` + strings.Repeat(mark, size) + `\n"}}]`)
	},
	"log": func(size int, mark string) string {
		return withCell(`"outputs": [{"text": ` + listOf(`"`+mark+`\n"`, size) + `}]`)
	},
	"addresses": func(size int, mark string) string {
		return withCell(`"outputs": ` + listOf(`{"text": "<F at 0x7f00aa`+mark+`>\n`+strings.Repeat("x", 30_000)+`"}`, size))
	},
	"metadata": func(size int, mark string) string {
		return `{"cells": [], "metadata": {"widgets": ` + listOf(`{"a": "`+mark+`"}`, size) + `}}`
	},
	"fields": func(size int, mark string) string {
		return withCell(strings.Repeat(`"a": "`+strings.Repeat(mark, 1000)+`",`, size/1000) + `"b": 1`)
	},
	"source": func(size int, mark string) string {
		return withCell(`"source": ` + listOf(`"`+strings.Repeat(mark, 1000)+`\n"`, size))
	},
	"cells": func(size int, mark string) string {
		return `{"cells": ` + listOf(`{"source": "`+strings.Repeat(strings.Repeat(mark, 1000)+`\n`, 10)+`"}`, size) + `}`
	},
}

func TestANotebookCostsAtMostSixTimesItsSize(t *testing.T) {
	for name, registry := range notebooks {
		before, after := registry(1<<20, "a"), registry(1<<20, "b")
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		_, err := Notebook(before, after)
		runtime.ReadMemStats(&end)
		times := float64(end.TotalAlloc-start.TotalAlloc) / float64(len(before)+len(after))
		if err != nil || times > 6 {
			t.Errorf("%s: %.1f times its size, %v", name, times, err)
		}
	}
}

func TestANotebookOfTooManyPartsIsRefused(t *testing.T) {
	for name, text := range map[string]string{
		"cells":   `{"cells": [` + strings.Repeat("{},", mostCells) + `{}]}`,
		"lines":   withCell(`"source": "` + strings.Repeat(`\n`, mostParts) + `"`),
		"outputs": withCell(`"outputs": [` + strings.Repeat("{},", mostParts) + `{}]`),
		"fields":  withCell(strings.Repeat(`"a":1,`, mostParts) + `"a":1`),
	} {
		if _, err := Notebook("", text); !errors.Is(err, errLongNotebook) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnEditedCellIsMatchedByItsLines(t *testing.T) {
	before := `{"cells": [{"cell_type": "code", "source": "one\ntwo\nthree\n"}]}`
	after := `{"cells": [{"cell_type": "code", "source": "a new first\n"},
		{"cell_type": "code", "source": ["on", "e\n", "2\nthree"]}]}`
	change, err := Notebook(before, after)
	if err != nil || len(change.Cells) != 2 || change.Cells[1].Title != "cell 2, code" || len(change.Cells[1].Lines) != 4 {
		t.Errorf("got %+v, %v", change, err)
	}
}

func FuzzListsAreSplitAsEncodingJSONSplitsThem(f *testing.F) {
	f.Add(` [1, "a\"]\\", {"b": [true, "}"]},null ,[ ], -1e5] `)
	f.Fuzz(func(t *testing.T, text string) {
		var want []json.RawMessage
		if json.Unmarshal([]byte(text), &want) != nil || want == nil {
			return
		}
		got := slices.Collect(firstValue(text, 0).items())
		if !slices.EqualFunc(got, want, func(v jsonValue, raw json.RawMessage) bool {
			return v.raw == string(raw) && strings.HasPrefix(text[v.offset:], string(raw))
		}) {
			t.Fatalf("%q was split into %v", text, got)
		}
	})
}

func BenchmarkNotebook(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(notebooks)) {
		for _, size := range []int{4_800_000, 48_000_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				before, after := notebooks[name](size, "a"), notebooks[name](size, "b")
				b.SetBytes(int64(len(before) + len(after)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := Notebook(before, after); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
