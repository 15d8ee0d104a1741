package dialog

import (
	"context"
	"errors"
	"fmt"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Question is something to confirm. It stays bound to what Prepare was made for, whatever happens
// on the screen behind it.
type Question struct {
	Title   string
	Subject []ui.Line
	Prepare func(context.Context, Options) (Offer, error)
	// Write opens an editor for the message, if the action takes one.
	Write func(done func(message string))
	// Edit is Write for a message that depends on the options. Prepare reads it again afterwards.
	Edit   func(chosen Options, done func())
	Toggle string // an option that can be switched on
	// Confirmed, if set, is called just before Send starts.
	Confirmed func()
	// Sent is told what Send said, or its error.
	Sent func(string, error)
}

// Options are the user's choices so far.
type Options struct {
	Choice  int
	Toggled bool
}

// Offer is what would happen. Beside an error, only its Choices count.
type Offer struct {
	Lines       []ui.Line
	Choices     []string
	Message     string
	NoMessage   bool // with these options, the action takes none
	NeedsForce  bool // Y is needed
	NoTypeAhead bool // a yes that was typed before this was on screen does not count
	Check       func(message string) error
	Send        func(ctx context.Context, message string) (string, error)
}

// ErrWantsMessage from Offer.Check opens the editor.
var ErrWantsMessage = errors.New("a message is needed")

type confirmation struct {
	Question
	host    ui.Host
	options Options
	offer   Offer
	refusal error
	round   int // of preparing; a late reply to an earlier one is dropped
	ready   bool
	closed  bool
	early   keys.Action // what was pressed before it was ready
	remark  string
	scroll  int
}

// Confirm asks before doing something.
func Confirm(host ui.Host, question Question) {
	c := &confirmation{Question: question, host: host}
	host.Push(c)
	c.prepare()
}

func (c *confirmation) IsSheet()             {}
func (c *confirmation) Scopes() []keys.Scope { return []keys.Scope{keys.Confirmation} }

func (c *confirmation) Close() {
	c.closed = true
	c.round++
}

func (c *confirmation) prepare() {
	c.round++
	c.ready, c.remark = false, ""
	round, options := c.round, c.options
	ui.Load(c.host, func(ctx context.Context) (Offer, error) { return c.Prepare(ctx, options) }, func(offer Offer, err error) {
		if round != c.round {
			return
		}
		early := c.early
		c.offer, c.refusal, c.ready, c.early = offer, err, true, ""
		if early != "" && !offer.NoTypeAhead {
			c.answer(early == keys.ForceYes)
		} else if early != "" && err == nil {
			c.remark = "There is something to read first. Nothing was sent."
		}
	})
}

func (c *confirmation) Act(press keys.Press) bool {
	switch action := press.Action; {
	case action == keys.Cancel:
		c.host.Pop(c)
	case action == keys.ScrollDown:
		c.scroll++
	case action == keys.ScrollUp:
		c.scroll--
	case action == keys.Message && c.takesMessage():
		c.write()
	case action == keys.NextChoice && len(c.offer.Choices) > 1:
		c.options.Choice, c.early = (c.options.Choice+1)%len(c.offer.Choices), ""
		c.prepare()
	case action == keys.Toggle && c.Toggle != "":
		c.options.Toggled, c.early = !c.options.Toggled, ""
		c.prepare()
	case action != keys.Yes && action != keys.ForceYes:
	case !c.ready:
		c.early = action
	default:
		c.answer(action == keys.ForceYes)
	}
	return true
}

func (c *confirmation) takesMessage() bool {
	if c.ready && c.offer.NoMessage {
		return false
	}
	return c.Write != nil || c.Edit != nil
}

func (c *confirmation) write() {
	c.early = ""
	if c.Edit != nil {
		c.edit()
		return
	}
	c.Write(func(message string) {
		if c.offer.Message, c.remark = message, ""; !c.ready {
			c.prepare()
		}
	})
}

// edit withdraws the offer, so that a quick yes cannot send the message as it was before.
func (c *confirmation) edit() {
	c.round++
	c.ready = false
	c.Edit(c.options, func() {
		if !c.closed {
			c.prepare()
		}
	})
}

func (c *confirmation) answer(forced bool) {
	var problem error
	if c.refusal == nil && c.offer.Check != nil {
		problem = c.offer.Check(c.offer.Message)
	}
	switch {
	case c.refusal != nil:
	case errors.Is(problem, ErrWantsMessage):
		c.write()
	case problem != nil:
		c.remark = problem.Error()
	case c.offer.NeedsForce && !forced:
		c.remark = "This one needs a capital " + c.host.Key(keys.ForceYes) + ". Nothing was sent."
	default:
		c.host.Pop(c)
		c.host.Flash("Sending…")
		if c.Confirmed != nil {
			c.Confirmed()
		}
		offer := c.offer
		c.host.Write(func(ctx context.Context) func() {
			said, err := offer.Send(ctx, offer.Message)
			return func() { c.Sent(said, err) }
		})
	}
}

func (c *confirmation) Hints() (hints []ui.Hint) {
	switch {
	case c.refusal != nil, !c.ready:
	case c.offer.NeedsForce:
		hints = ui.Hints(keys.ForceYes)
	default:
		hints = ui.Hints(keys.Yes)
	}
	if c.takesMessage() && c.refusal == nil {
		hints = append(hints, ui.Hint{Action: keys.Message})
	}
	if len(c.offer.Choices) > 1 {
		hints = append(hints, ui.Hint{Action: keys.NextChoice})
	}
	if c.Toggle != "" && c.refusal == nil {
		hints = append(hints, ui.Hint{Action: keys.Toggle, Word: c.Toggle})
	}
	return append(hints, ui.Hint{Action: keys.Cancel})
}

func (c *confirmation) body(width int) []ui.Line {
	lines := append([]ui.Line{}, c.offer.Lines...)
	switch {
	case !c.ready && c.early != "":
		lines = []ui.Line{ui.Text(ui.Faint, "Checking, and sending if nothing is at stake…")}
	case !c.ready:
		lines = []ui.Line{ui.Text(ui.Faint, "Checking what is at stake…")}
	case c.refusal != nil:
		lines = []ui.Line{ui.Text(ui.Bad, "✗ "+c.refusal.Error())}
	}
	if len(c.offer.Choices) > 1 {
		choices := make([]ui.Line, len(c.offer.Choices))
		for i, choice := range c.offer.Choices {
			if choices[i] = ui.Text(ui.Faint, "○ "+choice); i == c.options.Choice {
				choices[i] = ui.Text(ui.Title, "● "+choice)
			}
		}
		lines = append(lines, ui.JoinWith("  ", choices...))
	}
	var wrapped []ui.Line
	for _, line := range lines {
		mark, text := line.Split(2)
		wrapped = append(wrapped, ui.Hang(mark, text, width)...)
	}
	if c.ready && c.refusal == nil {
		wrapped = append(wrapped, ui.Prefix(ui.Text(ui.Accent, "┃ "), ui.AsTyped(c.offer.Message, width-2))...)
	}
	return wrapped
}

func (c *confirmation) Draw(width, height int) []ui.Line {
	lines := append([]ui.Line{ui.Rule(ui.Text(ui.Title, c.Title), width)}, ui.Prefix(ui.Space(1), c.Subject)...)
	var foot []ui.Line
	if c.remark != "" {
		foot = ui.Prefix(ui.Space(1), ui.Text(ui.Alarm, c.remark).Wrap(width-2))
	}
	body, room := c.body(width-2), max(height-len(lines)-len(foot)-1, 2)
	if c.scroll = max(min(c.scroll, len(body)-room+1), 0); len(body) > room {
		more := len(body) - c.scroll - room + 1
		body = append(body[c.scroll:][:room-1:room-1], ui.Text(ui.Warn, fmt.Sprintf("… %d more lines below (%s scrolls)", more, c.host.Key(keys.ScrollDown))))
	}
	return append(append(append(lines, ui.Prefix(ui.Space(1), body)...), foot...), ui.Line{})
}
