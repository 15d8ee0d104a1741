package condense

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

var cases = flag.Int("cases", 150, "how many seeded changes the property test makes")

// story makes a mechanical change to made-up code. Every line that it writes has a name of its own,
// such as v17, by which the line is found in any form.
type story struct {
	*rand.Rand
	serial     int
	base, head tree
	viewed     tree // what some files were when they were marked
}

var lineName = regexp.MustCompile(`\bv\d+\b`)

func (s *story) name() string {
	s.serial++
	return fmt.Sprint("v", s.serial)
}

// code writes lines that are both Python and, near enough, C.
func (s *story) code(count int) string {
	var text strings.Builder
	for range count {
		callee := []string{"load", "torch.cat", "self.norm", "Tensor"}[s.IntN(4)]
		fmt.Fprintf(&text, "%s = %s(%s, \"a b\", %d);\n", s.name(), callee, s.name(), s.IntN(100))
		if s.IntN(8) == 0 {
			text.WriteString("\n")
		}
	}
	return text.String()
}

func (s *story) block() string { return s.code(5 + s.IntN(12)) }

func (s *story) path(extension string) string { return "src/" + s.name() + "_" + extension }

func (s *story) change(path, before, after string) {
	s.base[path] = before
	s.head[path] = after
}

var mechanicalChanges = []func(*story){
	func(s *story) { // a rename
		for range 4 + s.IntN(4) {
			text := s.block() + s.name() + " = Tensor(\"a b\");\n"
			s.change(s.path(".py"), text, strings.ReplaceAll(text, "Tensor", "nn.Array"))
		}
	},
	func(s *story) { // a move to another file
		above, moved, below, other := s.block(), s.block(), s.block(), s.block()
		s.change(s.path(".py"), above+moved+below, above+below)
		s.change(s.path(".py"), other, other+indent(moved, strings.Repeat("    ", s.IntN(2))))
	},
	func(s *story) { // a move within a file
		first, second, third := s.block(), s.code(30), s.block()
		s.change(s.path(".py"), first+second+third, second+first+third)
	},
	func(s *story) { // a block indented in place
		above, inside, below := s.block(), s.block(), s.block()
		s.change(s.path(".py"), above+inside+below, above+"if "+s.name()+":\n"+indent(inside, "  ")+below)
	},
	func(s *story) { // a repeat
		added := s.code(3 + s.IntN(3))
		for range 4 + s.IntN(3) {
			above, below := s.block(), s.block()
			s.change(s.path(".py"), above+below, above+added+below)
		}
	},
	func(s *story) { // lines wrapped
		text := s.block()
		s.change(s.path([]string{".py", ".cc"}[s.IntN(2)]), text, strings.ReplaceAll(text, "(", "(\n      "))
	},
	func(s *story) { // a copy
		text := s.code(20 + s.IntN(20))
		s.change(s.path(".py"), text, text)
		s.head[s.path(".py")] = text
	},
	func(s *story) { // a file that was viewed
		path, old := s.path(".py"), s.block()
		s.change(path, old, old+s.code(20))
		s.viewed[path] = s.head[path]
	},
}

// slip is a real edit to the line at an index. It gives the new lines, or nil if it does not apply there.
type slip struct {
	name string
	edit func(s *story, path string, lines []string, at int) []string
}

func replaceLine(lines []string, at int, text string) []string {
	if text == lines[at] {
		return nil
	}
	lines[at] = text
	return lines
}

var slips = []slip{
	{"a character", func(s *story, _ string, lines []string, at int) []string {
		text := lines[at]
		column := strings.LastIndexAny(text, "(,") + s.IntN(2)
		return replaceLine(lines, at, text[:column]+"q"+text[column:])
	}},
	{"a dropped line", func(_ *story, _ string, lines []string, at int) []string { return slices.Delete(lines, at, at+1) }},
	{"two lines swapped", func(_ *story, _ string, lines []string, at int) []string {
		if isBlank(lines[at+1]) {
			return nil
		}
		lines[at], lines[at+1] = lines[at+1], lines[at]
		return lines
	}},
	{"one line's indent", func(_ *story, path string, lines []string, at int) []string {
		if startsStatement := strings.Contains(lines[at], " = "); !startsStatement || !strings.HasSuffix(path, ".py") {
			return nil
		}
		return replaceLine(lines, at, "    "+lines[at])
	}},
	{"a space in a string", func(_ *story, _ string, lines []string, at int) []string {
		return replaceLine(lines, at, strings.Replace(lines[at], `"a b"`, `"a  b"`, 1))
	}},
}

