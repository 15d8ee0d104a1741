package pr

import (
	"slices"
	"strings"
)

// Completion is something that a comment can name: a person, a team, an issue or a pull request.
type Completion struct {
	Text   string // as it is typed, with its @ or #
	Detail string `json:",omitempty"` // a full name, a part in the pull request, or a title
}

// SavedReply is a text that the user keeps on GitHub, to use again.
type SavedReply struct{ Title, Body string }

// Completions lists the people in a pull request but for the user, and what refers to it in its repository.
func (d *Detail) Completions(login string) (named []Completion) {
	add := func(name, part string) {
		isMentionable := name != "" && name != "ghost" && !strings.ContainsAny(name, " [")
		if isMentionable && !strings.EqualFold(name, login) {
			named = append(named, Completion{Text: "@" + name, Detail: part})
		}
	}
	add(d.Author, "author")
	for _, review := range d.Reviews {
		add(review.Author, "reviewer")
	}
	for _, request := range d.Requests {
		add(request.Reviewer, "reviewer")
	}
	for _, assignee := range d.Assignees {
		add(assignee, "assignee")
	}
	for _, event := range slices.Backward(d.Events) {
		if _, isPost := event.Post(); isPost && !event.Bot {
			add(event.Actor, "commented")
		}
		if link := event.Link; link != nil && strings.EqualFold(link.Ref.Repo, d.Ref.Repo) {
			named = append(named, Completion{Text: link.Ref.Bare(), Detail: link.Title})
		}
	}
	return named
}

// MatchCompletions picks what a word, with its @ or #, may be the start of: the word itself if it is known, then
// the rest in the order given. After those come teams and people by the start of another of their names.
func MatchCompletions(word string, known []Completion) []Completion {
	word = strings.ToLower(word)
	var exact, byStart, byName []Completion
	isListed := map[string]bool{}
	for _, completion := range known {
		text := strings.ToLower(completion.Text)
		switch {
		case isListed[text]:
			continue
		case text == word:
			exact = append(exact, completion)
		case strings.HasPrefix(text, word):
			byStart = append(byStart, completion)
		case completion.hasNameLike(word):
			byName = append(byName, completion)
		default:
			continue
		}
		isListed[text] = true
	}
	return slices.Concat(exact, byStart, byName)
}

// hasNameLike reports whether a part of a login or of a team's name starts with the word.
func (c Completion) hasNameLike(word string) bool {
	start, isMention := strings.CutPrefix(word, "@")
	if !isMention || !strings.HasPrefix(c.Text, "@") {
		return false
	}
	text := strings.ToLower(c.Text)
	return strings.Contains(text, "/"+start) || strings.Contains(text, "-"+start)
}
