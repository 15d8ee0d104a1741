package demo

import (
	"fmt"
	"strings"
	"time"

	"revq/internal/support/fakehub"
)

// Fleet builds a GitHub of any size, for benchmarks. Its repositories are fleet/repo-0 and so on;
// one pull request in 50 awaits the user's review.
func Fleet(repos, pulls int) *fakehub.Hub {
	hub := fakehub.New(you)
	hub.Ago(time.Duration(pulls) * time.Hour)
	all := make([]*fakehub.Repo, repos)
	for i := range all {
		all[i] = hub.Repo(fmt.Sprint("fleet/repo-", i), files{"src/loop.py": loop})
	}
	verbs, nouns := strings.Fields("Fix Speed-up Document Refactor Test Remove Add"), strings.Fields("tokenizer softmax scheduler checkpoint loader exporter sampler profiler quantizer")
	for n := range pulls {
		p := pull{Number: n/repos + 1, Title: fmt.Sprintf("%s the %s for model %d", verbs[n%len(verbs)], nouns[n%len(nouns)], n), Author: fmt.Sprint("dev-", n%97), Body: "A change."}
		if n%50 == 0 {
			p.Requested = []string{you}
		}
		opened := all[n%repos].Open(p, files{"src/loop.py": edit(loop, "warmup=100", fmt.Sprint("warmup=", 101+n))}).Pass("CI", unitTests...)
		if n%7 == 0 {
			opened.Run(job{Workflow: "GPU", Name: "train", State: []string{"FAILURE", "PENDING"}[n%2]})
		}
	}
	hub.Ago(0)
	return hub
}
