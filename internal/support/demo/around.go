package demo

import (
	"fmt"

	"revq/internal/support/fakehub"
)

var firstArena = edit(arena, "= 16", "= 8")

// alignArena is a merged pull request, for blame to lead to. It returns a permalink to the code that it left.
func alignArena(hub *fakehub.Hub, repo *fakehub.Repo) (permalink string) {
	hub.Ago(60 * day)
	merged := repo.Open(pull{
		Number: 1088, Title: "Align arena allocations to 16 bytes", Author: "sofia-r",
		Body: "SSE loads need 16. Anything wider wastes memory on small tensors.",
	}, files{"src/arena.rs": arena}).Pass("Build", "arm64", "x86_64", "wasm").Land("amara-o")
	return fmt.Sprintf("%s/%s/blob/%s/src/arena.rs#L9-L14", hub.Web, repo.Name, merged.Head.ID)
}
