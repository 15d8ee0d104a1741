package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

// storedFiles is a pull request that changes ten of the thirty lines of each of 3,000 files, in 300 folders.
func storedFiles(b *testing.B) *testrig.Rig {
	before, after := fakehub.Files{}, fakehub.Files{}
	for i := range 3000 {
		kind := []string{"src", "src", "tests"}[i%3]
		path := fmt.Sprintf("%s/models/family_%02d/variant_%d/modeling_attention_%04d.py", kind, i/100, i/20%5, i)
		for line := range 30 {
			text := fmt.Sprintf("    total_%d = model.layers[%d].forward(batch, scale=0.5)\n", i, line)
			before[path] += text
			if line%3 == 0 {
				text = strings.Replace(text, "0.5", "0.25", 1)
			}
			after[path] += text
		}
	}
	hub := fakehub.New("you")
	hub.Repo("a/b", before).Open(fakehub.Pull{Number: 1}, after)
	rig := testrig.New(b, hub)
	_, err := rig.Content.Changes(b.Context(), rig.Read("a/b", 1).Brief) // which stores the diff
	testrig.Must(b, err)
	return rig
}

// pressAny takes a control character for the key that sends it.
func (d driver) pressAny(key rune) {
	special := map[rune]tea.KeyType{'\n': tea.KeyEnter, '\x1b': tea.KeyEsc, '\x04': tea.KeyCtrlD}
	if kind, isSpecial := special[key]; isSpecial {
		d.Update(tea.KeyMsg{Type: kind})
	} else {
		d.press(key)
	}
}

func BenchmarkFileTree(b *testing.B) {
	rig := storedFiles(b)
	ref := rig.Read("a/b", 1).Ref
	rig.Network.Break(testrig.Offline)
	for _, c := range []struct{ name, first, repeated string }{
		{"move in the diff", "", "]jjj"},
		{"move in the tree", "h", "j"},
		{"fold a folder", "hhh", "\n"},
		{"fold a file", "", "\n"},
		{"order", "", "="},
		{"condense", "", "M"},
		{"filter", "", "&**/family_1*/**/*.py !tests\n\x1b"},
		{"find a file", "", "fmodattn2917\x1b"},
		{"mark a file", "", "vv[["},
		{"mark a folder", "hh", "vk"},
	} {
		b.Run(c.name, func(b *testing.B) {
			d := drive(b, rig, &ref)
			d.press('d')
			d.until("3000 files viewed")
			for _, key := range "g" + c.first {
				d.pressAny(key)
			}
			timeKeys(b, d, func(i int) { d.pressAny(rune(c.repeated[i%len(c.repeated)])) })
		})
	}
}
