package local

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"revq/internal/rules/pr"
)

// CopyInTmux puts text in tmux's buffer, and has tmux send it to the terminal's clipboard.
// By default tmux ignores a program that asks for that with an escape sequence.
func CopyInTmux(ctx context.Context, text string) error {
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	command := exec.CommandContext(ctx, "tmux", "load-buffer", "-w", "-")
	command.Stdin = strings.NewReader(text)
	command.WaitDelay = time.Second // tmux hands its streams to its server, which may be stuck
	said, err := command.CombinedOutput()
	if err != nil && len(said) > 0 {
		return errors.New(pr.FirstLine(string(said)))
	}
	return err
}
