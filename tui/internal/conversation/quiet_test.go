package conversation_test

import (
	"strings"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/comments"
	"revq/tui/internal/conversation"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

// reader has the Conversation tab of a scene's pull request open.
type reader struct {
	*Scene
	*uitest.Host
	board *comments.Board
}

func read(t *testing.T, s *Scene) reader {
	host := uitest.New(t)
	board := comments.New(host, comments.Options{
		Pulls: s.Pulls, Reviews: s.Reviews, Marks: s.Marks, WriteComment: func() { host.Flash("The editor opens.") },
	})
	tab := conversation.New(host, conversation.Options{Login: s.Pulls.Login, Board: board})
	tab.Show(s.Detail())
	host.PushTab(tab)
	host.Settle()
	return reader{s, host, board}
}

func (r reader) find(text string) {
	r.Press(keys.Search)
	r.Answer(text)
}

func onLine(line int, body string) fakehub.Place {
	return fakehub.Place{Path: "a.py", Line: line, Body: body}
}

func TestWhatIsShutOpensForASearch(t *testing.T) {
	const finding = "_Minor_\n\n**Headline.**\n\n<details><summary>More</summary>\n\nburied words\n\n</details>"
	for name, arrange := range map[string]func(*fakehub.Pull){
		"details":   func(p *fakehub.Pull) { p.Comment("bob", finding) },
		"minimised": func(p *fakehub.Pull) { p.Comment("bob", "buried words").Minimize("buried", "spam") },
		"commit":    func(p *fakehub.Pull) { p.Push("Subject\n\nburied words", fakehub.Files{"b.py": "b\n"}) },
		"finding":   func(p *fakehub.Pull) { p.Review("owl[bot]", "COMMENTED", "", onLine(1, finding)) },
		"noise":     func(p *fakehub.Pull) { p.Comment("owl[bot]", "old\n\nburied words").Comment("owl[bot]", "new") },
		"report":    func(p *fakehub.Pull) { p.Comment("owl[bot]", strings.Repeat("row\n", 9)+"buried words") },
		"resolved": func(p *fakehub.Pull) {
			p.Review("bob", "COMMENTED", "", onLine(1, "why")).Reply("dev", "buried **words**", true)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScene(t, "a/b")
			arrange(s.Pull)
			r := read(t, s)
			r.Hides("buried")
			r.find("buried words")
			r.IsOn("buried words")
		})
	}
}

func TestASearchFindsNothingThatIsNeverDrawn(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Comment("bob", "Hello <!-- secret -->")
	r := read(t, s)
	r.find("secret")
	r.Shows("No match")
}

func TestABotsFindingStartsAtItsHeadlineUntilItIsOpened(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Review("owl[bot]", "COMMENTED", "", onLine(1, "_Severity_\n\n**Headline.**\n\nAdvice."))
	r := read(t, s)
	r.Shows("Headline. Advice. ▸ more")
	r.Hides("Severity")
	r.Press(keys.NextThread, keys.Open)
	r.Shows("Severity")
}

func TestPeopleOnlyKeepsPeopleAndTheThreadsThatTheyAnswered(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Comment("CLAassistant", "All have signed").Comment("bob", "A person")
	s.Pull.Review("owl[bot]", "COMMENTED", "Overview", onLine(1, "Unanswered"), onLine(2, "Disputed"))
	s.Pull.Answer("Disputed", "dev", "It is meant")
	r := read(t, s)
	r.board.TogglePeopleOnly()
	for _, text := range []string{"All have signed", "Overview", "Unanswered"} {
		r.Hides(text)
	}
	for _, text := range []string{"A person", "Disputed", "It is meant", "Hidden: 3 posts"} {
		r.Shows(text)
	}
}

func TestAReplyMakesNoReviewRow(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Review("bob", "COMMENTED", "", onLine(1, "why")).Answer("why", "amy", "because")
	r := read(t, s)
	r.Shows("bob reviewed")
	r.Shows("because")
	r.Hides("amy reviewed")
}

func TestItOpensAtWhatIsNew(t *testing.T) {
	const line = "new since you last looked"
	s := NewScene(t, "a/b")
	s.Pull.Review("bob", "COMMENTED", "", onLine(1, "why")).Comment("bob", "seen before")
	read(t, s).Hides(line)
	s.See()
	read(t, s).Hides(line)
	s.Hub.Ago(0)
	s.Pull.Answer("why", "amy", "a late answer").Comment("bob", "a late comment")
	r := read(t, s)
	r.IsOn(line)
	_, news, _ := strings.Cut(r.Text(), line)
	if !strings.Contains(news, "a late answer") || !strings.Contains(news, "a late comment") {
		t.Errorf("something new is missing from:\n%s", news)
	}
	if strings.Contains(news, "seen before") {
		t.Errorf("something old is in:\n%s", news)
	}
}

func TestMyOwnCommentIsNotNews(t *testing.T) {
	s := NewScene(t, "a/b")
	s.See()
	s.Hub.Ago(0)
	s.Pull.Comment("me", "mine")
	read(t, s).Hides("new since")
}

func TestCommentRepliesOnAThreadAndIsLeftToTheScreenElsewhere(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Review("bob", "COMMENTED", "", onLine(1, "why"))
	r := read(t, s)
	r.Press(keys.Comment)
	r.Hides("Reply to")
	r.Press(keys.NextThread, keys.Comment)
	r.Type("because")
	r.Press(keys.SendNow)
	r.Wrote("reply because")
}

func TestMyCommentsCanBeEditedAndDeletedButNotOthers(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Comment("bob", "not mine").Comment("me", "a tpyo").Review("me", "COMMENTED", "my review")
	r := read(t, s)
	r.find("not mine")
	r.Press(keys.EditOwn)
	r.Shows("a comment of yours")
	r.find("my review")
	r.Press(keys.DeleteOwn)
	r.Shows("never deletes a review")
	r.Press(keys.EditOwn)
	r.Type("!")
	r.Press(keys.Done)
	r.find("a tpyo")
	r.Press(keys.DeleteOwn, keys.Yes)
	r.Wrote("EditReview my review!", "DeleteIssueComment")
}

func TestQuotingACommentAddsToTheDraftOfTheNextOne(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Comment("bob", "first\r\n\r\nsecond")
	r := read(t, s)
	r.find("first")
	r.Press(keys.Quote)
	r.Shows("The editor opens.")
	drafts, err := s.Reviews.Drafts(t.Context(), s.Detail().Brief)
	Must(t, err)
	if len(drafts) != 1 || drafts[0].Body != "> first\n>\n> second\n\n" {
		t.Errorf("the drafts are %+v", drafts)
	}
}

func TestALongCommentIsCutShortOnlyIfItIsABots(t *testing.T) {
	rows := strings.Repeat("row\n\n", 9)
	s := NewScene(t, "a/b")
	s.Pull.Comment("owl[bot]", "Coverage\n\n"+rows+"the bot's end").Comment("bob", rows+"the person's end")
	r := read(t, s)
	r.Shows("Coverage")
	r.Shows("▸ 8 more lines")
	r.Hides("the bot's end")
	r.Press(keys.Bottom)
	r.Shows("the person's end")
}

func TestASearchGoesToTheThreadAndNotToItsQuotationInTheSummary(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Review("bob", "COMMENTED", "", onLine(1, "@me why one"))
	r := read(t, s)
	r.Shows("bob: @me why one")
	r.find("why one")
	r.Press(keys.Comment)
	r.Shows("Reply to bob")
}
