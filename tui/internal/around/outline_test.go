package around

import (
	"strings"
	"testing"

	"revq/internal/rules/outline"
)

func TestALongScopeIsCutBeforeTheName(t *testing.T) {
	var change outline.Change
	change.Scope = "TestReferenceEvaluatorShapeAnnotationChecking."
	change.Name = "test_initializer_default_input_mismatch"
	got := scopedName(&change, 55)
	if got.Width() != 55 || !strings.HasSuffix(got.String(), "."+change.Name) {
		t.Errorf("got %s", got)
	}
}
