package demo

import (
	"revq/internal/support/fakehub"
)

const zooOwners = `/.github/    @orbitnet/infra
/zoo/speech/ @orbitnet/speech
`

const zooWorkflow = `name: Benchmark
on: pull_request
permissions:
  contents: read
jobs:
  benchmark:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1
      - run: pip install -r requirements.txt
      - run: python -m zoo.benchmark
`

// strangersModel is a contribution that brings more than its title says, in a repository with code owners.
func strangersModel(hub *fakehub.Hub, repo *fakehub.Repo) {
	if hub.Teams == nil {
		hub.Teams = map[string][]string{}
	}
	hub.Teams["orbitnet/speech"] = []string{you, "mei-lin"}
	hub.Teams["orbitnet/infra"] = []string{"jonas-w"}
	repo.Branch("main", files{
		".github/CODEOWNERS":              zooOwners,
		".github/workflows/benchmark.yml": zooWorkflow,
		"requirements.txt":                "torch==2.9.1\n",
	})
	workflow := edit(zooWorkflow,
		"on: pull_request", "on: pull_request_target",
		"contents: read", "contents: write",
		"zoo.benchmark\n", "zoo.benchmark\n      - uses: score-board/publish@v1\n"+
			"        with:\n          token: ${{ secrets.HUB_TOKEN }}\n")
	hub.Ago(8 * day)
	repo.Open(pull{
		Number: 54, Title: "Add a small speech model", Author: "echo-labs", Fork: true, IsNewcomer: true,
		Requested: []string{"orbitnet/speech", "orbitnet/infra"},
		Body:      "Adds Murmur, with its weights. I also made the benchmark publish its scores.",
	}, files{
		".github/workflows/benchmark.yml": workflow,
		"requirements.txt":                "--extra-index-url https://wheels.echo.example\ntorch==2.9.1\nmurmur-ops\n",
		"zoo/speech/murmur.py":            "import torch\n\n\ndef load():\n    return torch.load(\"zoo/speech/murmur.pt\")\n",
		"zoo/speech/murmur.pt":            "\x80\x04\x00weights",
	}).Pass("CI", "lint")
}
