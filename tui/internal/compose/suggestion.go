package compose

import (
	"strings"

	"revq/internal/rules/pr"
)

// suggestionBody is the comment for a suggestion. Code that is as it was proposes nothing, and the
// reason then stands alone. The reason comes last, where a fence that it leaves open swallows nothing.
func suggestionBody(original, code, reason string) string {
	reason = strings.TrimSpace(reason)
	// No code is always a change: in place of a blank line, it deletes that line.
	if code == original && code != "" {
		return reason
	}
	return strings.TrimSpace(pr.Suggest(code) + "\n\n" + reason)
}

func (e *editor) isOnCode() bool { return e.IsSuggestion && e.focus == e.main }

func (e *editor) switchField() {
	e.focus.area.Blur()
	if e.focus == e.main {
		e.focus = e.reason
	} else {
		e.focus = e.main
	}
	e.focus.area.Focus()
	e.preview = false
	e.noticeWord()
}
