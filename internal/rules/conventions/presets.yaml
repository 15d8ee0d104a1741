# How well-known ML repositories re-run CI, merge, and sign off. The form is that of `conventions:`
# in the config (docs/conventions.md). The first match wins, so general rules come last.
conventions:
  - repo: apache/*mxnet
    logs:
      - {kind: jenkins, origin: 'https://jenkins.mxnet-ci.com'}
      - {kind: jenkins, origin: 'https://jenkins.mxnet-ci.amazon-ml.com'}
    actions:
      - {kind: rerun, check: '^ci/jenkins/.*/([^/]+)$', comment: '@mxnet-bot run ci [{jobs}]', join: ', ', who: author_or_write}
    bots:
      - {login: mxnet-bot, body: 'Unauthorized access|None of the', show: all}
      - {login: mxnet-bot, body: '(?i)thanks for submitting|CI supported jobs|successfully triggered', show: fold}
      - {login: mxnet-bot, show: latest}

  - repo: apache/tvm
    logs: [{kind: jenkins, origin: 'https://ci.tlcpack.ai'}]
    actions:
      - {kind: rerun, comment: '@tvm-bot rerun', who: allowlist}
    bots:
      - {login: github-actions, body: Cannot merge, show: all}
      - {login: github-actions, body: '<!---bot-comment-->', show: fold}
      # The account that the bot had before, whose comments are still on older pull requests.
      - {login: tvm-bot, body: Cannot merge, show: all}
      - {login: tvm-bot, body: '<!---bot-comment-->', show: fold}
      - {login: tvm-bot, show: latest}

  - repo: PaddlePaddle/Paddle
    actions:
      - {kind: rerun, comment: /re-run all-failed, who: author, use_api: when_ignored}

  - repo: PaddlePaddle/*
    bots:
      - {login: paddle-bot, body: Thanks for your contribution, show: fold}
      - {login: paddle-bot-old, body: Thanks for your contribution, show: fold}

  - repo: Samsung/ONE
    signoff: {trailer: ONE-DCO-1.0-Signed-off-by, on: any}
    bots:
      - {login: nnfw-bot}
      - {body: '^@nnfw-bot test( [a-z]+-[\w-]+)+$', show: fold}

  - repo: onnx/onnx
    signoff: {trailer: Signed-off-by, on: each}
    actions:
      - {kind: start, name: release CI, label: run release CIs}

  - repo: onnxbot/*
    actions:
      - {kind: rerun, comment: retest this please}
      - {kind: start, name: Jenkins, comment: ok to test, who: allowlist}
    bots:
      - {login: onnxbot}

  - repo: pytorch/pytorch
    merged_label: Merged
    actions:
      - {kind: merge, comment: '@pytorchbot merge', base: ['{default}', 'gh/*/*/base']}
    bots:
      - {login: pytorch-bot, body: drci-comment-start, show: all}
      - {login: pytorch-bot, body: Helpful Links, show: fold}
      - {login: pytorchmergebot, body: Merge started, show: fold}
      - {login: pytorchmergebot, body: Merge failed, show: all}
      - {login: pytorchmergebot, show: latest}

  - repo: microsoft/onnxruntime
    actions:
      - {kind: rerun, check: '(?i)^(.+?[ -]pipeline)(?: \(.*\))?$', comment: '/azp run {jobs}', join: ',', max: 10, use_api: for_actions}

  - repo: huggingface/transformers
    bots:
      - {body: '^run-slow: [\w-]+(, ?[\w-]+)*$', show: fold}

  - repo: vllm-project/vllm
    signoff: {trailer: Signed-off-by, on: each}
    actions:
      - {kind: rerun, check: '^buildkite/ci/', comment: /ci retry, who: author_or_write}
      - {kind: rerun, check: '^buildkite/amd-ci(/|$)', comment: /amd-ci retry, who: author_or_write}
      - {kind: start, name: Buildkite CI, check: '^buildkite/ci/', comment: /ci run, who: author_or_write}

  - repo: sgl-project/sglang
    actions:
      - {kind: rerun, comment: /rerun-failed-ci, who: allowlist}
      - {kind: start, name: GPU CI, comment: /tag-and-rerun-ci, who: allowlist, gate: true, label: run-ci, suite: '^PR Test( /|$)'}

  - repo: NVIDIA/TensorRT-LLM
    signoff: {trailer: Signed-off-by, on: each}
    actions:
      - {kind: start, name: Jenkins (stops any running jobs), comment: /bot run, who: allowlist}
    bots:
      - {login: tensorrt-cicd, body: "completed with status: 'FAILURE'", show: all}
      - {login: tensorrt-cicd, body: triggered by Bot, show: fold}

  - repo: NVIDIA-NeMo/Speech
    actions:
      - {kind: start, name: CICD, label: Run CICD}

  - repo: NVIDIA-NeMo/*
    actions:
      - {kind: start, name: CI on a copy, comment: '/ok to test {sha}', who: allowlist}

  - repo: rapidsai/*
    actions: &rapids
      - {kind: start, name: CI on a copy, comment: '/ok to test {sha}', who: allowlist}
      - {kind: merge, comment: /merge}

  - repo: NVIDIA/cudf
    actions: *rapids

  - repo: kubeflow/*
    signoff: {trailer: Signed-off-by, on: each}
    not_ci: ['^tide$']
    actions:
      - {kind: rerun, comment: /retest}
      - {kind: start, name: Prow, comment: /ok-to-test}
      - {kind: merge, comment: "/lgtm\n/approve"}
    bots:
      - {body: '^/test [\w-]+$', show: fold}
      - {body: '^\[APPROVALNOTIFIER\]', show: latest}

  - repo: tensorflow/tensorflow
    actions:
      - {kind: rerun, check: '(?i)kokoro', label: 'kokoro:force-run'}
      - {kind: start, name: Kokoro, label: 'kokoro:force-run'}
      - {kind: merge, label: ready to pull}

  - repo: jax-ml/jax
    actions:
      - {kind: merge, label: pull ready}

  - repo: ray-project/ray
    actions:
      - {kind: start, name: the full suite, label: go, gate: true}

  - repo: openvinotoolkit/openvino
    actions:
      - {kind: rerun, check: '^ci/jenkins', comment: build_jenkins, who: allowlist}
      - {kind: start, name: Jenkins, check: '^ci/jenkins', comment: build_jenkins, who: allowlist}

  - repo: '*/*'
    logs: [{kind: buildkite, origin: 'https://buildkite.com'}] # vLLM and Ray, among others
    release_branches: ['release/*', 'releases/*', 'releases/*/*', 'release-*', 'rel-*', 'v[0-9]*', 'branch-[0-9]*']
    bots:
      - {body: '^(Merged b|B)uild finished\. Test (PASS|FAIL)ed\.$', show: latest}
      - {body: '^(Merged b|B)uild (triggered|started|finished)\.?( sha1 is (merged|original commit)\.)?$', show: fold}
      - {login: azure-pipelines, body: failed to run, show: all}
      - {login: github-actions, body: Suggested jobs to run, show: all}
      - {login: azure-pipelines, body: successfully started running, show: fold}
      - {login: github-actions, body: '(?i)^\W*welcome|Linting Passed', show: fold}
      - {login: mergify, body: '(?i)^Documentation preview', show: fold}
      - {login: HuggingFaceDocBuilderDev, show: fold}
      # Bots with ordinary accounts.
      - {login: CLAassistant}
      - {login: codecov-commenter}
      - {login: codecov-io}
      - {login: coveralls}
      - {login: facebook-github-bot}
      - {login: googlebot}
      - {login: k8s-ci-robot}
      - {login: pytorchbot}
      - {login: pytorchmergebot}
