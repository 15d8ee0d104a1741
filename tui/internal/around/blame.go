package around

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// BlameLine is a line whose last commit is asked for.
type BlameLine struct {
	pr.Permalink
	Label string
	// Replayed is the file, if the line is of an old side that no commit has. It is then looked for
	// in each of Among.
	Replayed *diff.File
	Among    []diff.OID
}

// answer is what is known so far of one line.
type answer struct {
	BlameLine
	commit    *pr.BlameRange
	own       *pr.Event // the commit, if it is one of this pull request's
	pull      *pr.Brief
	hasNoPull bool
	err       error
}

// blameSheet tells of a line's last commit, under the code.
type blameSheet struct {
	*Browser
	detail  *pr.Detail
	answers []*answer
	cursor  int
}

// Blame tells of the last commit of one line or a few, and of the pull request that brought it.
func (b *Browser) Blame(d *pr.Detail, lines ...BlameLine) {
	s := &blameSheet{Browser: b, detail: d}
	for _, line := range lines {
		a := &answer{BlameLine: line}
		s.answers = append(s.answers, a)
		s.readCommit(a)
	}
	b.host.Push(s)
}

func (s *blameSheet) readCommit(a *answer) {
	read := func(ctx context.Context) (commit pr.BlameRange, err error) {
		line := a.Permalink
		if a.Replayed != nil {
			line, err = s.Content.FindReplayed(ctx, a.Replayed, line, a.Among...)
		}
		if err != nil {
			return commit, err
		}
		return s.Content.Blame(ctx, line)
	}
	ui.Load(s.host, read, func(commit pr.BlameRange, err error) {
		a.err = err
		if err != nil {
			return
		}
		a.commit = &commit
		commits := s.detail.Commits()
		if at := slices.IndexFunc(commits, func(e pr.Event) bool { return e.Commit == commit.Commit }); at >= 0 {
			a.own = &commits[at]
		} else {
			s.readPull(a)
		}
	})
}

func (s *blameSheet) readPull(a *answer) {
	commit := a.commit.Commit
	read := func(ctx context.Context) (*pr.Brief, error) { return s.Content.PullOf(ctx, s.detail.Ref.Repo, commit) }
	ui.Load(s.host, read, func(pull *pr.Brief, err error) {
		a.pull = pull
		a.hasNoPull = pull == nil && err == nil
		a.err = err
	})
}

// IsSheet implements ui.Sheet.
func (*blameSheet) IsSheet() {}

// Scopes implements ui.Screen.
func (*blameSheet) Scopes() []keys.Scope {
	return []keys.Scope{keys.Files, keys.AnyPull, keys.Everywhere}
}

// BorrowsKeys implements ui.Borrower.
func (*blameSheet) BorrowsKeys() {}

// Hints implements ui.Screen.
func (s *blameSheet) Hints() []ui.Hint {
	open := ui.Hint{Action: keys.Open, Word: "show the commit"}
	if ref := s.pullOf(s.answers[s.cursor]); ref.Number > 0 {
		open.Word = fmt.Sprint("open #", ref.Number)
	}
	return []ui.Hint{
		open, {Action: keys.Down, Word: "the other"}, {Action: keys.Browse, Word: "commit in browser"},
		{Action: keys.Back}, {Action: keys.Copy, Word: "copy link"},
	}
}

// Handlers implements ui.Screen.
func (s *blameSheet) Handlers() ui.Handlers {
	const unknown, onlyOne = "the commit is not known", "there is only one line here"
	a := s.answers[s.cursor]
	url := func() string { return s.detail.RepoURL() + "/commit/" + string(a.commit.Commit) }
	step := func() { s.cursor = (s.cursor + 1) % len(s.answers) }
	return ui.Handlers{
		ui.On(keys.Open, s.open).Unless(func() error { return s.checkOpen(a) }),
		ui.On(keys.Down, step).OffIf(len(s.answers) == 1, onlyOne),
		ui.On(keys.Up, step).OffIf(len(s.answers) == 1, onlyOne),
		ui.On(keys.Browse, func() { s.Browse(url()) }).OffIf(a.commit == nil, unknown),
		ui.On(keys.Copy, func() { s.Copy(url()) }).OffIf(a.commit == nil, unknown),
		ui.On(keys.Blame, func() { s.host.Pop(s) }),
	}
}

