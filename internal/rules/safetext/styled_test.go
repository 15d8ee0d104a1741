package safetext

import "testing"

func TestEachSequenceSetsItsLook(t *testing.T) {
	for sequence, want := range map[string]Style{
		"\x1b[31;102m":        {Foreground: "1", Background: "10"},
		"\x1b[38;5;208;1m":    {Foreground: "208", Bold: true},
		"\x1b[48;2;0;10;255m": {Background: "#000aff"},
		"\x1b[1;2;3;22m":      {Italic: true},
		"\x1b[31m\x1b[39m":    {},
		"\x1b[4m\x1b[m":       {},
		"\x1b[38;2;1m":        {}, // cut short
		"\x1b[5;8m":           {}, // blinking and concealed
	} {
		var looks []Style
		for look := range Coloured(sequence + "x") {
			looks = append(looks, look)
		}
		if len(looks) != 1 || looks[0] != want {
			t.Errorf("%q: got %+v", sequence, looks)
		}
	}
}
