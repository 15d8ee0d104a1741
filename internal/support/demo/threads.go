package demo

import (
	"time"

	"revq/internal/support/fakehub"
)

const checkpoint = `import os

import torch


def save(model, optimizer, step, folder):
    path = os.path.join(folder, f"step-{step}.pt")
    state = {"model": model.state_dict(), "step": step}
    torch.save(state, path)
    return path


def prune(folder, keep=3):
    names = sorted(os.listdir(folder))
    for name in names[:-keep]:
        os.remove(os.path.join(folder, name))
`

func botFinding(headline, advice string) string {
	return "_Possible fault_ | _Minor_\n\n<details><summary>How this was found</summary>\n\n" +
		"Searched the repository for callers, and read two of them.\n\n</details>\n\n**" + headline + "**\n\n" + advice
}

// secondRound is a pull request whose author has answered the user's review, among a review bot's findings.
func secondRound(hub *fakehub.Hub, repo *fakehub.Repo) {
	const path = "trainer/checkpoint.py"
	hub.Ago(4 * day)
	p := repo.Open(pull{
		Number: 421, Title: "Save checkpoints, and keep the last three", Author: "sofia-r", Branch: "checkpoints",
		Body:    "A run that is pre-empted can now carry on from its last checkpoint.",
		Message: "Save checkpoints\n\nA pre-empted run lost up to a day of work.",
	}, withTree("trainer-421", files{path: checkpoint}))
	p.Comment("lint-owl[bot]", "<details><summary>Walkthrough</summary>\n\nAdds `save` and `prune`.\n\n</details>")
	p.Review("lint-owl[bot]", "COMMENTED", "",
		place{Path: path, Line: 7, Body: botFinding("The folder may not exist.", "Make it before the first save.")},
		place{Path: path, Line: 15, Body: botFinding("keep=0 removes nothing.", "A slice to -0 is empty.")})
	p.Comment("passer-by", "Any news?").Minimize("Any news?", "off-topic")

	hub.Ago(3 * day)
	p.Review(you, "CHANGES_REQUESTED", "Useful. Three things first.",
		place{Path: path, Line: 3, Body: "Is torch needed at import time?"})
	p.Reply("sofia-r", "Yes, for `torch.save`.", true)
	p.Review(you, "COMMENTED", "",
		place{Path: path, Line: 8, Body: "The optimizer's state has to be saved too, or the moments start again."},
		place{Path: path, Line: 14, Body: "This sorts step-1000 before step-200."})

	hub.Ago(3 * time.Hour)
	withOptimizer := edit(checkpoint, `"step": step}`, `"optimizer": optimizer.state_dict(), "step": step}`)
	p.Push("Save the optimizer too", files{path: withOptimizer}).Pass("CI", unitTests...)
	p.Answer("optimizer's state", "sofia-r", "Done.").React("Done.", "THUMBS_UP", "jonas-w")
	p.Answer("step-1000", "sofia-r", "Would you pad the number, or sort by time?")
}
