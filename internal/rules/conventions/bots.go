package conventions

import (
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

// appSuffix ends the login of an app's account. No user's login can hold it.
const appSuffix = "[bot]"

// IsBot reports whether a login is an app's account, or is named by a rule under bots.
func (r *Rules) IsBot(login string) bool {
	return strings.HasSuffix(login, appSuffix) || slices.ContainsFunc(r.bots, func(rule bot) bool {
		return rule.names(login)
	})
}

func (b BotRule) names(login string) bool {
	named := strings.TrimSuffix(b.Login, appSuffix)
	return named != "" && strings.EqualFold(named, strings.TrimSuffix(login, appSuffix))
}

// MarkBots sets Bot on each event and comment of a pull request, by who it is from.
func (r *Rules) MarkBots(d *pr.Detail) {
	for i := range d.Events {
		d.Events[i].Bot = r.IsBot(d.Events[i].Actor)
	}
	for _, thread := range d.Threads {
		for i := range thread.Comments {
			thread.Comments[i].Bot = r.IsBot(thread.Comments[i].Author)
		}
	}
}
