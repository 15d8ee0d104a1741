package dialog

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTheBestMatchComesFirst(t *testing.T) {
	var items []Item
	for text := range strings.FieldsSeq(`onnx/defs/math/old.cc onnx/defs/math/defs.cc onnx/defs/op_defs.cc
		onnx/defs/nn/defs.cc.in onnx/defs/nn/old.cc docs/Math.md docs/math.md docs/mathematics.md
		readme.md docs/readme.md side-by-side select-lines 分词/模型.py`) {
		items = append(items, Item{Text: text, Detail: "beside " + strings.ToUpper(text)})
	}
	for typed, want := range map[string]string{
		"":           "onnx/defs/math/old.cc",
		"defs.cc":    "onnx/defs/math/defs.cc",
		"DEFS":       "onnx/defs/math/defs.cc",
		"nn/old":     "onnx/defs/nn/old.cc",
		"old math":   "onnx/defs/math/old.cc",
		"math":       "docs/math.md",
		"Math":       "docs/Math.md",
		"readme.md":  "readme.md",
		"opdefs":     "onnx/defs/op_defs.cc",
		"sbs":        "side-by-side",
		"分型":         "分词/模型.py",
		"beside sel": "select-lines",
	} {
		ranked := newRanker(items).rank(typed)
		if len(ranked) == 0 || items[ranked[0]].Text != want {
			t.Errorf("%q gives %v, want %s first", typed, ranked, want)
		}
	}
	if ranked := newRanker(items).rank("qq"); len(ranked) > 0 {
		t.Errorf("qq gives %v", ranked)
	}
}

func TestAnItemThatIsTypedWholeComesFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	letters := []rune("abA/._é")
	for range 500 {
		items := make([]Item, 20)
		for i := range items {
			for range 1 + random.IntN(5) {
				items[i].Text += string(letters[random.IntN(len(letters))])
			}
		}
		typed := items[random.IntN(len(items))]
		if ranked := newRanker(items).rank(typed.Text); ranked[0] != slices.Index(items, typed) {
			t.Fatalf("%q gives %q", typed.Text, items[ranked[0]].Text)
		}
	}
}
