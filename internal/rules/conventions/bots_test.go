package conventions

import (
	"testing"

	"revq/internal/rules/pr"
)

func TestABotIsAnAppOrALoginThatARuleNames(t *testing.T) {
	var registry Registry
	registry.Use([]Convention{{Repo: "acme/*", Bots: []BotRule{{Login: "Helper"}, {Body: "^/again$", Show: Fold}}}})
	for _, c := range []struct {
		repo, login string
		want        bool
	}{
		{"any/repo", "coderabbitai[bot]", true},
		{"any/repo", "CLAassistant", true},
		{"apache/mxnet", "mxnet-bot", true},
		{"acme/lib", "helper", true},
		{"any/repo", "helper", false},
		{"acme/lib", "abbot", false},
		{"acme/lib", "", false},
	} {
		if got := registry.For(c.repo).IsBot(c.login); got != c.want {
			t.Errorf("%q in %s: got %v, want %v", c.login, c.repo, got, c.want)
		}
	}
}

func TestARuleThatOnlyNamesABotLeavesItsCommentsToLaterRules(t *testing.T) {
	named := Convention{Repo: "acme/*", Bots: []BotRule{{Login: "jenkins"}}}
	if mistake := named.Check(); mistake != nil {
		t.Fatal(mistake)
	}
	var registry Registry
	registry.Use([]Convention{named})
	for body, want := range map[string]pr.CommentClass{"Build started.": pr.Chatter, "Coverage fell.": pr.Report} {
		if got := registry.For("acme/lib").Classify(pr.Event{Actor: "jenkins", Text: body}); got != want {
			t.Errorf("%q: got %v, want %v", body, got, want)
		}
	}
	unfinished := Convention{Repo: "acme/*", Bots: []BotRule{{Login: "jenkins", Body: "^Queued"}}}
	if unfinished.Check() == nil {
		t.Error("a rule with a body and no show was taken")
	}
}
