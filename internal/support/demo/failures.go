package demo

import (
	"fmt"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/support/fakehub"
)

// CIServers names the demo's Jenkins and Buildkite. It is no part of Config, which is also used
// with the Hub behind a real socket, where that name would be looked up on the network.
var CIServers = conventions.Convention{
	Repo: "orbitnet/kernels",
	Logs: []conventions.LogSource{
		{Kind: ci.Jenkins, Origin: fakehub.CIOrigin},
		{Kind: ci.Buildkite, Origin: fakehub.CIOrigin},
	},
}

// jenkinsJob is a run whose console is on the demo's Jenkins. If it fails, it is in the compiler.
func jenkinsJob(p *pull, name, state string) job {
	console := jenkinsCheckout + jenkinsBuildPassed
	if state == "FAILURE" {
		console = jenkinsCheckout + jenkinsFailures[p.Number] + jenkinsBuildFailed
	}
	build := fakehub.JenkinsBuild(fmt.Sprintf("%s/job/PR-%d", name, p.Number), 1, console)
	return job{Name: "jenkins/" + name, State: state, Build: build}
}

const jenkinsCheckout = `Started by an update of the pull request
[Pipeline] { (Checkout)
Fetching orbitnet/kernels
Merging the target branch
[Pipeline] // stage
[Pipeline] { (Configure)
-- The CUDA compiler identification is NVIDIA 12.8.93
-- Build files have been written to: /workspace/build
[Pipeline] // stage
[Pipeline] { (Build)
[1/3] Building CXX object src/dispatch.cc.o
[2/3] Building CUDA object src/softmax.cu.o
`

const jenkinsBuildPassed = `[3/3] Linking CXX shared library liborbit.so
[Pipeline] // stage
Finished: SUCCESS
`

// jenkinsFailures are by the number of the pull request.
var jenkinsFailures = map[int]string{
	2188: "/workspace/src/dispatch.cc:3:10: fatal error: cutlass/gemm/launch.h: No such file or directory\n",
	2203: `FAILED: src/softmax.cu.o
/workspace/src/softmax.cu(5): error: identifier "row_max" is undefined
    const float top = row_max(x, n);
                      ^
/workspace/src/softmax.cu(8): error: more than one operator "/" matches these operands
2 errors detected in the compilation of "/workspace/src/softmax.cu".
`,
}

const jenkinsBuildFailed = `ninja: build stopped: subcommand failed.
[Pipeline] // stage
ERROR: script returned exit code 1
Finished: FAILURE
`

// failEverywhere fails a dozen shards in one way, one more in another, and two jobs of a Buildkite build.
func failEverywhere(p *pull) {
	const shards = 12
	const name = "test (linux-jammy, cuda-12.8, python-3.12, %s, runner-gpu-large)"
	for shard := 1; shard <= shards; shard++ {
		part := fmt.Sprintf("shard %02d of %d", shard, shards)
		log := strings.ReplaceAll(importFailure, "{file}", fmt.Sprintf("tests/test_ops_%02d.py", shard))
		p.Run(job{Workflow: "GPU", Name: fmt.Sprintf(name, part), State: "FAILURE", Log: log})
	}
	p.Run(job{Workflow: "GPU", Name: fmt.Sprintf(name, "distributed"), State: "FAILURE", Log: outOfMemory})
	p.Run(job{Name: "buildkite/kernels", State: "FAILURE", Build: fakehub.BuildkiteBuild("orbitnet", "kernels", 4411,
		job{Name: "format", State: "SUCCESS"},
		job{Name: "C++ tests on A100", Log: gtestFailure},
		job{Name: "Windows build", Log: msvcFailure},
	)})
}

const importFailure = `==================================== ERRORS ====================================
____________________ ERROR collecting {file} ____________________
{file}:3: in <module>
    import orbit_ext
E   ImportError: liborbit.so: undefined symbol: cutlass::gemm::launch
=========================== short test summary info ============================
ERROR {file}
=============================== 1 error in 2.31s ===============================
##[error]Process completed with exit code 2.
`

const outOfMemory = `Starting 8 workers
[rank3]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB
##[error]Process completed with exit code 1.
`

const gtestFailure = `~~~ Preparing working directory
Cloning orbitnet/kernels
--- Build
[3/3] Linking CXX executable softmax_test
+++ Test
[ RUN      ] Softmax.SumsToOne
[       OK ] Softmax.SumsToOne (12 ms)
[ RUN      ] Softmax.LargeInputs
../src/softmax.cu:6: Failure
Value of: isfinite(sum)
  Actual: false
Expected: true
[  FAILED  ] Softmax.LargeInputs (3 ms)
🚨 Error: The command exited with status 1
`

const msvcFailure = `~~~ Preparing working directory
Cloning orbitnet/kernels
+++ Build
C:\agent\kernels\src\softmax.cu(1): fatal error C1083: Cannot open include file: 'cuda_fp16.h'
🚨 Error: The command exited with status 2
`
