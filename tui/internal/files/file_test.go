package files

import (
	"fmt"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

func TestALongNotebooksJSONIsParsedOnlyWhenItIsShown(t *testing.T) {
	const lines = 20_000
	patch := fmt.Sprintf("@@ -0,0 +1,%d @@\n", lines) + strings.Repeat("+"+strings.Repeat("x", 99)+"\n", lines)
	f := newFile(&diff.File{Path: "a.ipynb", Patch: patch}, false)
	if f.text.hunks != nil {
		t.Error("it was parsed at once")
	}
	f.isRaw = true
	f.buildSections(false)
	if len(f.sections) != 1 || len(f.sections[0].lines) != lines {
		t.Errorf("raw, it has %d sections, and says %v", len(f.sections), f.remarks())
	}
}
