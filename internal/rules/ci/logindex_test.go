package ci

import (
	"fmt"
	"strings"
	"testing"
)

func TestSeekFindsEveryLine(t *testing.T) {
	var log strings.Builder
	for i := range 2*logStride + 1 {
		fmt.Fprintln(&log, i)
	}
	index, err := IndexLog(strings.NewReader(log.String()), LogOptions{})
	if err != nil || index.Lines != 2*logStride+1 {
		t.Fatalf("got %+v, %v", index, err)
	}
	for line := range index.Lines {
		offset, skip := index.Seek(line)
		if got := strings.Fields(log.String()[offset:])[skip]; got != fmt.Sprint(line) {
			t.Errorf("line %d was found at %s", line, got)
		}
	}
}
