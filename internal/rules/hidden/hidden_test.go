package hidden

import (
	"fmt"
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	for _, c := range []struct{ name, path, line, want string }{
		{"ASCII with a CRLF", "a.py", "\tx = 1\r", ""},
		{"Urdu with a non-joiner", "a.py", "s = '\u06a9\u200c\u06cc'", ""},
		{"a family emoji", "a.py", "s = '\U0001F468\u200d\U0001F467'", ""},
		{"the flag of Wales", "a.py", "\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F", ""},
		{"a Russian word", "a.py", "x = 1  # \u0441\u043b\u043e\u0432\u043e", ""},
		{"an override in code", "a.py", "ok \u202e= 1", "4 U+202E danger"},
		{"an override in prose", "a.md", "ok \u202eno", "4 U+202E warning"},
		{"CMakeLists is code", "CMakeLists.TXT", "a\u200bb", "2 U+200B danger"},
		{"a closed isolate", "a.go", "\"a \u2066b\u2069\"", "4 U+2066 warning, 6 U+2069 warning"},
		{"an isolate that leaves its string", "a.go", "\"\u2066\" + \"\u2069\"", "2 U+2066 danger, 8 U+2069 danger"},
		{"a named constant", "a.py", "R = '\u202e'", "6 U+202E warning"},
		{"a message in tags", "a.txt", "x\U000E0041\U000E0042\U000E0043", "2 U+E0041 danger, 3 U+E0042 danger, 4 U+E0043 danger"},
		{"a byte order mark", "a.py", "\ufeffx", "1 U+FEFF note"},
		{"a filler as a name", "a.js", "let \u3164 = 1", "5 U+3164 danger"},
		{"a CR that ends a comment", "a.py", "# a\rb()", "4 U+000D danger"},
		{"a colour", "a.sh", "\x1b[1m", "1 U+001B warning"},
		{"a cursor movement", "a.sh", "\x1b[1A", "1 U+001B danger"},
		{"an invalid byte counts as one column", "a.c", "\xe4\xe4 x\u202ey", "1 0xE4 warning, 2 0xE4 warning, 5 U+202E danger"},
		{"an invalid byte in text", "a.csv", "caf\xe9", "4 0xE9 note"},
		{"a real replacement character", "a.c", "\ufffd", ""},
		{"an odd space in the indentation", "a.py", "\u00a0x = 1\u00a0", "1 U+00A0 warning, 7 U+00A0 note"},
		{"a Cyrillic a in a name", "a.py", "p\u0430ss", "2 U+0430 danger"},
		{"the letter of an escape", "a.py", "'\\n\u0430'", ""},
	} {
		var got []string
		for mark := range Marks(c.line, ContentOf(c.path)) {
			got = append(got, fmt.Sprint(mark.Column, " ", mark.Codepoint(), " ", mark.Level))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzMarks(f *testing.F) {
	f.Add("a\u202eb\u200b\\\u0430\xff\r")
	f.Fuzz(func(t *testing.T, line string) {
		end, bidi := 0, 0
		for mark := range Marks(line, Code) {
			if mark.Offset < end || mark.Offset+mark.Size > len(line) || mark.Column != len([]rune(line[:mark.Offset]))+1 {
				t.Fatalf("%+v is out of place", mark)
			}
			end = mark.Offset + mark.Size
			if mark.Class == Bidi {
				bidi++
			}
		}
		if want := len(strings.FieldsFunc("x"+strings.Join(strings.Split(line, ""), "x")+"x", isBidi)) - 1; bidi != want {
			t.Fatalf("%d of %d bidi controls were flagged", bidi, want)
		}
	})
}

// The rate must not fall as a line grows, whatever is in it.
func BenchmarkScan(b *testing.B) {
	for _, c := range []struct{ name, unit string }{
		{"ascii", "loss = model(batch).mean() "}, {"cjk", "卷积核数量 "}, {"invisibles", "\u200b\u200c"},
		{"bidi", "\u2066a\u2069"}, {"look-alikes", "a\u0430"}, {"escapes", "\x1b[1;"},
	} {
		for _, size := range []int{500_000, 5_000_000} {
			line := strings.Repeat(c.unit, size/len(c.unit))
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(line)))
				for b.Loop() {
					Marks(line, Code)(func(Mark) bool { return true })
				}
			})
		}
	}
}
