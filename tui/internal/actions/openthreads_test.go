package actions_test

import (
	"testing"

	"revq/internal/support/fakehub"
	"revq/tui/internal/keys"
)

func TestAnApprovalNamesMyUnresolvedThreads(t *testing.T) {
	u := newUser(t)
	u.Pull.Review("me", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 1, Body: "settled"}).Reply("dev", "ok", true)
	u.Pull.Review("me", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 2, Body: "still open"})
	u.Pull.Review("bob", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 3, Body: "not mine"})
	u.act(keys.Approve, u.row())
	u.Shows("1 unresolved thread of yours")
	u.Shows("a.py:2 still open")
}
