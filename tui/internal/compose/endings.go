package compose

import (
	"strings"

	"revq/internal/service/review"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Ending is another way to finish a Task, with a key of its own. It takes no empty text.
type Ending struct {
	Action keys.Action
	// Done gets the text once it is saved, in the place of the Task's Done.
	Done func(text string)
}

func (e *editor) endingHandlers() ui.Handlers {
	handlers := make(ui.Handlers, len(e.Endings))
	for i, ending := range e.Endings {
		handlers[i] = ui.On(ending.Action, func() { e.finishBy(ending) })
	}
	return handlers
}

func (e *editor) finishBy(ending Ending) {
	err := review.CheckBody(e.text())
	if strings.TrimSpace(e.text()) == "" {
		err = review.ErrNeedsMessage
	}
	if err != nil {
		e.host.Fail(err)
		return
	}
	e.touched = e.touched || e.IsProposal
	e.saveAndClose(func() { ending.Done(e.text()) })
}

func (e *editor) endingHints() []ui.Hint {
	hints := make([]ui.Hint, len(e.Endings))
	for i, ending := range e.Endings {
		hints[i].Action = ending.Action
	}
	return hints
}
