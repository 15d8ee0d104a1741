package ci

import (
	"strings"
	"testing"
)

func passedStep(output string) string {
	return "##[group]Run x\nshell: bash\n##[endgroup]\n" + output + "\n"
}

func failedStep(output string) string {
	return passedStep(output) + "##[error]Process completed with exit code 1.\n"
}

func TestWhichErrorIsTheCause(t *testing.T) {
	const vllm = "FAILED a.py::x - RuntimeError: Engine core initialization failed"
	for name, c := range map[string]struct{ log, want string }{
		"an error in a step that passed": {passedStep("OSError: no cache") + failedStep("2 files to reformat"), ""},
		"an error in a later step":       {failedStep("error: unformatted") + passedStep("KeyError: 1"), "error: unformatted"},
		"a probe of the compiler": {
			passedStep("probe.c:1:1: error: no AVX") + failedStep("FAILED a.py::x - assert 0"), "assert 0",
		},
		"tests that a later step judges": {passedStep("FAILED a.py::x - assert 0") + failedStep(""), "assert 0"},
		"an action that fails":           {"##[error]no such image\n" + failedStep(""), "no such image"},
		"no step that is known to fail":  {passedStep("KeyError: 1") + passedStep(""), "KeyError: 1"},
		"the reason for a skip":          {"SKIPPED [1] a.py:3: CUDA error: none\nKeyError: 1", "KeyError: 1"},
		"pip's warning":                  {"ERROR: pip's dependency resolver does not currently take", ""},
		"the output of a test that passed": {
			"=== PASSES ===\nCUDA error: caught\n=== 1 failed ===\nFAILED a.py::x - assert 0", "assert 0",
		},
		"a worker that died":      {"(Engine pid=3) ValueError: no memory\n" + vllm, "ValueError: no memory"},
		"a worker that said none": {vllm, "RuntimeError: Engine core initialization failed"},
		"a sanitizer":             {"WARNING: ThreadSanitizer: data race", "WARNING: ThreadSanitizer: data race"},
		"a signal":                {"Bus error (core dumped)", "Bus error (core dumped)"},
	} {
		index := indexOf(t, GitHubActions, c.log)
		if got := index.Headline(strings.Split(c.log, "\n")[index.Error]); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFullDiskIsNoLostRunner(t *testing.T) {
	if got := indexOf(t, Jenkins, "OSError: [Errno 28] No space left on device").Cause; got != DiskFull {
		t.Errorf("got %q", got)
	}
}
