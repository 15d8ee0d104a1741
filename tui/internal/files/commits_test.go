package files_test

import (
	"strings"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
)

func TestCommitsAreReadInTurnFromTheFirst(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"))
	r.Press(keys.NextCommit)
	r.Shows("(1 of 2)")
	r.Hides("four")
	r.refuses(t, keys.PrevCommit, "the first commit")
	r.Press(keys.NextCommit)
	r.Shows("four")
	r.Hides("three")
	r.refuses(t, keys.NextCommit, "the last commit")
	r.Press(keys.PrevCommit)
	r.Shows("three")
}

func TestAStepNeedNotWaitForTheCommitBefore(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"))
	r.PressAhead(keys.NextCommit, keys.NextCommit)
	r.Shows("(2 of 2)")
}

func TestACommitsWholeMessageCanBeRead(t *testing.T) {
	message := "Subject\n\n" + strings.Repeat("reason\n", 60) + "Signed-off-by: Dev"
	r := openFiles(t, func(s *Scene) { s.Pull.Push(message, fakehub.Files{"b.py": "four\n"}) })
	r.Press(keys.PrevCommit, keys.Open)
	r.IsOn("Subject")
	r.Press(keys.NextFile)
	r.Press(keys.Up, keys.Up)
	r.IsOn("Signed-off-by: Dev")
}

func TestARangeOfCommitsIsShownAsOneDiff(t *testing.T) {
	r := openFiles(t, withFile("b.py", "four\n"), withFile("c.py", "five\n"), withFile("d.py", "six\n"))
	commits := r.Detail().Commits()
	r.Press(keys.ChooseRange)
	r.Answer("range")
	r.Answer(commits[1].Commit.Short())
	r.Answer(commits[2].Commit.Short())
	r.Shows("(2 to 3 of 4)")
	r.Shows("four")
	r.Shows("five")
	r.Hides("three")
	r.Hides("six")
	r.Press(keys.NextCommit)
	r.Shows("(4 of 4)")
}
