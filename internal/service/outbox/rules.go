package outbox

import (
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

const (
	// An older approval is held, since the user may no longer mean it.
	approvalLife = 24 * time.Hour
	// An approval that is dated further ahead than this was dated by a wrong clock.
	clockSlack = 10 * time.Minute
)

// HasText reports whether the action's Body is posted as text.
func HasText(a Action) bool {
	return a.Kind == store.CommentAction || a.Kind == store.ReviewAction || a.Kind == store.ReplyAction
}

// IsEdit reports whether the action changes a text that is on GitHub. Its Body is then only for show.
func IsEdit(a Action) bool { return a.Kind == store.EditAction }

// isCommand is true of the comment for a bot that follows an approval.
func isCommand(a Action) bool { return a.Kind == store.CommentAction && a.Of.Head != "" }

// hasOwnWords reports whether the user typed any of it.
func hasOwnWords(a Action) bool {
	isTyped := HasText(a) && (!isCommand(a) || a.IsRewritten)
	return isTyped && (strings.TrimSpace(a.Body) != "" || len(a.Drafts) > 0)
}

func messageKind(a Action) pr.DraftKind {
	if a.Kind == store.CommentAction {
		return pr.CommentDraft
	}
	return pr.MessageDraft
}

// messageID is the id of the draft that an action's Body was typed as.
func messageID(a Action) string {
	if a.Kind == store.ReplyAction {
		return a.Thread.Draft
	}
	return string(messageKind(a))
}

// lane names the actions that must reach GitHub in the order in which they were asked for.
func lane(a Action) string {
	if a.Kind == store.ViewedAction {
		return a.Ref.Key() + " " + a.Body
	}
	return a.Ref.Key()
}

// supersedes reports whether asking for an action takes an earlier one back. An approval must not
// arrive even for a moment, since it can set off an auto-merge; nor must its command.
func supersedes(a, earlier Action) bool {
	if a.Kind == store.ViewedAction {
		return earlier.Kind == store.ViewedAction && earlier.Body == a.Body
	}
	if a.Kind == store.EditAction {
		return earlier.Kind == store.EditAction && earlier.Post == a.Post
	}
	return a.Verdict == pr.ChangesRequested && (earlier.Verdict == pr.Approved || isCommand(earlier))
}

func supersededReason(a Action) string {
	if a.Kind == store.ViewedAction {
		return "you changed it again, or the pull request was pushed to"
	}
	if a.Kind == store.EditAction {
		return "you edited it again"
	}
	return "you requested changes after it"
}

// findRepeat finds the action that a new one only asks for again, as a script does after exit code 5.
func findRepeat(a Action, queued []Action) (Action, bool) {
	if !HasText(a) || len(a.Drafts) > 0 {
		return Action{}, false
	}
	for _, other := range slices.Backward(queued) {
		if isSameRequest(a, other) {
			return other, true
		}
		if a.Kind == other.Kind && a.Follows == other.Follows {
			break // joining an earlier one would put them out of order
		}
	}
	return Action{}, false
}

func isSameRequest(a, other Action) bool {
	sameKind := a.Kind == other.Kind && a.Verdict == other.Verdict && a.Follows == other.Follows
	sameTarget := a.Of.Head == other.Of.Head && a.Of.BaseRef == other.Of.BaseRef && a.Thread.ID == other.Thread.ID
	sameMaker := a.Credential == other.Credential || (a.Login != "" && a.Login == other.Login)
	// The comments of a held review were not shown with the new one.
	hidesComments := other.NeedsUser() && len(other.Drafts) > 0
	isSame := sameKind && sameTarget && sameMaker && sameTrimmedText(a.Body, other.Body)
	return isSame && other.Withdrawn == "" && !hidesComments
}

func sameTrimmedText(a, b string) bool {
	tidy := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return tidy(a) == tidy(b)
}

// mayBeOnGitHub reports whether the action, or part of its pending review, may have arrived.
func mayBeOnGitHub(a Action) bool {
	// A review that was held for any other reason has been taken apart already.
	isHalfBuilt := (a.State == store.Waiting || a.IsEditing) && a.Attempts > 0 && len(a.Drafts) > 0
	return a.State == store.Uncertain || isHalfBuilt
}

// isVerdict is true of an approval and of a request for changes.
func isVerdict(a Action) bool { return a.Kind == store.ReviewAction && a.Verdict != pr.Commented }

// checkNotOverruled refuses an approval if the user's last verdict is a request for changes that they
// made afterwards, somewhere else. The posts are in GitHub's order.
func checkNotOverruled(a Action, posts []ghclient.Post) error {
	if a.Verdict != pr.Approved || a.IsReleased {
		return nil
	}
	for _, post := range slices.Backward(posts) {
		switch {
		case post.Verdict == pr.Approved, slices.Contains(a.Overrides, post.ID):
			return nil
		case post.Verdict == pr.ChangesRequested:
			return pr.Refuse("you have requested changes on %s from somewhere else; look at it again first", a.Ref)
		}
	}
	return nil
}

// checkDrafts refuses a request whose text is no longer what is stored.
func checkDrafts(r Request, stored []pr.Draft) error {
	isStored := func(draft pr.Draft) bool {
		return slices.ContainsFunc(stored, func(other pr.Draft) bool {
			return other.ID == draft.ID && sameTrimmedText(other.Body, draft.Body)
		})
	}
	wanted := slices.Clone(r.Drafts)
	if r.FromDraft && strings.TrimSpace(r.Body) != "" {
		wanted = append(wanted, pr.Draft{ID: messageID(r.Action), Body: r.Body})
	}
	for _, draft := range wanted {
		if !isStored(draft) {
			return pr.Refuse("a draft in it has been sent, changed or deleted in another window; look again")
		}
	}
	return nil
}

// checkStillMeant refuses an action that was asked for in other circumstances. Now is GitHub's time.
func checkStillMeant(a Action, pull pr.Brief, now time.Time) error {
	if err := pull.Writable(); err != nil {
		return err
	}
	if err := pull.CheckUnchanged(a.Of); err != nil {
		return err
	}
	if pull.State != pr.Open && (isVerdict(a) || isCommand(a)) {
		return pr.Refuse("%s has been %s in the meantime", a.Ref, pull.State)
	}
	if a.Verdict != pr.Approved {
		return nil
	}
	titleHides := pr.Scan{}.WithNames(pr.Brief{Title: pull.Title}).Level() == hidden.Danger
	age := now.Sub(a.AskedAt)
	switch {
	case titleHides && pull.Title != a.Title:
		return pr.Refuse("the title of %s has gained hidden Unicode; look at it again first", a.Ref)
	case age > approvalLife:
		return pr.Refuse("this approval waited for over a day; release it if you still mean it")
	case age < -clockSlack:
		return pr.Refuse("this machine's clock was wrong, so the approval's age is unknown; " +
			"release it if you still mean it")
	}
	return nil
}
