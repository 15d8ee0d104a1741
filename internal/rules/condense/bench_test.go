package condense

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// mixedChange has every kind of mechanical change, and as many lines again that are rewritten.
func mixedChange(lines int) change {
	s := &story{Rand: rand.New(rand.NewPCG(1, 2)), base: tree{}, head: tree{}, viewed: tree{}}
	const linesPerRound = 385
	for range lines / linesPerRound {
		for _, make := range mechanicalChanges {
			make(s)
		}
		s.change(s.path(".py"), s.code(80), s.code(70))
	}
	return s.made()
}

// oneFile makes a change of one long run.
func oneFile(before, after func(i int) string) func(lines int) change {
	return func(lines int) change {
		var old, now strings.Builder
		for i := range lines / 2 {
			old.WriteString(before(i) + "\n")
			now.WriteString(after(i) + "\n")
		}
		return changeOf(tree{"a.py": old.String()}, tree{"a.py": now.String() + "end()\n"})
	}
}

func numbered(format string) func(int) string {
	return func(i int) string { return fmt.Sprintf(format, i) }
}

func BenchmarkCondense(b *testing.B) {
	for _, shape := range []struct {
		name string
		make func(lines int) change
	}{
		{"mixed", mixedChange},
		{"renamed", oneFile(numbered("x%d = Object(Object.load(batch), size)"), numbered("x%d = Any(Any.load(batch), size)"))},
		{"respaced", oneFile(numbered("x%d=load(batch,size)"), numbered("x%d = load(batch, size)"))},
		{"one line, indented", oneFile(always("total += weights(batch)"), always("  total += weights(batch)"))},
	} {
		for _, lines := range []int{20_000, 200_000} {
			b.Run(fmt.Sprint(shape.name, "/", lines), func(b *testing.B) {
				c := shape.make(lines)
				b.ReportAllocs()
				var d *Diff
				for b.Loop() {
					d = Condense(c.set, c.sources)
				}
				b.ReportMetric(float64(d.Changed), "changed")
				b.ReportMetric(float64(d.Shown), "shown")
			})
		}
	}
}
