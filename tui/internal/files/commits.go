package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// spanOfCommits is for one commit, or for several that follow each other.
func spanOfCommits(commits ...pr.Event) span { return span{kind: someCommits, commits: commits} }

// asOneCommit is the last of the span's commits, as if it were made on the parent of the first.
func (s span) asOneCommit() pr.Event {
	whole := s.commits[len(s.commits)-1]
	whole.Before = s.commits[0].Before
	return whole
}

// indexIn finds the span's first commit. It is -1 for a span of another kind, or once that commit has been replaced.
func (s span) indexIn(commits []pr.Event) int {
	if s.kind != someCommits {
		return -1
	}
	return slices.IndexFunc(commits, func(commit pr.Event) bool { return commit.Commit == s.commits[0].Commit })
}

// commitBeside gives the index of the commit after or before the span. From any other span, the
// next is the first and the previous is the last.
func (s span) commitBeside(commits []pr.Event, direction int) int {
	first := s.indexIn(commits)
	switch {
	case first < 0 && direction == forward:
		return 0
	case first < 0:
		return len(commits) - 1
	case direction == forward:
		return first + len(s.commits)
	}
	return first - 1
}

func (t *Tab) checkCommitStep(direction int) func() error {
	return func() error {
		commits := t.discussion.commits
		next := t.loader.span.commitBeside(commits, direction)
		switch {
		case len(commits) == 0:
			return errors.New("GitHub lists no commits for this pull request")
		case next < 0:
			return fmt.Errorf("this is the first commit; %s shows all changes", t.host.Key(keys.ShowFiles))
		case next >= len(commits):
			return fmt.Errorf("this is the last commit; %s shows all changes", t.host.Key(keys.ShowFiles))
		}
		return nil
	}
}

// stepCommit shows the next or the previous commit, and reads the one beyond it ahead of time.
func (t *Tab) stepCommit(direction int) {
	commits := t.discussion.commits
	next := t.loader.span.commitBeside(commits, direction)
	t.load(spanOfCommits(commits[next]))
	if beyond := next + direction; beyond >= 0 && beyond < len(commits) {
		repo := t.discussion.detail.Ref.Repo
		t.host.Go(func(ctx context.Context) func() {
			_, _ = t.Content.Commit(ctx, repo, commits[beyond]) // a failure is told when it is asked for
			return nil
		})
	}
}

// skipShortMessage starts on the first file, if the commit's message then stays in view.
func (c *cursor) skipShortMessage() {
	const fewLines = 8
	if doc := c.layout.doc; len(doc.messages) <= fewLines && len(doc.files) > 0 {
		c.pager.Cursor.Item = c.layout.firstRowOf(0)
		c.notePlace()
	}
}

// askForCommits asks for the first commit of a range, and then for the last.
func (l *loader) askForCommits(chosen func(span)) {
	commits := l.discussion.commits
	dialog.Pick(l.host, "From which commit?", commitItems(commits), func(first int) {
		rest := commits[first:]
		title := "From " + rest[0].Commit.Short() + " up to and with which commit?"
		dialog.Pick(l.host, title, commitItems(rest), func(last int) { chosen(spanOfCommits(rest[:last+1]...)) })
	})
}

func commitItems(commits []pr.Event) []dialog.Item {
	items := make([]dialog.Item, len(commits))
	for i, commit := range commits {
		items[i] = dialog.Item{Text: commit.Commit.Short(), Detail: pr.FirstLine(commit.Text)}
	}
	return items
}

// commitsTitle names the span's commits, and counts them among those of the pull request.
func (s span) commitsTitle(all []pr.Event) ui.Line {
	first := s.indexIn(all) + 1
	title := " Commit " + s.commits[0].Commit.Short()
	count := fmt.Sprintf(" (%d of %d)", first, len(all))
	if len(s.commits) > 1 {
		title = " Commits " + s.commits[0].Commit.Short() + " to " + s.asOneCommit().Commit.Short()
		count = fmt.Sprintf(" (%d to %d of %d)", first, first+len(s.commits)-1, len(all))
	}
	if first == 0 {
		return ui.Text(ui.Accent, title).Add(ui.Warn, " (not in the pull request now)")
	}
	return ui.Text(ui.Accent, title).Add(ui.Plain, count)
}

// messageLines give the whole message of each commit.
func messageLines(commits []pr.Event) []ui.Line {
	var lines []ui.Line
	for _, commit := range commits {
		subject, body, _ := strings.Cut(strings.TrimSpace(commit.Text), "\n")
		lines = append(lines, ui.Text(ui.Bold, strings.TrimSpace(subject)))
		lines = append(lines, ui.Text(ui.Faint, commit.Commit.Short()+" · "+commit.Actor+" · "+present.Ago(commit.At)))
		if commit.IsMerge {
			lines = append(lines, ui.Text(ui.Warn, "A merge: the diff also holds all that it brought in."))
		}
		for line := range strings.Lines(body) {
			lines = append(lines, ui.Text(ui.Plain, strings.TrimRight(line, "\r\n")))
		}
		lines = append(lines, ui.Line{})
	}
	return lines
}
