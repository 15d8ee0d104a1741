package conventions

import (
	"errors"
	"strings"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
)

func TestWhomABotWouldIgnore(t *testing.T) {
	reader := &pr.Pull{Permission: pr.Read}
	triager := &pr.Pull{Permission: pr.Triage}
	writer := &pr.Pull{Permission: pr.Write}
	author := &pr.Pull{Permission: pr.Read, Mine: true}
	for _, c := range []struct {
		action         Action
		ignored, heard *pr.Pull
	}{
		{Action{Label: "go"}, author, triager},
		{Action{Comment: "/go", Who: Author}, writer, author},
		{Action{Comment: "/go", Who: Writers}, author, writer},
		{Action{Comment: "/go", Who: AuthorOrWriter}, triager, author},
		{Action{Comment: "/go", Who: AuthorOrWriter}, reader, writer},
	} {
		rule := ActionRule{Action: c.action}
		if _, err := rule.CheckAllowed(c.ignored); !errors.As(err, new(pr.RefusalError)) {
			t.Errorf("%+v: got %v, want a refusal", c.action, err)
		}
		if _, err := rule.CheckAllowed(c.heard); err != nil {
			t.Errorf("%+v: %v", c.action, err)
		}
	}
}

func TestAJobsNameCannotCarryACommand(t *testing.T) {
	var registry Registry
	registry.Use([]Convention{{Repo: "a/b", Actions: []Action{{Kind: Rerun, Comment: "/test {jobs}"}}}})
	rule := registry.For("a/b").ActionRules(Rerun, &pr.Pull{})[0]
	for name, want := range map[string]bool{
		"unit/test (3.12)": true,
		"unit /approve":    false,
		"unit\n/approve":   false,
		"/approve":         false,
		"unit @bot merge":  false,
	} {
		if _, isSafe := rule.JobName(ci.Job{Name: name}); isSafe != want {
			t.Errorf("%q: safe is %t", name, isSafe)
		}
	}
}

func TestAnUnknownDefaultBranchDoesNotGoRoundTheMergeBot(t *testing.T) {
	if new(Registry).For("pytorch/pytorch").MergeBot(&pr.Pull{Brief: pr.Brief{Base: "main"}}) == nil {
		t.Error("it would be merged by the API")
	}
}

func TestEachMistakeIsFoundAtItsPlace(t *testing.T) {
	action := func(a Action) Convention { return Convention{Repo: "a/b", Actions: []Action{a}} }
	bot := func(rule BotRule) Convention { return Convention{Repo: "a/b", Bots: []BotRule{rule}} }
	for _, c := range []struct {
		Convention
		place string
	}{
		{Convention{Repo: "a"}, ".repo"},
		{Convention{Repo: "a/["}, ".repo"},
		{Convention{Repo: "a/b", SignOff: &SignOff{On: "some"}}, ".signoff.on"},
		{Convention{Repo: "a/b", LogPatterns: []string{"("}}, ".log_patterns[0]"},
		{Convention{Repo: "a/b", NotCI: []string{"("}}, ".not_ci[0]"},
		{action(Action{Kind: Rerun, Check: "("}), ".check"},
		{action(Action{Kind: "deploy"}), ".kind"},
		{action(Action{Kind: Rerun, Who: "friends"}), ".who"},
		{action(Action{Kind: Rerun, Comment: "/go", Label: "go"}), ".label"},
		{action(Action{Kind: Start, Label: "go", Gate: true, Suite: "("}), ".suite"},
		{action(Action{Kind: Start, Label: "go", Suite: "GPU"}), ".suite"},
		{action(Action{Kind: Merge, Base: Branches{"["}}), ".base"},
		{action(Action{Kind: Rerun, UseAPI: "always"}), ".use_api"},
		{action(Action{Kind: Merge, UseAPI: ForActions}), ".use_api"},
		{action(Action{Kind: Start, Label: "go", UseAPI: WhenIgnored}), ".use_api"},
		{action(Action{Kind: Start}), ".kind"},
		{action(Action{Kind: Approve, Label: "lgtm"}), ".kind"},
		{action(Action{Kind: Rerun, Gate: true}), ".gate"},
		{action(Action{Kind: Rerun, Max: -1}), ".max"},
		{bot(BotRule{Body: "(", Show: Fold}), ".bots[0].body"},
		{bot(BotRule{Login: "bot", Body: "x"}), ".bots[0].show"},
		{bot(BotRule{Show: Fold}), ".bots[0]"},
	} {
		if mistake := c.Check(); mistake == nil || !strings.HasSuffix(mistake.Path, c.place) {
			t.Errorf("%+v: got %+v, want a mistake at %s", c.Convention, mistake, c.place)
		}
	}
}
