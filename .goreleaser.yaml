version: 2
project_name: revq
before:
  hooks:
    - sh -c 'mkdir -p completions && for shell in bash zsh fish powershell; do go run ./cmd/revq completion $shell > completions/revq.$shell; done'
builds:
  - main: ./cmd/revq
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ['-s -w -X main.version={{ .Version }} -X main.commit={{ .FullCommit }}']
archives:
  - id: revq
    formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    files: [README.md, LICENSE, docs/*, completions/*]
  # `gh extension install` looks for bare binaries whose names end in OS-ARCH.
  - id: gh-extension
    formats: [binary]
    name_template: 'gh-revq_{{ .Os }}-{{ .Arch }}'
checksum:
  name_template: checksums.txt
