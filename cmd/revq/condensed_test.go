package main

import (
	"strings"
	"testing"

	"revq/internal/support/demo"
)

const mechanicalPull = "lumen-ml/evals#731"

func TestTheCondensedDiffSaysWhatItLeavesOut(t *testing.T) {
	u := demoUser(t)
	out, _ := u.run(exitDone, "diff", mechanicalPull, "--condensed")
	holds(t, out,
		"# 27 of 451 lines to read\n# ODD ONE OUT, replaced: macro_f1 → accuracy",
		"# replaced: article_body → body; 124 lines in 62 files, none skipped",
		"# nothing left to read in evals/cli.py\n",
		"copy from evals/models/boreal.py\n",
		"+def bootstrap(metric, answers, targets, rounds=100, seed=0):\n")
	same(t, strings.Count(out, "+metric: accuracy\n"), "4")
	same(t, strings.Count(out, "+prompt: "), "1")
	whole, _ := u.run(exitDone, "diff", mechanicalPull)
	same(t, strings.Count(whole, "+prompt: "), "62")
}

func TestViewAndAnApprovalCountWhatIsLeftToRead(t *testing.T) {
	u := demoUser(t)
	out, _ := u.run(exitDone, "view", mechanicalPull, "--jq", ".reading")
	same(t, out, `{"changed":451,"shown":27}`+"\n")
	_, notes := u.run(exitDone, "approve", mechanicalPull)
	holds(t, notes, "not viewed: 66 of 66 files, with 451 changed lines")
}

func TestTheInboxLearnsWhatIsLeftToRead(t *testing.T) {
	u := demoUser(t)
	s := u.open().sees("85 of 451 lines to read, before copies").press("d").sees("27 of 451 lines to read")
	s.press("]v").sees("1 of 66 files viewed").press("a").sees("not viewed: 65 of 66 files, with 387 changed lines")
	s.press("nq").sees(`Diff +22 of 451 lines to read *\n`)
}

func TestRowsSortByWhatIsLeftToRead(t *testing.T) {
	u := newUser(t, demo.New(), "queries: [{name: Short, search: 'repo:lumen-ml/evals repo:orbitnet/kernels', sort: reading}]\n")
	out, _ := u.run(exitDone, "list", "short", "--limit", "2", "--jq", "[.[].number]")
	same(t, out, "[2188,2203]\n")
}
