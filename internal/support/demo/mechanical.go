package demo

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/internal/support/fakehub"
)

const taskTemplate = `task: topics_%[1]s
dataset: lumen-ml/world-news
config: %[1]s
split: test
shots: 5
prompt: "{{article_body}}\n\nTopic:"
group: world_news
choices: [business, health, politics, science, sport]
target: topic
max_length: 2048
metric: macro_f1
contamination_query: article_body
`

var taskLanguages = strings.Fields(`am ar az bg bn ca cs cy da de el en es et eu fa fi fr ga gu ha he hi hr hu hy
	id ig is it ja ka kk km ko lt lv mr ms my nb ne nl pl pt ro ru si sk so sv sw ta te th tr uk ur vi yo zh zu`)

// rescoredLanguages are the tasks whose metric the pull request changes without a word.
var rescoredLanguages = []string{"am", "ha", "so", "yo"}

const refactorBody = `Version 3 of the data set renamed ` + "`article_body` to `body`" + `, so every topic task now fails to load.

- [x] rename the field in all the tasks
- [x] move the metrics out of the runner, unchanged
- [x] add Tundra, which is Boreal with a longer context

> [!NOTE]
> It looks big, but it is all mechanical. No score should move.`

// evals has the pull request that the demo opens on: a rename, a move, a copy and a rewrap, with an edit in three.
func evals(hub *fakehub.Hub) {
	base := withTree("evals", nil)
	change := files{}
	for _, language := range taskLanguages {
		path := "tasks/topics/" + language + ".yaml"
		base[path] = fmt.Sprintf(taskTemplate, language)
		change[path] = edit(base[path], "article_body", "body")
		if slices.Contains(rescoredLanguages, language) {
			change[path] = edit(change[path], "macro_f1", "accuracy")
		}
	}
	repo := newRepo(hub, "lumen-ml/evals", base)
	repo.NeedsApproval = true

	hub.Ago(9 * time.Hour)
	refactor := repo.Open(pull{
		Number: 731, Title: "Follow the data set's new field name", Author: "jonas-w", Branch: "world-news-v3",
		Requested: []string{you}, Body: refactorBody,
	}, change)
	refactor.Push("Give the metrics a module of their own", moveMetrics(base["evals/runner.py"]))
	hub.Ago(12 * time.Minute)
	refactor.Push("Add Tundra", files{
		"evals/models/tundra.py": edit(base["evals/models/boreal.py"],
			"Boreal", "Tundra", "boreal", "tundra", "8192", "131072"),
		"evals/cli.py": edit(base["evals/cli.py"],
			`(prog="evals", `, "(\n        prog=\"evals\",\n        ",
			`tasks.", allow_abbrev=False)`, "tasks.\",\n        allow_abbrev=False\n    )"),
	}).Pass("CI", unitTests...)
}

func moveMetrics(runner string) files {
	start := strings.Index(runner, "def accuracy")
	end := strings.Index(runner, "def batches")
	metrics := runner[start:end]
	const header = "import collections\nimport math\nimport random\nimport statistics\n\n\n"
	return files{
		"evals/metrics.py": header + strings.TrimSpace(edit(metrics, "rounds=1000", "rounds=100")) + "\n",
		"evals/runner.py": edit(runner,
			metrics, "",
			"import collections\n", "",
			"import math\nimport random\nimport statistics\n", "",
			"from evals.tasks", "from evals.metrics import METRICS, bootstrap\nfrom evals.tasks"),
	}
}
