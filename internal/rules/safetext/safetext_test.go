package safetext

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func obeyed(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) || r == 0x2028 || r == 0x2029
}

func TestLine(t *testing.T) {
	for raw, want := range map[string]string{
		"a\x1b]0;x\ab":                    "a<U+001B>]0;x<U+0007>b",
		"two\nlines\r":                    "two<U+000A>lines<U+000D>",
		"\u202eabc\u009b":                 "<U+202E>abc<U+009B>",
		"caf\xe9":                         "caf<0xE9>",
		"x\U000E0068\U000E0069\U000E0021": "x<U+E0068 +2>",
		"\u0645\u06cc\u200c\u0631 👩‍💻":    "\u0645\u06cc\u200c\u0631 👩‍💻",
	} {
		if got := Line(raw); got != want {
			t.Errorf("Line(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestColouredKeepsOnlyColours(t *testing.T) {
	var texts []string
	var last Style
	for look, text := range Coloured("\x1b]52;c;aGk=\x07a\x1b[2J\x1b[5;8;31;1mb\x1b[38;2;1;2;3mc") {
		texts, last = append(texts, text), look
	}
	if got := strings.Join(texts, ""); got != "abc" || last != (Style{Foreground: "#010203", Bold: true}) {
		t.Errorf("got %q in %+v", got, last)
	}
}

func TestWebURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://ci.example/a?b=1": "https://ci.example/a?b=1", "file:///etc/passwd": "", "javascript:x": "", "-flag": "", "https://a/\x1b\\": "", "https://a/?\u202e": "",
	} {
		if got := WebURL(address); got != want {
			t.Errorf("WebURL(%q) = %q, want %q", address, got, want)
		}
	}
}

func FuzzNothingObeyedComesOut(f *testing.F) {
	f.Add("a\x1b[2J\u202e\r\n\xff\u0085\u200f\r")
	f.Fuzz(func(t *testing.T, raw string) {
		encoded, _ := json.Marshal(raw)
		for _, safe := range []string{Line(raw), Block(raw), Code(Uncoloured(raw)), JSON(string(encoded))} {
			if strings.ContainsFunc(safe, obeyed) || !utf8.ValidString(safe) {
				t.Fatalf("%q came out as %q", raw, safe)
			}
		}
		var decoded string
		if err := json.Unmarshal([]byte(JSON(string(encoded))), &decoded); err != nil || utf8.ValidString(raw) && decoded != raw {
			t.Fatalf("JSON changed %q to %q (%v)", raw, decoded, err)
		}
	})
}
