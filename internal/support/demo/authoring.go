package demo

import "revq/internal/support/fakehub"

// tend gives the user what an author works with: saved replies, another base, and reactions.
func tend(hub *fakehub.Hub, repo *fakehub.Repo, own *pull) {
	hub.SavedReplies = map[string]string{
		"Needs a test": "Thanks! Could you add a test that fails without this change?",
		"Rebase":       "This conflicts with `main` now. Could you rebase?",
		"Welcome":      "Thank you for your first contribution. I have started CI, and will review it this week.",
	}
	repo.Branch("release/v1", files{"VERSION": "1.0\n"})
	own.React(own.Body, "ROCKET", "sofia-r", "mei-lin").React("is not imported", "EYES", you)
}

// translateOnMain adds the file that the open translation adds too, so that the two conflict.
func translateOnMain(repo *fakehub.Repo) {
	repo.Advance("main", files{"README.zh.md": "# 模型集合\n"})
	repo.FailOnMain("Nightly", "download")
}
