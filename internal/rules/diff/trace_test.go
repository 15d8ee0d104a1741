package diff

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func tracedText(count int) string {
	var text strings.Builder
	for number := 1; number <= count; number++ {
		fmt.Fprintf(&text, "line %d;\n", number)
	}
	return text.String()
}

func TestATraceTellsWhatBecameOfALine(t *testing.T) {
	before := tracedText(30)
	for _, c := range []struct {
		from, to string
		fate     Fate
		now      int
	}{
		{"line 2;\n", "", Untouched, 14},
		{"line 16;\n", "checked\nline 16;\n", ChangedNearby, 15},
		{"line 15;\n", "fifteen\n", Rewritten, 15},
		{"line 14;\nline 15;\n", "", Removed, 14},
		{before, "", Removed, 0},
	} {
		trace, ok := TraceLines(before, strings.Replace(before, c.from, c.to, 1), 15, 15)
		if !ok || trace.Fate != c.fate || trace.Now != c.now {
			t.Errorf("%q to %q: got fate %d at line %d, want %d at %d",
				c.from, c.to, trace.Fate, trace.Now, c.fate, c.now)
		}
	}
}

func TestLinesThatWereNeverThereHaveNoTrace(t *testing.T) {
	for _, lines := range [][2]int{{0, 0}, {3, 4}, {2, 1}} {
		if _, ok := TraceLines(tracedText(3), "new\n", lines[0], lines[1]); ok {
			t.Errorf("lines %v were traced", lines)
		}
	}
}

func TestATraceOfARewriteIsShortAndCountsTheRest(t *testing.T) {
	before := tracedText(500)
	trace, _ := TraceLines(before, strings.ToUpper(before), 250, 250)
	if len(trace.Lines) > 50 || len(trace.Lines)+trace.Omitted != 1000 {
		t.Errorf("%d lines are shown and %d counted, of 1000", len(trace.Lines), trace.Omitted)
	}
}

func TestATraceHoldsItsLinesAndOnlyTrueOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	before := tracedText(40)
	for range 200 {
		var after strings.Builder
		for line := range strings.Lines(before) {
			after.WriteString([]string{line, line, line, "", "new\n", line + "new\n"}[random.IntN(6)])
		}
		first := 1 + random.IntN(36)
		last := first + random.IntN(4)
		trace, _ := TraceLines(before, after.String(), first, last)
		later := strings.Split(after.String(), "\n")
		held := 0
		for _, line := range trace.Lines {
			if line.Old >= first && line.Old <= last {
				held++
			}
			if line.New > 0 && later[line.New-1] != line.Text {
				t.Fatalf("line %d is not %q in:\n%s", line.New, line.Text, after.String())
			}
		}
		if held != last-first+1 {
			t.Fatalf("%d of lines %d-%d are in the trace to:\n%s", held, first, last, after.String())
		}
	}
}
