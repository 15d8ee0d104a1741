package syntax

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"revq/tui/internal/theme"
)

func TestALongLineIsLeftPlainAndTheNextIsColoured(t *testing.T) {
	lines := []string{"return " + strings.Repeat("x", maxLineLength), "return"}
	got := Colour(ForLanguage("go"), lines, time.Now().Add(time.Hour))
	if want := [][]Token{{{1, ""}}, {{6, theme.Keyword}, {7, ""}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestNothingIsColouredPastTheDeadline(t *testing.T) {
	if got := Colour(ForFile("a/b.go"), []string{"return"}, time.Time{}); got[0] != nil {
		t.Errorf("got %v", got)
	}
}

func TestALongNameIsNotLookedUp(t *testing.T) {
	if ForLanguage("a.go") == nil || ForLanguage(strings.Repeat("a", maxNameLength)+".go") != nil {
		t.Error("only the short name is that of a language")
	}
}
