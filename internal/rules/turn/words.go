package turn

import (
	"slices"

	"revq/internal/rules/markup"
	"revq/internal/rules/pr"
)

// Words is the start of the comment that made it the user's turn, or "" if no comment did.
// It parses Markdown, so keep the result from frame to frame.
func Words(d *pr.Detail, attention pr.Attention, login string) string {
	r := reader{Detail: d, login: login}
	for _, a := range slices.Backward(r.acts()) {
		isDescription := a.At.Equal(d.Created) && a.Text == d.Body
		if isDescription || a.Actor != attention.Actor || !a.At.Equal(attention.At) {
			continue
		}
		if cause, calls := r.causeOf(a); !calls || cause != attention.Cause {
			continue
		}
		if gist := markup.Gist(a.Text); gist != "" {
			return gist
		}
	}
	return ""
}
