package main

import "testing"

func TestLogsOutsideGitHub(t *testing.T) {
	u := demoUser(t)
	out, _ := u.run(exitDone, "--demo", "logs", "orbitnet/kernels#2188", "buildkite/kernels", "--failures")
	same(t, out, "Softmax.LargeInputs: Value of: isfinite(sum) Actual: false Expected: true\n"+
		`C:\agent\kernels\src\softmax.cu:1: C1083 Cannot open include file: 'cuda_fp16.h'`+"\n")
	out, _ = u.run(exitDone, "--demo", "logs", "orbitnet/kernels#2203", "jenkins/unix-gpu")
	holds(t, out, `identifier "row_max" is undefined`)
	_, notes := u.run(exitFailed, "logs", "orbitnet/kernels#2203", "jenkins/unix-gpu")
	holds(t, notes, "in the config: - {repo: orbitnet/kernels, logs: [{kind: jenkins, origin: 'https://ci.example'}]}")
	out, _ = u.run(exitDone, "view", "orbitnet/kernels#2203")
	holds(t, out, "the base never ran it")
}
