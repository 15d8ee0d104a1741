# A maintainer's morning across several ML repos, left to right.
repos:
  - onnx/onnx
  - microsoft/onnxruntime
  - huggingface/tokenizers
  - vllm-project/vllm

queries:
  - name: Your turn
    search: turn:me
  - name: Only rebased # select them with space, and approve again
    search: reviewed-by:@me stale:mine stale:rebased
  - name: Changed since
    search: reviewed-by:@me stale:mine stale:changed
  - name: Needs my review
    search: review-requested:@me -is:draft
    sort: waiting
  - name: My files # the shortest read first
    search: codeowner:me -is:draft
    sort: reading
  - name: Ready to land
    search: involves:@me merge:ready ci:passing
  - name: Red releases
    search: base:rel-1.20.0 ci:failing
    repos: [onnx/onnx]
    columns: [pr, title, base, review, ci, flags, age]
  - name: New and odd
    search: created:>-7d hidden:warning
  - name: Mine
    search: author:@me

repo_paths:
  '*/*': ~/src/{repo}

commands:
  - key: Q
    name: diff since my review, in delta
    run: revq diff --since-review "$REVQ_REPO#$REVQ_NUMBER" | delta --paging always

signoff_as: Ada Lee <ada@example.com>

conventions:
  - repo: huggingface/tokenizers
    log_patterns: ['^thread .* panicked at']
