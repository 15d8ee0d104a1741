package hidden

import (
	"fmt"
	"strings"
	"testing"
)

func TestALineThatIsNotUTF8IsDrawnAsBytes(t *testing.T) {
	for line, want := range map[string]string{
		"// \xd4\xd9\xbc\xfb": "0xD4 warning, 0xD9 warning, 0xBC warning, 0xFB warning",
		"\xe4\x01 x\u202ey":   "0xE4 warning, U+0001 warning, 0xE2 danger, 0x80 danger, 0xAE danger",
		"é x\u202ey":          "U+202E danger",
	} {
		var got []string
		for mark := range Drawn(line, Code) {
			got = append(got, fmt.Sprint(mark.Codepoint(), " ", mark.Level))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q", line, got)
		}
	}
}
