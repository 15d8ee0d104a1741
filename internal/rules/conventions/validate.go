package conventions

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// ValidationError is an invalid value, with its path within the convention.
type ValidationError struct{ Path, Problem string }

// Check finds the first invalid value.
func (c Convention) Check() *ValidationError {
	var v validator
	_, err := path.Match(c.Repo, "")
	v.failIf(err != nil || strings.Count(c.Repo, "/") != 1, ".repo", "repo must be owner/name, with * for any part")
	if c.SignOff != nil {
		v.failIf(!isOneOf(c.SignOff.On, "", EachCommit, AnyCommit), ".signoff.on", "on must be each or any")
	}
	for i, text := range c.LogPatterns {
		v.checkPattern(fmt.Sprintf(".log_patterns[%d]", i), text)
	}
	for i, source := range c.Logs {
		v.checkLogSource(fmt.Sprintf(".logs[%d]", i), source)
	}
	for i, text := range c.NotCI {
		v.checkPattern(fmt.Sprintf(".not_ci[%d]", i), text)
	}
	for i, action := range c.Actions {
		v.checkAction(fmt.Sprintf(".actions[%d]", i), action)
	}
	for i, bot := range c.Bots {
		v.checkBot(fmt.Sprintf(".bots[%d]", i), bot)
	}
	for i, rule := range c.Risks {
		key, err := rule.Check()
		v.failIf(err != nil, fmt.Sprintf(".risks[%d].%s", i, key), fmt.Sprint(err))
	}
	return v.first
}

// validator keeps the first mistake.
type validator struct{ first *ValidationError }

func (v *validator) failIf(wrong bool, place, problem string) {
	if wrong && v.first == nil {
		v.first = &ValidationError{place, problem}
	}
}

func (v *validator) checkPattern(place, text string) {
	_, err := regexp.Compile(text)
	v.failIf(err != nil, place, fmt.Sprintf("%v; fix the regular expression", err))
}

func (v *validator) checkAction(place string, a Action) {
	v.checkPattern(place+".check", a.Check)
	v.failIf(!isOneOf(a.Kind, Rerun, Start, Approve, Merge),
		place+".kind", "kind must be rerun, start, approve or merge")
	v.failIf(!isOneOf(a.Who, "", Anyone, Author, Writers, AuthorOrWriter, Allowlist),
		place+".who", "who must be any, author, write, author_or_write or allowlist")
	v.failIf(a.Comment != "" && a.Label != "" && !a.Gate, place+".label", "give a comment or a label, not both")
	v.checkPattern(place+".suite", a.Suite)
	v.failIf(a.Suite != "" && !a.Gate, place+".suite", "suite is for a start with a gate")
	for _, glob := range a.Base {
		_, err := path.Match(glob, "")
		v.failIf(err != nil || glob == "",
			place+".base", "base must be branch names, with * for any part, or '{default}'")
	}
	v.checkUseAPI(place+".use_api", a)
	v.failIf(a.Kind == Start && a.ByAPI(), place+".kind", "a start needs a comment or a label")
	v.failIf(a.Kind == Approve && a.Comment == "", place+".kind", "an approve needs a comment")
	v.failIf(a.Gate && (a.Kind != Start || a.Label == ""), place+".gate", "gate is for a start with a label")
	v.failIf(a.Max < 0, place+".max", "max must be 0 (no limit) or more")
}

func (v *validator) checkUseAPI(place string, a Action) {
	v.failIf(!isOneOf(a.UseAPI, NeverAPI, WhenIgnored, ForActions),
		place, "use_api must be when_ignored or for_actions")
	v.failIf(a.UseAPI == ForActions && a.Kind != Rerun, place, "for_actions is for a rerun")
	v.failIf(a.UseAPI == WhenIgnored && !isOneOf(a.Kind, Rerun, Merge), place, "when_ignored is for a rerun or a merge")
}

func (v *validator) checkBot(place string, bot BotRule) {
	v.checkPattern(place+".body", bot.Body)
	onlyNames := bot.Body == "" && bot.Show == ""
	v.failIf(!onlyNames && !isOneOf(bot.Show, ShowAll, ShowLatest, Fold),
		place+".show", "show must be all, latest or fold")
	v.failIf(bot.Login == "" && bot.Body == "", place, "a rule needs a login or a body")
}

func isOneOf[T comparable](value T, allowed ...T) bool { return slices.Contains(allowed, value) }
