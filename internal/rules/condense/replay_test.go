package condense

import (
	"testing"

	"revq/internal/rules/diff"
)

// The finders seldom make a false claim, so these tests put false ones to the checks directly.

func lineOf(op diff.Op, text string) *Line { return &Line{Line: diff.Line{Op: op, Text: text}} }

func withoutEOL(line *Line) *Line {
	line.NoEOL = true
	return line
}

func TestAMoveReplaysOnlyToTheSameBytes(t *testing.T) {
	outdent := Shift{Remove: "  "}
	for name, c := range map[string]struct {
		before, after *Line
		want          bool
	}{
		"shifted":              {lineOf(diff.Delete, "  a"), lineOf(diff.Add, "a"), true},
		"blank":                {lineOf(diff.Delete, ""), lineOf(diff.Add, ""), true},
		"edited":               {lineOf(diff.Delete, "  a"), lineOf(diff.Add, "b"), false},
		"no indent to remove":  {lineOf(diff.Delete, "a"), lineOf(diff.Add, "a"), false},
		"no longer blank":      {lineOf(diff.Delete, ""), lineOf(diff.Add, "a"), false},
		"gains its line's end": {withoutEOL(lineOf(diff.Delete, "  a")), lineOf(diff.Add, "a"), false},
		"loses its line's end": {lineOf(diff.Delete, "  a"), withoutEOL(lineOf(diff.Add, "a")), false},
	} {
		if got := replaysMoved(c.before, c.after, outdent); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestASubstitutionReplaysOnlyIfItIsTheWholeEdit(t *testing.T) {
	for name, c := range map[string]struct {
		after *Line
		want  bool
	}{
		"made throughout":      {lineOf(diff.Add, "b + b + ab"), true},
		"made once":            {lineOf(diff.Add, "b + a + ab"), false},
		"made inside a word":   {lineOf(diff.Add, "b + b + bb"), false},
		"loses its line's end": {withoutEOL(lineOf(diff.Add, "b + b + ab")), false},
	} {
		if got := replaysSubstitution(lineOf(diff.Delete, "a + a + ab"), c.after, []Rule{{"a", "b"}}); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestARepeatReplaysOnlyAsItsExample(t *testing.T) {
	example := []*Line{lineOf(diff.Add, "a")}
	if !replaysRepeat(example, example) {
		t.Error("the example is no repeat of itself")
	}
	for _, other := range []*Line{lineOf(diff.Delete, "a"), lineOf(diff.Add, "b"), withoutEOL(lineOf(diff.Add, "a"))} {
		if replaysRepeat(example, []*Line{other}) {
			t.Errorf("%+v counts as a repeat", other.Line)
		}
	}
}

func TestLayoutReplaysOnlyBetweenTheSameStates(t *testing.T) {
	plain := lexedLine{tokens: "a"}
	inComment := lexState{isInComment: true}
	lost := lexedLine{tokens: "a", end: lexState{isLost: true}}
	for name, c := range map[string]struct {
		before, after lexedLine
		want          bool
	}{
		"the same":        {plain, plain, true},
		"other tokens":    {plain, lexedLine{tokens: "b"}, false},
		"another start":   {plain, lexedLine{tokens: "a", start: inComment}, false},
		"another end":     {plain, lexedLine{tokens: "a", end: inComment}, false},
		"perhaps misread": {lost, lost, false},
	} {
		if got := replaysLayout([]lexedLine{c.before}, []lexedLine{c.after}); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAFileReplaysOnlyToItsWholeSource(t *testing.T) {
	lines := []Line{*lineOf(diff.Keep, "a"), *lineOf(diff.Delete, "b"), *lineOf(diff.Add, "c")}
	for text, want := range map[string]bool{"a\nb\n": true, "a\n": false, "a\nb": false, "a\nb\nc\n": false} {
		if got := replaysText(lines, text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
