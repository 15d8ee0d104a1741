package present

import (
	"strings"
	"testing"
)

func TestAGistReadsOnlyTheStartOfALongLine(t *testing.T) {
	body := strings.Repeat("\x01", 64<<10)
	if allocations := testing.AllocsPerRun(1, func() { Gist(body) }); allocations > 10_000 {
		t.Errorf("%.0f allocations", allocations)
	}
}
