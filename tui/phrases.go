package tui

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/compose"
	"revq/tui/internal/ui"
)

// Phrases implements compose.PhraseHost, for the pull request on the screen behind any sheets.
func (m *model) Phrases() (compose.Phrases, pr.Ref) {
	for _, screen := range slices.Backward(m.stack) {
		if targeter, ok := screen.(ui.Targeter); ok && len(targeter.Targets()) == 1 {
			return m.Reviews, targeter.Targets()[0].Pull.Ref
		}
		if !isSheet(screen) {
			break
		}
	}
	return m.Reviews, pr.Ref{}
}
