package pr

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestASuggestionIsReadWithoutCopyingWhatFollows(t *testing.T) {
	rest := strings.Repeat(Suggest("b")+"\r\n", 50_000)
	body := "So:\r\n```suggestion\r\na\r\n\r\n```\r\n" + rest
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	lines, before, after, ok := Suggestion(body)
	runtime.ReadMemStats(&end)
	if !ok || !slices.Equal(lines, []string{"a", ""}) || before != "So:" || after != rest {
		t.Errorf("got %q between %q and %.40q", lines, before, after)
	}
	if allocated := end.TotalAlloc - start.TotalAlloc; allocated > uint64(len(rest)/10) {
		t.Errorf("it took %d bytes", allocated)
	}
}
