package ci

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func indexOf(t testing.TB, system System, log string) *LogIndex {
	t.Helper()
	index, err := IndexLog(strings.NewReader(log), LogOptions{System: system})
	if err != nil {
		t.Fatal(err)
	}
	return index
}

var equalsRule = strings.Repeat("=", 70)

// samples map a log to its failures, each with its place after an @.
var samples = map[string]struct {
	log  string
	want []string
}{
	"pytest, which tells of a test three times": {`t/a.py::TestA::test_x[1 - 2] FAILED [ 50%]
t/a.py::test_ok[FAILED] PASSED
=== FAILURES ===
___ TestA.test_x[1 - 2] ___
_ _ _ _ _ _ _
t/a.py:7: in test_x
/usr/lib/python3.12/site-packages/lib.py:9: in call
E   KeyError: 'a key that the summary cuts'
--- Captured stdout call ---
kernel.cc:1:1: error: printed by the test
=== short test summary info ===
FAILED t/a.py::TestA::test_x[1 - 2] - KeyError: 'a k...
`, []string{"t/a.py::TestA::test_x[1 - 2]: KeyError: 'a key that the summary cuts' @t/a.py:7"}},

	"pytest, with one name in two files": {`=== FAILURES ===
___ test_x ___
E   assert 1
___ test_x ___
E   assert 2
FAILED a.py::test_x
FAILED b.py::test_x
`, []string{"a.py::test_x: assert 1", "b.py::test_x: assert 2"}},

	"pytest, when a file does not import": {`=== ERRORS ===
___ ERROR collecting t/a.py ___
E     File "/w/t/a.py", line 3
E       def (
E   SyntaxError: invalid syntax
=== short test summary info ===
ERROR t/a.py
ERROR    root:a.py:12 only a record of a logger
`, []string{"t/a.py: SyntaxError: invalid syntax @/w/t/a.py:3"}},

	"pytest-xdist, and reruns that passed": {`[gw1] [ 50%] FAILED a.py::test_x
=== RERUNS ===
___ test_flaky ___
E   assert 0
=== 1 failed ===
`, []string{"a.py::test_x"}},

	"pytest, with a failure that was expected": {`=== XFAILURES ===
___ test_known ___
E   assert 0
=== short test summary info ===
XFAIL a.py::test_known
`, nil},

	"pytest, with messages that look harmless": {`FAILED a.py::x - assert 'RUNNING' == ' PASSED'
FAILED a.py::y - RuntimeError: Engine core initialization failed
`, []string{"a.py::x: assert 'RUNNING' == ' PASSED'", "a.py::y: RuntimeError: Engine core initialization failed"}},

	"an old pytest, with a long name": {
		"=== FAILURES ===\n test_" + strings.Repeat("x", 75) + " \nE   assert 0\n",
		[]string{"test_" + strings.Repeat("x", 75) + ": assert 0"},
	},

	"gtest that aborts": {
		"[ RUN      ] A.B\nt: a.cc:3: f(): Assertion `n' failed.\n",
		[]string{"A.B: t: a.cc:3: f(): Assertion `n' failed."},
	},

	"linkers that do not say error": {`/usr/bin/ld: cannot find -lcudart
/usr/bin/ld: b.o:(.bss+0x0): multiple definition of 'n'
ld: symbol(s) not found for architecture arm64
build: cannot find a cache
`, []string{
		"ld: cannot find -lcudart", "ld: multiple definition of 'n'", "ld: symbol(s) not found for architecture arm64",
	}},

	"MSVC under nmake": {
		"cl : Command line error D8021 : invalid argument\nNMAKE : fatal error U1077: 'cl' : return code '0x2'\n",
		[]string{"cl: D8021 invalid argument"},
	},

	"a time is no place": {"2026-01-02 12:30:01: error: retrying\n", nil},

	"a banner is no test": {"___ welcome ___\nValueError: tolerated\n", nil},

	"unittest": {equalsRule + `
ERROR: test_load (t.Model.test_load)
Traceback (most recent call last):
  File "/w/t.py", line 5, in test_load
  File "/usr/lib/python3.12/json/decoder.py", line 3, in decode
json.decoder.JSONDecodeError: Expecting value
ERROR: a logger's own
` + equalsRule + `
FAIL: test_ops.test_by_nose
AssertionError: 1 != 2
FAILED (failures=1, errors=1)
`, []string{
		"test_load (t.Model.test_load): json.decoder.JSONDecodeError: Expecting value @/w/t.py:5",
		"test_ops.test_by_nose: AssertionError: 1 != 2",
	}},

	"gtest under ctest": {`3: [ RUN      ] Sum.Small
3: [       OK ] Sum.Small (0 ms)
3: [ RUN      ] All/Sum.Big/0
3: ../sum_test.cc:9: Failure
3: Value of: ok
3:   Actual: false
3:
3: [  FAILED  ] All/Sum.Big/0, where GetParam() = 4 (0 ms)
3: [  FAILED  ] 1 test, listed below:
3: [  FAILED  ] All/Sum.Big/0, where GetParam() = 4
1/2 Test #3: sums .......***Failed    0.03 sec
2/2 Test #4: pools ......***Exception: SegFault  0.10 sec
The following tests did not run:
	  5 - slow (Disabled)
The following tests FAILED:
	  3 - sums (Failed)
	  4 - pools (SEGFAULT)
`, []string{"All/Sum.Big/0: Value of: ok Actual: false @../sum_test.cc:9", "sums", "pools: SegFault"}},

	"ctest, which repeats a test until it passes": {`1/1 Test #1: once ...***Failed 0.1 sec
100% tests passed, 0 tests failed out of 1
1/2 Test #1: flaky ...***Failed 0.1 sec
2/2 Test #2: broken ...***Timeout 9.0 sec
The following tests FAILED:
	  2 - broken (Timeout)
Errors while running CTest
1/9 Test #1: last ...***Failed 0.1 sec
`, []string{"broken: Timeout", "last"}},

	"gtest on Windows is no compiler": {`[ RUN      ] A.B
C:\w\a_test.cc(9): error: Expected: x < 1
[  FAILED  ] A.B (1 ms)
`, []string{`A.B: Expected: x < 1 @C:\w\a_test.cc:9`}},

	"gtest that crashes": {"[ RUN      ] A.B\nSegmentation fault\n", []string{"A.B: Segmentation fault"}},

	"gcc and clang": {"a.cc:1:2: warning: no error: here\n\x1b[1ma.h:3:4: \x1b[31merror: \x1b[0mno 'x'\n" + `a.h:3:4: error: no 'x'
##[error]b.cc:5:10: fatal error: c.h: No such file
b.cc:(.text+0x5): undefined reference to 'f()'
ld.lld: error: undefined symbol: g
clang++: error: linker command failed with exit code 1
pip: error: not a compiler
`, []string{
		"a.h:3: no 'x' @a.h:3", "b.cc:5: c.h: No such file @b.cc:5",
		"ld: undefined reference to 'f()'", "ld.lld: undefined symbol: g",
	}},

	"nvcc": {`k.cu(7): error: identifier "n" is undefined
k.cu(8): error #20011-D: calling a host function
2 errors detected in the compilation of "k.cu".
nvcc fatal   : Unsupported gpu architecture 'compute_35'
`, []string{
		`k.cu:7: identifier "n" is undefined @k.cu:7`, "k.cu:8: #20011-D calling a host function @k.cu:8",
		"nvcc: Unsupported gpu architecture 'compute_35'",
	}},

	"MSVC, which repeats its errors at the end": {`  2>C:\My Work (x86)\a.cpp(12,5): error C2065: 'x': undeclared [C:\w\a.vcxproj]
a.obj : error LNK2019: unresolved external symbol f
a.exe : fatal error LNK1120: 1 unresolved externals
  C:\My Work (x86)\a.cpp(12,5): error C2065: 'x': undeclared [C:\w\a.vcxproj]
`, []string{
		`C:\My Work (x86)\a.cpp:12: C2065 'x': undeclared @C:\My Work (x86)\a.cpp:12`,
		"a.obj: LNK2019 unresolved external symbol f",
	}},
}

