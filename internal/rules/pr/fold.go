package pr

import (
	"strings"
)

// CommentClass is how much a comment deserves to be read.
type CommentClass uint8

// The voices.
const (
	Person  CommentClass = iota // never folded
	Report                      // a bot's finding: only its latest stays open
	Chatter                     // greetings and build notices
	Command                     // addressed to a bot, and nothing else
)

// Entry is a line of the folded timeline: Count events, from the one at index First.
type Entry struct {
	Kind            Kind
	Author, Summary string
	First, Count    int
	Quiet           bool // shown as one line until it is opened
}

// Fold turns each run of noise into one entry.
func Fold(events []Event, voice func(Event) CommentClass) []Entry {
	voices := make([]CommentClass, len(events))
	latestReport := map[string]int{} // by bot, an index of events
	for i, event := range events {
		if event.Kind != IssueCommented {
			continue
		}
		voices[i] = voice(event)
		if voices[i] == Report {
			latestReport[event.Actor] = i
		}
	}
	var entries []Entry
	for i, event := range events {
		isOldReport := voices[i] == Report && latestReport[event.Actor] != i
		quiet := event.Kind == ForcePushed || voices[i] == Chatter || voices[i] == Command || isOldReport
		if last := len(entries) - 1; quiet && last >= 0 && entries[last].Quiet {
			entries[last].Count++
			continue
		}
		entries = append(entries, Entry{
			Kind:    event.Kind,
			Author:  event.Actor,
			Summary: event.Summary(),
			First:   i,
			Count:   1,
			Quiet:   quiet,
		})
	}
	for i := range entries {
		if entry := &entries[i]; entry.Count > 1 {
			entry.describeRun(events[entry.First:][:entry.Count], voices[entry.First:])
		}
	}
	return entries
}

func (e *Entry) describeRun(events []Event, voices []CommentClass) {
	var pushes, commands, notices int
	var actors []string
	named := map[string]bool{}
	for i, event := range events {
		switch {
		case event.Kind == ForcePushed:
			pushes++
		case voices[i] == Command:
			commands++
		default:
			notices++
		}
		if !named[event.Actor] {
			named[event.Actor] = true
			actors = append(actors, event.Actor)
		}
	}
	var parts []string
	if pushes > 0 {
		parts = append(parts, "force-pushed "+Plural(pushes, "time"))
	}
	if commands > 0 {
		parts = append(parts, Plural(commands, "bot command"))
	}
	if notices > 0 {
		parts = append(parts, Plural(notices, "bot comment"))
	}
	if pushes < len(events) {
		e.Kind = Folded
	}
	e.Author = strings.Join(actors, ", ")
	e.Summary = strings.Join(parts, ", ")
}
