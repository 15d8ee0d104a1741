package turn

import (
	"testing"

	"revq/internal/rules/pr"
)

func TestWhatAThreadAsksOfMe(t *testing.T) {
	mine := pr.Comment{Author: "me", Mine: true}
	theirs := pr.Comment{Author: "bob"}
	bots := pr.Comment{Author: "owl[bot]", Bot: true, Body: "@me"}
	saying := func(body string) pr.Comment { return pr.Comment{Author: "bob", Body: body} }
	thread := func(comments ...pr.Comment) pr.Thread { return pr.Thread{Comments: comments} }
	for name, c := range map[string]struct {
		thread   pr.Thread
		isMyPull bool
		want     ThreadRank
	}{
		"answered":            {thread(mine, theirs), false, WaitsForMe},
		"answered by a bot":   {thread(mine, bots), false, OfPeople},
		"I had the last word": {thread(mine, theirs, mine), false, OfPeople},
		"mentioned":           {thread(saying("@me?"), theirs), false, WaitsForMe},
		"named in code":       {thread(saying("`@me`")), false, OfPeople},
		"on my pull request":  {thread(theirs), true, WaitsForMe},
		"a bot's":             {thread(bots), true, OfBots},
		"a bot's, answered":   {thread(bots, theirs), false, OfPeople},
		"mine, and outdated":  {pr.Thread{Outdated: true, Comments: []pr.Comment{mine}}, false, WaitsForMe},
		"resolved":            {pr.Thread{Resolved: true, Comments: []pr.Comment{mine, theirs}}, false, Resolved},
	} {
		d := &pr.Detail{Pull: pr.Pull{Mine: c.isMyPull}, Threads: []pr.Thread{c.thread}}
		if got := RankThreads(d, "me")[0].Rank; got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
