package diff

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRevertUndoesAnyChange(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 15))
	for range 500 {
		var sides [2]string
		for range r.IntN(40) {
			line := string(rune('a'+r.IntN(26))) + "\n"
			for i := range sides {
				if r.IntN(12) > 0 {
					sides[i] += line
				}
			}
		}
		before := strings.TrimSuffix(sides[0], strings.Repeat("\n", r.IntN(2)))
		after := strings.TrimSuffix(sides[1], strings.Repeat("\n", r.IntN(2)))
		hunks, err := Parse(Format(Compare(before, after)))
		if got := Revert(after, hunks); err != nil || got != before {
			t.Fatalf("from %q: got %q and %v, want %q", after, got, err, before)
		}
	}
}
