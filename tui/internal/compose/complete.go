package compose

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/markup"
	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/ui"
)

// Phrases are what an editor can fill in.
type Phrases interface {
	StoredCompletions(pr.Ref) []pr.Completion
	FindCompletions(ctx context.Context, repo, word string) ([]pr.Completion, error)
	SavedReplies(context.Context) ([]pr.SavedReply, error)
}

// PhraseHost is a host that has Phrases. The reference is of the pull request on screen, if there is one.
type PhraseHost interface{ Phrases() (Phrases, pr.Ref) }

// completer completes the @word or #digits before the cursor from what is known, and asks GitHub for more.
type completer struct {
	phrases Phrases // nil if the host has none
	ref     pr.Ref
	own     []pr.Completion // stored, with the pull request's people first
	found   []pr.Completion
	asked   map[string]bool // the words that GitHub has been asked about
	asking  int             // how many lookups are under way

	word    string // as it was typed; "" if there is nothing to complete
	matches []pr.Completion
	chosen  int  // the match that has replaced the word, or noChoice
	wanted  bool // the key was pressed before there was a match
}

const noChoice = -1

// A word may not go on from another, as in an address or in owner/repo#1.
var wordAtEnd = regexp.MustCompile("(?:^|[^\\pL\\pN_/&`])(@[\\w/.-]*|#\\d*)$")

// wordBefore finds the @ or # that a text ends in, with what follows it. There is none in a block of code.
func wordBefore(before string) string {
	match := wordAtEnd.FindStringSubmatch(before[strings.LastIndexAny(before, " \t\n")+1:])
	if match == nil || markup.EndsInCode(before) {
		return ""
	}
	return match[1]
}

func (e *editor) loadPhrases() {
	c := &e.completer
	c.asked = map[string]bool{}
	c.chosen = noChoice
	if host, ok := e.host.(PhraseHost); ok {
		c.phrases, c.ref = host.Phrases()
	}
	if c.ref.Repo == "" {
		return
	}
	c.asking++
	e.host.Go(func(context.Context) func() {
		stored := c.phrases.StoredCompletions(c.ref)
		return func() {
			c.own = stored
			e.lookedUp()
		}
	})
}

// noticeWord starts afresh from whatever is before the cursor now.
func (e *editor) noticeWord() {
	c := &e.completer
	c.word = ""
	c.matches = nil
	c.chosen = noChoice
	c.wanted = false
	if c.ref.Repo == "" || e.isOnCode() {
		return
	}
	word := wordBefore(e.focus.beforeCursor())
	if word == "" {
		return
	}
	e.lookUp(word[:1])
	if len(word) > 1 {
		c.word = word
		c.match()
	}
}

// match keeps the matches up to the chosen one where they are.
func (c *completer) match() {
	kept := c.matches[:c.chosen+1]
	all := pr.MatchCompletions(c.word, slices.Concat(c.own, c.found))
	fresh := slices.DeleteFunc(all, func(match pr.Completion) bool {
		return slices.ContainsFunc(kept, func(other pr.Completion) bool { return other.Text == match.Text })
	})
	c.matches = slices.Concat(kept, fresh)
}

func (e *editor) lookUp(word string) {
	c := &e.completer
	if c.asked[word] {
		return
	}
	c.asked[word] = true
	c.asking++
	find := func(ctx context.Context) ([]pr.Completion, error) {
		return c.phrases.FindCompletions(ctx, c.ref.Repo, word)
	}
	ui.Load(e.host, find, func(found []pr.Completion, err error) {
		if err != nil && word == c.word {
			delete(c.asked, word)
			e.host.Fail(fmt.Errorf("%s could not be looked up: %w", word, err))
		}
		c.found = append(c.found, found...)
		e.lookedUp()
	})
}

// lookedUp completes a word that was waiting for a match, if no key has been pressed since.
func (e *editor) lookedUp() {
	c := &e.completer
	c.asking--
	if c.word == "" {
		return
	}
	c.match()
	if c.wanted && len(c.matches) > 0 {
		e.complete()
	}
}

// complete puts in the next match, and after the last, the word as it was typed.
func (e *editor) complete() {
	c := &e.completer
	if c.word == "" {
		e.typeText("\t")
		return
	}
	e.lookUp(c.word)
	c.wanted = len(c.matches) == 0
	if c.wanted {
		return
	}
	shown := c.shown()
	c.chosen++
	if c.chosen == len(c.matches) {
		c.chosen = noChoice
	}
	e.focus.replaceWord(shown, c.shown())
	e.preview = false
	e.keep(nil)
}

// shown is the word as it is in the text now.
func (c *completer) shown() string {
	if c.chosen == noChoice {
		return c.word
	}
	return c.matches[c.chosen].Text
}

// draw lists the matches on one line, from the one that is in the text or would be put there.
func (c *completer) draw(width int) ui.Line {
	switch {
	case len(c.matches) > 0:
	case c.asking > 0:
		return ui.Text(ui.Faint, "Looking for "+c.word+"…")
	case c.asked[c.word]:
		return ui.Text(ui.Faint, "Nothing matches "+c.word+".")
	default:
		return ui.Line{}
	}
	at := max(c.chosen, 0)
	style := ui.Accent
	if c.chosen != noChoice {
		style = ui.Title
	}
	line := ui.Text(style, c.matches[at].Text).Add(ui.Plain, " "+c.matches[at].Detail).Clip(width * 2 / 3)
	const mostOthers = 8
	for _, other := range c.matches[at+1 : min(at+1+mostOthers, len(c.matches))] {
		line = line.Add(ui.Faint, "  "+other.Text)
	}
	count := ui.Text(ui.Faint, fmt.Sprintf("  %d of %d", at+1, len(c.matches)))
	return ui.Spread(line.Clip(width-count.Width()), count, width)
}

func (e *editor) checkSavedReply() error {
	switch {
	case e.completer.phrases == nil:
		return errors.New("there are no saved replies here")
	case e.isOnCode():
		return errors.New("a saved reply goes in the reason, not in the code")
	}
	return nil
}

func (e *editor) pickSavedReply() {
	var replies []pr.SavedReply
	load := func(ctx context.Context) (list dialog.List, err error) {
		replies, err = e.completer.phrases.SavedReplies(ctx)
		for _, reply := range replies {
			list.Items = append(list.Items, dialog.Item{Text: reply.Title, Detail: pr.FirstLine(reply.Body)})
		}
		list.IfEmpty = "You have none. Add them on GitHub, under Settings, Saved replies."
		return list, err
	}
	dialog.LoadAndPick(e.host, "Saved replies", load, func(i int, _ dialog.Item) { e.typeText(replies[i].Body) })
}