func TestFailuresAreListedOnce(t *testing.T) {
	for name, sample := range samples {
		var got []string
		for _, failure := range indexOf(t, GitHubActions, sample.log).Failures {
			text := failure.String()
			if failure.Place.Path != "" {
				text += " @" + failure.Place.String()
			}
			got = append(got, text)
		}
		if !slices.Equal(got, sample.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, sample.want)
		}
	}
}

func TestALongListSaysThatItIsCut(t *testing.T) {
	var log strings.Builder
	for i := range mostFailures + 1 {
		fmt.Fprintf(&log, "FAILED a.py::test_%d\n", i)
	}
	if index := indexOf(t, GitHubActions, log.String()); len(index.Failures) != mostFailures || !index.IsCut {
		t.Errorf("got %d failures, cut: %t", len(index.Failures), index.IsCut)
	}
}

func TestEachFailureIsOneErrorToStepTo(t *testing.T) {
	index := indexOf(t, GitHubActions, samples["pytest, with one name in two files"].log)
	if !slices.Equal(index.Errors, []int{2, 4}) {
		t.Errorf("got %v", index.Errors)
	}
}

func TestSectionsFold(t *testing.T) {
	for system, c := range map[System]struct {
		log  string
		want []Fold
	}{
		Buildkite: {"\x1b_bk;t=1\a~~~ Set up\nx\n--- a/f.py\n\x1b_bk;t=2\a+++ Test\ny\n", []Fold{{0, 3}, {3, 5}}},
		Jenkins: {
			"Started\n[Pipeline] { (Build)\nx\n[Pipeline] // stage\n[2026-01-02T03:04:05.678Z] [Pipeline] { (Test)\ny\n",
			[]Fold{{1, 4}, {4, 6}},
		},
		GitHubActions: {"--- no section\n##[group]a\n##[group]b\n##[endgroup]\n", []Fold{{1, 2}, {2, 4}}},
	} {
		if got := indexOf(t, system, c.log).Folds; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", system, got, c.want)
		}
	}
}

