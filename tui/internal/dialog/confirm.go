package dialog

import (
	"context"
	"errors"

	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Question is something to confirm. It stays bound to what Prepare was made for, whatever happens
// on the screen behind it.
type Question struct {
	Title   string
	Subject []ui.Line
	Prepare func(context.Context, Options) (Offer, error)
	// EditMessage opens an editor for the message, if the action takes one.
	EditMessage func(done func(message string))
	// Edit is Write for a message that depends on the options. Prepare reads it again afterwards.
	Edit   func(chosen Options, done func())
	Toggle string // an option that can be switched on
	// Confirmed, if set, is called just before Send starts.
	Confirmed func()
	// OnResult is told what Send said, or its error.
	OnResult func(string, error)
}

// Options are the user's choices so far.
type Options struct {
	Choice  int
	Toggled bool
}

// Offer is what would happen. Beside an error, only its Choices count.
type Offer struct {
	Lines       []ui.Line
	Rows        []Row // after the Lines
	Choices     []string
	Message     string
	NoMessage   bool // with these options, the action takes none
	NeedsForce  bool // Y is needed
	NoTypeAhead bool // a yes that was typed before this was on screen does not count
	MustBeRead  bool // if it is taller than the screen, a yes counts only once its end has been shown
	// Places are what its numbered lines lead to. ListPlaces shows them all, and calls leave before going to one.
	Places     []func()
	ListPlaces func(leave func())
	Check      func(message string) error
	Send       func(ctx context.Context, message string) (string, error)
}

// Row is a line whose text wraps beside its lead.
type Row struct{ Lead, Text ui.Line }

// RowsOf takes the first two cells of each line for its lead, which is where a line has its mark.
func RowsOf(lines ...ui.Line) []Row {
	rows := make([]Row, len(lines))
	for i, line := range lines {
		rows[i].Lead, rows[i].Text = line.Split(2)
	}
	return rows
}

// ErrWantsMessage from Offer.Check opens the editor.
var ErrWantsMessage = errors.New("a message is needed")

const readOnRemark = "There is more to read below. Nothing was sent."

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
	isRead  bool // the offer's last line has been on screen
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
	c.ready = false
	c.isRead = false
	c.remark = ""
	round := c.round
	options := c.options
	read := func(ctx context.Context) (Offer, error) { return c.Prepare(ctx, options) }
	ui.LoadAfterSaves(c.host, read, func(offer Offer, err error) {
		if round != c.round {
			return
		}
		early := c.early
		c.offer = offer
		c.refusal = err
		c.ready = true
		c.early = ""
		if early != "" && !offer.NoTypeAhead {
			c.answer(early == keys.ForceYes)
		} else if early != "" && err == nil {
			c.remark = "There is something to read first. Nothing was sent."
		}
	})
}

func (c *confirmation) Handlers() ui.Handlers {
	const refused = "this cannot be sent, for the reason above"
	const noPlaces = "no place to look is listed"
	isRefused := c.ready && c.refusal != nil
	return ui.Handlers{
		ui.On(keys.Yes, func() { c.yes(keys.Yes) }).OffIf(isRefused, refused),
		ui.On(keys.ForceYes, func() { c.yes(keys.ForceYes) }).OffIf(isRefused, refused),
		ui.On(keys.Message, c.write).OffIf(!c.takesMessage(), "this takes no message"),
		ui.On(keys.NextChoice, c.nextChoice).OffIf(len(c.offer.Choices) < 2, "there is no other method to choose"),
		ui.On(keys.Toggle, c.toggle).OffIf(c.Toggle == "", "there is no option to switch"),
		ui.Handler{Action: keys.GoToPlace, Run: c.goToPlace}.OffIf(!c.hasPlaces(), noPlaces),
		ui.On(keys.ListPlaces, c.listPlaces).OffIf(!c.hasPlaces(), noPlaces),
		ui.On(keys.ScrollDown, func() { c.scroll++ }),
		ui.On(keys.ScrollUp, func() { c.scroll-- }),
		ui.On(keys.Cancel, func() { c.host.Pop(c) }),
	}
}

func (c *confirmation) hasPlaces() bool {
	return c.ready && c.refusal == nil && len(c.offer.Places) > 0
}

// goToPlace gives up the question, which can be asked again from there.
func (c *confirmation) goToPlace(press keys.Press) {
	if press.Index < len(c.offer.Places) {
		c.host.Pop(c)
		c.offer.Places[press.Index]()
	}
}

func (c *confirmation) listPlaces() { c.offer.ListPlaces(func() { c.host.Pop(c) }) }

// yes answers, or waits for the offer to answer it.
func (c *confirmation) yes(action keys.Action) {
	if !c.ready {
		c.early = action
		return
	}
	c.answer(action == keys.ForceYes)
}

func (c *confirmation) nextChoice() {
	c.options.Choice = (c.options.Choice + 1) % len(c.offer.Choices)
	c.early = ""
	c.prepare()
}

func (c *confirmation) toggle() {
	c.options.Toggled = !c.options.Toggled
	c.early = ""
	c.prepare()
}

func (c *confirmation) takesMessage() bool {
	if c.ready && c.offer.NoMessage {
		return false
	}
	return c.EditMessage != nil || c.Edit != nil
}

func (c *confirmation) write() {
	c.early = ""
	if c.Edit != nil {
		c.edit()
		return
	}
	c.EditMessage(func(message string) {
		c.offer.Message = message
		c.remark = ""
		if !c.ready {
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
	case c.offer.MustBeRead && !c.isRead:
		c.remark = readOnRemark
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
			return func() { c.OnResult(said, err) }
		})
	}
}
