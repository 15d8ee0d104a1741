package actions_test

import (
	"strings"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

func newAuthor(t *testing.T) user {
	u := newUser(t)
	u.Pull.Author = "me"
	u.Pull.Body = "First\x1b\r\n\r\nmiddle\r\n\r\nlast"
	return u
}

// edit adds to the title and to the description, and stays in the editor.
func (u user) edit(title, description string) {
	u.act(keys.EditPull, u.row())
	u.Answer(title)
	u.Type(description)
}

// restarted is the same user in a new run of revq.
func (u user) restarted() user {
	scene := *u.Scene
	scene.Rig = u.Again()
	return user{&scene, uitest.New(u.t), u.t}
}

func TestOnlyWhatWasChangedIsSent(t *testing.T) {
	for _, c := range []struct{ title, description, wrote string }{
		{" up", "", "EditPull title=Count up"},
		{"", "!", "EditPull body=First\n\nmiddle\n\nlast!"},
		{" up", "!", "EditPull title=Count up body=First\n\nmiddle\n\nlast!"},
		{"", "", ""},
	} {
		u := newAuthor(t)
		u.edit(c.title, c.description)
		u.Press(keys.Done)
		u.Wrote(c.wrote)
	}
}

func TestAnEditOfWhatWasLeftAloneIsNoObstacle(t *testing.T) {
	u := newAuthor(t)
	u.edit(" up", "")
	u.Pull.Edit("First", "Rewritten in the browser")
	u.Press(keys.Done)
	u.Wrote("EditPull title=Count up")
}

func TestANewerDescriptionIsShownBesideMineAlsoAfterARestart(t *testing.T) {
	u := newAuthor(t)
	u.edit(" up", " of mine")
	u.Press(keys.Leave)
	u.Pull.Edit("First", "First\n\nmiddle\n\nlast of theirs")

	u = u.restarted()
	u.edit("", "")
	u.Press(keys.Done)
	u.Shows("Nothing was sent")

	u = u.restarted()
	u.edit("", "")
	u.Shows("last of mine")
	u.Shows("last of theirs")
	u.Press(keys.Done)
	u.Shows("still has both edits")
	u.Wrote()
}

func TestANewerTitleIsOverwrittenOnlyOnceItHasBeenShown(t *testing.T) {
	u := newAuthor(t)
	u.edit(" up", "!")
	u.Pull.Title = "Theirs"
	u.Press(keys.Done)
	u.Shows(`changed to "Theirs"`)
	u.Wrote()

	u = u.restarted()
	u.act(keys.EditPull, u.row())
	u.Shows("Theirs")
	u.Shows("Count up")
	u.Press(keys.Accept, keys.Done)
	u.Wrote("EditPull title=Count up body=First\n\nmiddle\n\nlast!")
}

func TestATitleThatGitHubWouldRefuseStaysInThePrompt(t *testing.T) {
	u := newAuthor(t)
	u.act(keys.EditPull, u.row())
	u.Answer(strings.Repeat("x", 256))
	u.Shows("GitHub takes 256")
	u.Shows("Title")
}

func TestAnEditWhoseReplyIsLostIsLookedFor(t *testing.T) {
	u := newAuthor(t)
	u.edit(" up", "")
	u.Network.Break(OnWrites(LoseReply))
	u.Press(keys.Done)
	u.Shows("Changed the title")
	u.Wrote("EditPull title=Count up")
}

func TestAReaderIsToldWhyTheAuthorsKeysAreOff(t *testing.T) {
	for _, action := range []keys.Action{keys.EditPull, keys.ChangeBase, keys.DismissReview} {
		u := newUser(t)
		u.Pull.Review("ana", "APPROVED", "")
		u.Repo.Permission = "READ"
		u.act(action, u.row())
		u.Shows("needs write access")
	}
}

func withStableBranch(t *testing.T) user {
	u := newAuthor(t)
	u.Repo.Open(fakehub.Pull{Number: 2, Base: "stable", Branch: "other"}, nil)
	return u
}

func TestChangingTheBaseSaysWhatBecomesOfTheDiffAndTheApprovals(t *testing.T) {
	u := withStableBranch(t)
	u.Pull.Rebase(fakehub.Files{"newer.py": "newer\n"}, nil).Review("ana", "APPROVED", "")
	u.act(keys.ChangeBase, u.row())
	u.Hides("topic")
	u.Answer("stable")
	u.Shows("the diff becomes 2 files in 2 commits; it is 1 file in 1 commit now")
	u.Shows("ana approved it for main")
	u.Press(keys.Yes)
	u.Wrote("EditPull base=stable")
}

func TestTheBaseIsNotChangedAfterAPush(t *testing.T) {
	u := withStableBranch(t)
	u.act(keys.ChangeBase, u.row())
	u.Answer("stable")
	u.Scene.Push()
	u.Press(keys.Yes)
	u.Shows("moved from")
	u.Wrote()
}

func TestWhatMayMergeItAtOnceNeedsACapital(t *testing.T) {
	u := withStableBranch(t)
	u.Pull.AutoMerge = true
	u.Pull.Review("ana", "CHANGES_REQUESTED", "No")
	u.act(keys.ChangeBase, u.row())
	u.Answer("stable")
	u.Press(keys.Yes)
	u.Shows("needs a capital")

	u.act(keys.DismissReview, u.row())
	u.Press(keys.Message)
	u.Type("Settled")
	u.Press(keys.Done, keys.Yes)
	u.Shows("needs a capital")
	u.Wrote()
}

func TestAReviewIsDismissedWithAMessage(t *testing.T) {
	u := newAuthor(t)
	u.Pull.Review("ana", "APPROVED", "").Review("bo", "CHANGES_REQUESTED", "No")
	u.act(keys.DismissReview, u.row())
	u.IsOn("bo")
	u.Press(keys.Accept, keys.Yes)
	u.Type("Settled")
	u.Press(keys.Done, keys.Yes)
	u.Shows("dismiss the request for changes by bo")
	u.Wrote("DismissReview Settled")
}

func TestAReviewThatWasReplacedIsNotDismissed(t *testing.T) {
	u := newAuthor(t)
	u.Pull.Review("bo", "CHANGES_REQUESTED", "No")
	u.act(keys.DismissReview, u.row())
	u.Press(keys.Yes)
	u.Type("Settled")
	u.Press(keys.Done)
	u.Pull.Review("bo", "CHANGES_REQUESTED", "And another thing")
	u.Press(keys.Yes)
	u.Shows("replaced in the meantime")
	u.Wrote()
}

func TestAMergeIsRefusedWithTheFilesThatConflict(t *testing.T) {
	u := newUser(t)
	u.Scene.Push()
	u.Pull.Conflict = true
	u.act(keys.Merge, u.row())
	u.Shows("which files conflict is not known")

	u.Repo.Advance("main", fakehub.Files{"a.py": "uno\n", "more.py": "more\n"})
	u.act(keys.Merge, u.row())
	u.Shows("conflicts with main in a.py")
	u.Hides("more.py")
}

func TestATitleThatIsEditedOfflineGoesLater(t *testing.T) {
	u := newAuthor(t)
	u.edit(" up", "")
	u.Network.Break(Offline)
	u.Press(keys.Done)
	u.Shows("saved in the outbox")
	u.Network.Break(nil)
	_, err := u.Outbox.Flush(t.Context(), false)
	Must(t, err)
	u.Wrote("EditPull title=Count up")
}