func TestStampsAreDroppedFromAnywhereInALine(t *testing.T) {
	if got := tidy("\x1b_bk;t=1\a10%\r\x1b_bk;t=2\aall \x1b_bk;t=3\adone\r\n"); got != "all done" {
		t.Errorf("got %q", got)
	}
}

func TestPlacesAreFoundAndMatched(t *testing.T) {
	paths := []string{"src/a.cc", "a.cc", "py/t/conftest.py", "go/t/conftest.py", "pkg/b.py"}
	for line, want := range map[string]string{
		"/home/runner/work/r/r/src/a.cc:3:1: error: x": "src/a.cc",
		"../../a.cc:3: Failure":                        "a.cc",
		`D:\a\r\src\a.cc(3,1): error C1`:               "src/a.cc",
		`  File "/venv/pkg/b.py", line 3, in f`:        "pkg/b.py",
		"t/conftest.py:3: in f":                        "py/t/conftest.py go/t/conftest.py",
		"/w/other/b.py:3: in f":                        "",
		"/w/xa.cc:3: in f":                             "",
	} {
		place, ok := PlaceIn(line)
		if got := strings.Join(place.MatchPaths(paths), " "); !ok || place.Line != 3 || got != want {
			t.Errorf("%s: %v is in %q, want %q", line, place, got, want)
		}
	}
	for _, line := range []string{"at 12:30:01", "https://example.org:443/x", "version 1.2:3"} {
		if place, ok := PlaceIn(line); ok {
			t.Errorf("%s names %v", line, place)
		}
	}
}

func TestWhichJobsFailAlike(t *testing.T) {
	signature := func(log string) string {
		index := indexOf(t, GitHubActions, log)
		diagnosis := Diagnosis{Cause: index.Cause, Headline: index.Headline(log), Failures: index.Failures}
		return diagnosis.Signature()
	}
	for _, c := range []struct {
		a, b    string
		isAlike bool
	}{
		{"FAILED a.py::x - ImportError: no 'k'", "FAILED b.py::y - ImportError: no 'k'", true},
		{"FAILED a.py::x - ImportError: no 'k'", "FAILED a.py::x - ImportError: no 'm'", false},
		{"FAILED a.py::x - assert 1.5 == 2", "FAILED a.py::x - assert 1.6 == 2", true},
		{"FAILED a.py::x - assert False", "FAILED a.py::y - assert False", false},
		{"/w/a.cc:3:1: error: no x", `D:\a.cc(3): error C2065: 'x': undeclared`, true},
		{"CUDA out of memory. Tried 20.00 MiB", "CUDA out of memory. Tried 1.50 MiB", true},
		{"nothing known", "nothing known", false},
	} {
		if isAlike := signature(c.a) != "" && signature(c.a) == signature(c.b); isAlike != c.isAlike {
			t.Errorf("%q and %q: alike is %t", c.a, c.b, isAlike)
		}
	}
}

func FuzzIndexLog(f *testing.F) {
	f.Add("\ufeff##[group]Run a\n##[endgroup]\n##[error]x\r\n\x1b_bk;t=1\a~~~ a\n[Pipeline] { (a)")
	for _, sample := range samples {
		f.Add(sample.log)
	}
	own := []*regexp.Regexp{regexp.MustCompile("regressed")}
	f.Fuzz(func(t *testing.T, log string) {
		PlaceIn(log)
		for _, system := range []System{GitHubActions, Buildkite, Jenkins} {
			index, err := IndexLog(strings.NewReader(log), LogOptions{System: system, Patterns: own})
			if err != nil {
				t.Fatal(err)
			}
			if part := index.Excerpt(80); index.Lines > 0 && (index.Error < part.Start || index.Error >= part.End) {
				t.Fatalf("the excerpt %v misses line %d", part, index.Error)
			}
			if offset, _ := index.Seek(index.Error); offset > int64(len(log)) {
				t.Fatalf("line %d is at %d, past the end", index.Error, offset)
			}
			for _, failure := range index.Failures {
				if failure.Cause == "" || !slices.Contains(index.Errors, failure.Line) || failure.Line >= index.Lines {
					t.Fatalf("%+v is not among the errors %v", failure, index.Errors)
				}
			}
			end := 0
			for _, fold := range index.Folds {
				if fold.Start < end || fold.End <= fold.Start || fold.End > index.Lines {
					t.Fatalf("the folds %v do not fit %d lines", index.Folds, index.Lines)
				}
				end = fold.End
			}
		}
	})
}
