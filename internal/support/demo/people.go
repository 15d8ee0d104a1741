package demo

import (
	"time"

	"revq/internal/support/fakehub"
)

// bumps are two updates that can be approved and merged together.
func bumps(hub *fakehub.Hub, repo *fakehub.Repo) {
	repo.Advance("main", files{"requirements.txt": "regex==2025.9.1\n", "requirements-dev.txt": "pytest==8.4.1\n"})
	for i, bump := range []struct{ title, path, pin string }{
		{"Bump regex from 2025.9.1 to 2025.11.3", "requirements.txt", "regex==2025.11.3\n"},
		{"Bump pytest from 8.4.1 to 8.4.2", "requirements-dev.txt", "pytest==8.4.2\n"},
	} {
		hub.Ago(11 * day)
		opened := pull{Number: 381 + i, Title: bump.title, Author: "dependabot[bot]", Labels: []string{"dependencies"}}
		opened.Requested = []string{you}
		opened.Body = "<details><summary>Release notes</summary>\n\n- Supports Python 3.14 (#&#8203;571)\n\n</details>"
		repo.Open(opened, files{bump.path: bump.pin}).Pass("CI", unitTests...)
	}
}

// askedToMerge is a pull request that the user has approved, and that only a mention brings back.
func askedToMerge(hub *fakehub.Hub, repo *fakehub.Repo) {
	hub.Ago(2 * day)
	opened := pull{Number: 416, Title: "Say how to resume a run", Author: "amara-o", Body: "Asked for twice this week."}
	p := repo.Open(opened, files{"docs/resuming.md": "# Resuming a run\n\nPass `--resume` with its folder.\n"})
	p.Pass("CI", unitTests...).Review(you, "APPROVED", "")
	hub.Ago(9 * time.Hour)
	p.Comment("amara-o", "@you can you merge this today? The release notes link to it.")
}