// pullOf is the other pull request that an answer leads to. Its number is 0 if there is none.
func (s *blameSheet) pullOf(a *answer) pr.Ref {
	switch {
	case a.pull != nil && a.pull.ID != s.detail.ID:
		return a.pull.Ref
	case a.hasNoPull:
		return pr.Ref{Repo: s.detail.Ref.Repo, Number: a.commit.NamedPull()}
	}
	return pr.Ref{}
}

func (s *blameSheet) checkOpen(a *answer) error {
	switch {
	case a.own != nil || s.pullOf(a).Number > 0:
		return nil
	case a.commit == nil:
		return errors.New("the commit is not known")
	}
	return fmt.Errorf("no other pull request is known; %s opens the commit in the browser", s.host.Key(keys.Browse))
}

func (s *blameSheet) open() {
	s.host.Pop(s)
	if a := s.answers[s.cursor]; a.own != nil {
		s.ShowCommit(*a.own)
	} else {
		s.OpenPull(s.pullOf(a))
	}
}

// Draw implements ui.Screen. Each answer keeps its three rows, so that nothing moves as they fill.
func (s *blameSheet) Draw(width, _ int) []ui.Line {
	const answerRows = 3
	place := ui.Text(ui.Plain, s.answers[0].Place()).ClipMiddle(width - len("─ Blame   ─"))
	lines := []ui.Line{ui.Rule(ui.JoinWith("  ", ui.Text(ui.Title, "Blame"), place), width)}
	column := 0
	for _, a := range s.answers {
		column = max(column, len(a.Label)+2)
	}
	for i, a := range s.answers {
		label := ui.Text(ui.Faint, a.Label)
		isSelected := i == s.cursor && len(s.answers) > 1
		for _, row := range ui.Fill(s.drawAnswer(a, width-column-1), answerRows) {
			lines = append(lines, ui.Cursor(ui.Join(label.Fit(column), row), isSelected, width))
			label = ui.Line{}
		}
	}
	return lines
}

func (s *blameSheet) drawAnswer(a *answer, width int) []ui.Line {
	switch {
	case a.commit == nil && a.err != nil:
		return ui.Hang(ui.Text(ui.Bad, "✗ "), ui.Text(ui.Bad, a.err.Error()), width)
	case a.commit == nil:
		return []ui.Line{ui.Text(ui.Faint, "Reading the file's history…")}
	}
	when := present.Ago(a.commit.At) + ", " + a.commit.At.Local().Format("2 Jan 2006")
	byline := ui.Text(ui.Accent, a.commit.Commit.Short()).Add(ui.Plain, " "+a.commit.Author).Add(ui.Faint, " · "+when)
	return []ui.Line{byline, ui.Text(ui.Bold, a.commit.Headline), s.drawPull(a)}
}

func (s *blameSheet) drawPull(a *answer) ui.Line {
	switch {
	case a.own != nil:
		return ui.Text(ui.Plain, "in this pull request")
	case a.err != nil:
		return ui.Text(ui.Warn, "? its pull request is not known: "+a.err.Error())
	case a.hasNoPull && a.commit.NamedPull() > 0:
		return ui.Text(ui.Accent, fmt.Sprint("#", a.commit.NamedPull())).Add(ui.Faint, ", says its message")
	case a.hasNoPull:
		return ui.Text(ui.Faint, "GitHub links it to no pull request")
	case a.pull == nil:
		return ui.Text(ui.Faint, "Looking for its pull request…")
	case a.pull.ID == s.detail.ID:
		return ui.Text(ui.Plain, "in this pull request, or an earlier version of it")
	}
	name := a.pull.Ref.String()
	if a.pull.Ref.Repo == s.detail.Ref.Repo {
		name = a.pull.Ref.Bare()
	}
	number := ui.Text(ui.Accent, name).Linked(a.pull.URL)
	return ui.JoinWith(" ", number, present.State(*a.pull), ui.Text(ui.Plain, a.pull.Title))
}