func (s *story) made() change {
	c := changeOf(s.base, s.head)
	for path, text := range s.viewed {
		c.view(path, s.base, s.head, s.base[path], text)
	}
	return c
}

// foldedLines lists the added lines that a fold covers.
func foldedLines(d *Diff) (places []Place) {
	for _, path := range slices.Sorted(maps.Keys(d.Files)) {
		for line := range d.Files[path].Lines() {
			if line.Op == diff.Add && line.IsFolded() && !isBlank(line.Text) {
				places = append(places, Place{path, line.New})
			}
		}
	}
	return places
}

// slipIn makes an edit to a folded line. It returns the lines of which one must then be left to read.
func (s *story) slipIn(t *testing.T, d *Diff, kind slip) (path string, telltales []string) {
	folded := foldedLines(d)
	for range 200 {
		place := folded[s.IntN(len(folded))]
		before := strings.Split(s.head[place.Path], "\n")
		at := place.Line - 1
		after := kind.edit(s, place.Path, slices.Clone(before), at)
		if after == nil {
			continue
		}
		s.head[place.Path] = strings.Join(after, "\n")
		switch {
		case len(after) < len(before):
			return place.Path, s.signsOfDropping(d, place, before[at])
		case after[at] == before[at+1]:
			return place.Path, []string{lineName.FindString(after[at]), lineName.FindString(after[at+1])}
		}
		return place.Path, []string{place.Path + " +" + after[at]}
	}
	t.Skip("this edit fits no folded line")
	return "", nil
}

// signsOfDropping is the line's name. A line of a repeat was never in that file, so there the rest must be shown.
func (s *story) signsOfDropping(d *Diff, place Place, text string) []string {
	signs := []string{lineName.FindString(text)}
	for line := range d.Files[place.Path].Lines() {
		if line.IsFolded() && d.Fold(line.Fold).Kind == Repeat && !isBlank(line.Text) {
			signs = append(signs, place.Path+" +"+line.Text)
		}
	}
	return signs
}

func TestAnEditThatIsSlippedIntoAFoldIsAlwaysShown(t *testing.T) {
	var changed, folded, tried int
	for seed := range uint64(*cases) {
		kind := slips[seed%uint64(len(slips))]
		t.Run(fmt.Sprint(seed, " ", kind.name), func(t *testing.T) {
			s := &story{Rand: rand.New(rand.NewPCG(seed, 13)), base: tree{}, head: tree{}, viewed: tree{}}
			for range 1 + s.IntN(3) {
				mechanicalChanges[s.IntN(len(mechanicalChanges))](s)
			}
			clean := s.made().condense(t)
			changed += clean.Changed
			folded += clean.Changed - clean.Shown
			if clean.Shown*2 > clean.Changed {
				t.Fatalf("a mechanical change leaves %s", clean)
			}
			path, telltales := s.slipIn(t, clean, kind)
			tried++
			c := s.made()
			left := c.remaining(c.condense(t))
			isShown := slices.ContainsFunc(left, func(line string) bool {
				return slices.ContainsFunc(telltales, func(sign string) bool {
					return line == sign || slices.Contains(lineName.FindAllString(line, -1), sign)
				})
			})
			if !isShown {
				t.Errorf("the edit to %s is hidden: none of %q is in\n%s", path, telltales, strings.Join(left, "\n"))
			}
		})
	}
	t.Logf("%d edits were slipped in; %d of %d lines folded before that", tried, folded, changed)
}
