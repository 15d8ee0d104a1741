package comments

import (
	"slices"
	"strings"
	"time"

	"revq/internal/rules/markup"
	"revq/internal/rules/pr"
	"revq/internal/rules/safetext"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Message is a post of any kind, with what decides how it is drawn.
type Message struct {
	pr.Post
	At               time.Time
	Minimized        string // why a maintainer hid it
	IsBot, IsPending bool
}

// OfComment is a comment of a thread.
func OfComment(c pr.Comment) *Message {
	return &Message{Post: c.Post(), At: c.At, Minimized: c.Minimized, IsBot: c.Bot, IsPending: c.Pending}
}

// OfEvent is a comment of the conversation, or a review.
func OfEvent(e pr.Event) *Message {
	post, _ := e.Post()
	return &Message{Post: post, At: e.At, Minimized: e.Minimized, IsBot: e.Bot}
}

// isFinding reports whether it is part of a bot's review, and so is cut short until it is opened.
func (m *Message) isFinding() bool {
	return m.IsBot && (m.Kind == pr.ThreadPost || m.Kind == pr.ReviewPost)
}

// digest is what is kept of parsing a text.
type digest struct {
	words         string // all of them as they are drawn, on one line
	gist          string
	hasSuggestion bool
}

func (b *Board) digestOf(m *Message) *digest {
	if known := b.digests[m.Body]; known != nil {
		return known
	}
	d := &digest{words: strings.Join(strings.Fields(markup.Plain(m.Body)), " ")}
	d.hasSuggestion = len(pr.Suggestions(m.Body)) > 0
	if m.isFinding() {
		d.gist = markup.FindingGist(m.Body)
	} else {
		d.gist = markup.Gist(m.Body)
	}
	b.digests[m.Body] = d
	return d
}

// Gist is a message in a few words.
func (b *Board) Gist(m *Message) string {
	const longest = 300 // bytes; the rest need not be made safe and measured
	d := b.digestOf(m)
	gist := d.gist
	switch {
	case m.Minimized != "":
		return "(hidden as " + m.Minimized + ")"
	case d.hasSuggestion:
		gist = strings.TrimSpace(gist + " (suggests a change)")
	case gist == "":
		gist = d.words
	}
	return safetext.Truncate(gist, longest)
}

// Holds reports whether a search matches a message's author, or its words as they are drawn once it is opened.
func (b *Board) Holds(m *Message, needle string) bool {
	return ui.Holds(m.Author, needle) || ui.Holds(b.digestOf(m).words, needle)
}

// Uncover opens a comment, unless a search's match can be seen in it as it is.
func (b *Board) Uncover(comment pr.Comment, needle string) {
	matches := func(line ui.Line) bool { return ui.Holds(line.String(), needle) }
	if !slices.ContainsFunc(b.Comment(comment, Setting{}, present.Prose), matches) {
		b.Open(OfComment(comment))
	}
}
