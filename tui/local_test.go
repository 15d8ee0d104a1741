package tui

import (
	"strings"
	"testing"

	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func TestOnlyAWebAddressIsCopied(t *testing.T) {
	m := modelOn(t, testrig.New(t, fakehub.New("you")), nil)
	var terminal strings.Builder
	m.painter.terminal = &terminal
	m.copy("not an address")
	if terminal.Len() > 0 {
		t.Errorf("%q was sent, which would empty the clipboard", terminal.String())
	}
}
