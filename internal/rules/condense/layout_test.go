package condense

import (
	"slices"
	"strings"
	"testing"
)

func isLayout(t testing.TB, path, before, after string) bool {
	d := changeOf(tree{path: before}, tree{path: after}).condense(t)
	isOther := func(fold Fold) bool { return fold.Kind != Layout }
	return d.Shown == 0 && !slices.ContainsFunc(d.Folds, isOther)
}

// far keeps what opens a string or a comment out of the patch's context.
var far = strings.Repeat("word\n", 8)

func TestLayoutThatMeansNothingFolds(t *testing.T) {
	for _, c := range [][3]string{
		{"a.cc", "f(a,b);\n", "f(a,\n  b);\n"},
		{"a.cc", "if(x){\ny=-1;}\n", "if (x) {\n\n  y = -1;\n}\n"},
		{"a.cc", "// one two\n// three\n", "// one\n// two three\n"},
		{"a.cu", "#define F(x) \\\n  g(x); \\\n  h(x)\n", "#define F(x)   \\\n    g(x); h(x)\n"},
		{"a.cc", "n = 1'000'000+x;\n", "n = 1'000'000 + x;\n"},
		{"a.py", "f(a, b)\n", "f(\n    a,\n    b\n)\n"},
		{"a.py", "x = 1 + \\\n  2\n", "x = 1 + 2\n"},
		{"a.py", "s = '''a'''\nx=1\n", "s = '''a'''\n\n\nx = 1   \n"},
		{"a.json", "{\"a\":[1,2]}\n", "{\n  \"a\": [1, 2]\n}\n"},
		{"a.go", "x:=1\n", "\tx := 1\n"},
		{"a.ts", "let a = 1\n", "\n  let a = 1\n"},
	} {
		if !isLayout(t, c[0], c[1], c[2]) {
			t.Errorf("%s: from %q to %q does not fold", c[0], c[1], c[2])
		}
	}
}

func TestLayoutThatMayMeanSomethingIsShown(t *testing.T) {
	for name, c := range map[string][3]string{
		"space in a string":         {"a.cc", "f(\"a b\");\n", "f(\"a  b\");\n"},
		"after an escaped quote":    {"a.cc", "f(\"\\\" a\");\n", "f(\"\\\"  a\");\n"},
		"two words joined":          {"a.cc", "int a;\n", "inta;\n"},
		"two operators joined":      {"a.cc", "a - -b;\n", "a --b;\n"},
		"code joins a comment":      {"a.cc", "// first\ncheck();\n", "// first check();\n"},
		"a comment swallows a line": {"a.cc", "// a \\ b\ncheck();\n", "// a\n// \\\n// b\ncheck();\n"},
		"a macro gains arguments":   {"a.h", "#define F (x)\n", "#define F(x)\n"},
		"code joins a directive":    {"a.h", "#define A 1\n+ 2\n", "#define A 1 + 2\n"},
		"a spliced word":            {"a.h", "#define A in \\\nt\n", "#define A in\\\nt\n"},
		"an include's name":         {"a.h", "#include <a b.h>\n", "#include <a  b.h>\n"},
		"a string's prefix":         {"a.cc", "f(L \"a\");\n", "f(L\"a\");\n"},
		"in a raw string":           {"a.cc", "R\"x(\n)\"\n" + far + "a b\n)x\";\n", "R\"x(\n)\"\n" + far + "a  b\n)x\";\n"},
		"Python's indentation":      {"a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n"},
		"two statements joined":     {"a.py", "return\nvalue\n", "return value\n"},
		"in a long string":          {"a.py", "s = '''\n" + far + "a b\n'''\n", "s = '''\n" + far + "a  b\n'''\n"},
		"a blank line in one":       {"a.py", "s = '''\n" + far + "'''\n", "s = '''\n" + far + "\n'''\n"},
		"a string in an f-string":   {"a.py", "f\"{x[\"a b\"]}\"\n", "f\"{x[\"a  b\"]}\"\n"},
		"a bare CR":                 {"a.py", "# a\rb\n", "# a\r b\n"},
		"a tool's comment":          {"a.go", "// go:embed a\n", "//go:embed a\n"},
		"Go's line ends":            {"a.go", "return a\n", "return\na\n"},
		"a line's end in a comment": {"a.js", "return /* a b */ c\n", "return /* a\nb */ c\n"},
		"a line above #!":           {"a.py", "#!/bin/python\na()\n", "\n#!/bin/python\na()\n"},
		"a comment joins #!":        {"a.py", "#!/bin/python\n# -O\n", "#!/bin/python -O\n"},
		"in a template":             {"a.js", "s = `\n" + far + "a\n`\n", "s = `\n" + far + " a\n`\n"},
		"in a pattern":              {"a.js", "r = /a b/\n", "r = /a  b/\n"},
		"after a pattern's quote":   {"a.js", "r = /`/\ns = `\n" + far + "a\n`\n", "r = /`/\ns = `\n" + far + " a\n`\n"},
		"YAML":                      {"a.yaml", "a: |\n  b\n  c\n", "a: |\n  b\n\n  c\n"},
		"a shell script":            {"a.sh", "rm -r a/b\n", "rm -r a /b\n"},
	} {
		if isLayout(t, c[0], c[1], c[2]) {
			t.Errorf("%s: from %q to %q folds", name, c[1], c[2])
		}
	}
}

func TestLayoutNeedsTheWholeFile(t *testing.T) {
	c := changeOf(tree{"a.cc": "f(a,b);\n"}, tree{"a.cc": "f(a, b);\n"})
	if d := Condense(c.set, Sources{}); d.Shown != d.Changed {
		t.Errorf("with only the patch: %s", d)
	}
}

// FuzzCondense holds any two texts to what every result must keep, and layout to changing only space,
// comment markers and the backslashes that join lines.
func FuzzCondense(f *testing.F) {
	f.Add("f(a,b); // c\n#define A \\\n 1\n", "f(a,\n b);\n// c\n#define A 1\n", uint8(0))
	f.Add("x = f'{a}' '''\n'''\n", "x=f'{a}''''\n'''", uint8(1))
	f.Add(function("a", 5)+function("b", 5), function("b", 5)+indent(function("a", 5), " "), uint8(1))
	f.Fuzz(func(t *testing.T, before, after string, language uint8) {
		paths := []string{"a.cc", "a.py", "a.js", "a.go", "a.json", "a.java"}
		path := paths[int(language)%len(paths)]
		squeeze := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "\\", "", "/", "", "#", "").Replace
		isText := !strings.Contains(before+after, "\x00")
		if isText && isLayout(t, path, before, after) && squeeze(before) != squeeze(after) {
			t.Errorf("%s: from %q to %q folds", path, before, after)
		}
	})
}
