package ci

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/safetext"
)

func TestNamesAreCutWhereTheyAreAlike(t *testing.T) {
	got := ShortNames([]string{
		"Test (ubuntu-24.04, 3.12, Internal, debug=0, onnx_ml=1)",
		"Test (ubuntu-24.04, 3.14, Internal, debug=0, onnx_ml=1)",
		"Test (macos-14, 3.14, Internal, debug=0, onnx_ml=1)",
		"lint",
	}, 28)
	want := []string{"Test (ubuntu-24.04, 3.12, …", "Test (ubuntu-24.04, 3.14, …", "Test (macos-14, 3.14, …", "lint"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheJobsOfAMatrixNeverReadTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		axes := random.Perm(12)[:3]
		var names []string
		for combination := range 8 {
			values := make([]int, 12)
			for bit, axis := range axes {
				values[axis] = combination >> bit & 1
			}
			name := "test ("
			for axis, value := range values {
				name += fmt.Sprintf("%c=%d, ", 'a'+axis, value)
			}
			names = append(names, name+"end)")
		}
		width := 24 + random.IntN(40)
		short := ShortNames(names, width)
		isTooWide := func(name string) bool { return safetext.Width(name) > width }
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) < len(names) || slices.ContainsFunc(short, isTooWide) {
			t.Fatalf("at %d columns: %q", width, short)
		}
	}
}

func TestWhatIsKnownOfTheBase(t *testing.T) {
	base := BaseRuns([]Job{
		{Name: "buildkite/ci/gpu", State: Failing}, {Name: "lint", State: Passing}, {Name: "docs", State: Skipped},
	})
	for name, want := range map[string]State{"buildkite/ci/pr/gpu": Failing, "lint": Passing, "docs": None, "new": None} {
		jobs := []Job{{Name: name, State: Failing}}
		if blame := WithBlame(jobs, base, nil)[0].Blame; blame.Base.State != want || blame.OnBase != (want == Failing) {
			t.Errorf("%s: got %+v, want %s", name, blame, want)
		}
		if blame := WithBlame(jobs, nil, nil)[0].Blame; blame != (Blame{}) {
			t.Errorf("%s: %+v is claimed of a base that was not read", name, blame)
		}
	}
}

func TestANameWithNoSpacesIsCutWhereItIsAlike(t *testing.T) {
	got := ShortNames([]string{"linux_jammy_cuda12_py310_gcc11_debug", "linux_jammy_cuda12_py311_gcc11_debug"}, 16)
	if !strings.Contains(got[0], "py310") || safetext.Width(got[0]) > 16 {
		t.Errorf("got %q", got)
	}
}
