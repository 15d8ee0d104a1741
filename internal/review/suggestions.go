package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"revq/internal/diff"
	"revq/internal/pr"
)

// Suggestion is a comment that proposes lines, with its thread.
type Suggestion struct {
	ID      SuggestionID
	Thread  pr.Thread
	Comment pr.Comment
	Lines   []string
}

// SuggestionID tells apart the suggestions of one comment.
type SuggestionID struct {
	Comment pr.ID
	Nth     int
}

// Suggestions lists those that have been made on a pull request.
func Suggestions(d *pr.Detail) (all []Suggestion) {
	for _, thread := range d.Threads {
		for _, comment := range thread.Comments {
			lines, _, rest, ok := pr.Suggestion(comment.Body)
			for nth := 0; ok; nth++ {
				all = append(all, Suggestion{SuggestionID{comment.ID, nth}, thread, comment, lines})
				lines, _, rest, ok = pr.Suggestion(rest)
			}
		}
	}
	return all
}

// Applicable refuses a suggestion that can be told, without its file, not to apply.
func (s Suggestion) Applicable() error {
	a, why := s.Thread.Anchor, ""
	switch {
	case s.Comment.Pending:
		why = "belongs to a pending review"
	case s.Thread.Resolved:
		why = "is in a resolved thread"
	case s.Thread.Outdated:
		why = "is outdated, or has been applied already"
	case a.Line == 0:
		why = "is on a whole file, not on lines"
	case a.Side == pr.Left || a.StartSide == pr.Left:
		why = "is on deleted lines"
	default:
		return nil
	}
	return pr.Refuse("the suggestion on %s %s", a, why)
}

func canCommit(d *pr.Detail) error {
	switch {
	case d.State != pr.Open:
		return pr.Refuse("%s is %s", d.Ref, d.State)
	case d.Queued:
		return pr.Refuse("%s is queued to merge, and a commit would take it out of the queue", d.Ref)
	case !d.CanPush || d.HeadRepo == "":
		return cmp.Or(d.Writable(), pr.Refuse("you cannot push to the branch %s", d.Branch))
	}
	return d.Writable()
}

// splice applies suggestions to a file's text, keeping its line endings.
func splice(text string, batch []Suggestion) (string, error) {
	lines := slices.Collect(strings.Lines(text))
	batch = slices.SortedFunc(slices.Values(batch), func(a, b Suggestion) int { return b.Thread.Anchor.Line - a.Thread.Anchor.Line })
	untouched := len(lines)
	for i, s := range batch {
		a := s.Thread.Anchor
		switch {
		case a.Line > untouched && i > 0:
			return "", pr.Refuse("two suggestions in the batch touch %s:%d; apply one of them", a.Path, a.Line)
		case a.Line > untouched, a.First() > a.Line:
			return "", pr.Refuse("the suggestion on %s is past the end of the file", a)
		}
		old := lines[a.First()-1 : a.Line]
		replacement := withEndings(s.Lines, old, strings.Contains(old[0]+lines[max(a.First()-2, 0)], "\r\n") && !endsInLF(old[0]))
		switch {
		case slices.Equal(old, replacement):
			return "", pr.Refuse("the suggestion on %s changes nothing: the lines already read that way", a)
		case !endsOn(s.Thread.Hunk, old[len(old)-1]):
			return "", pr.Refuse("the suggestion on %s was written for a line that reads otherwise now", a)
		case standsAround(lines, replacement, a.First()-1, a.Line):
			return "", pr.Refuse("the suggestion on %s has been applied already", a)
		}
		lines, untouched = slices.Replace(lines, a.First()-1, a.Line, replacement...), a.First()-1
	}
	return strings.Join(lines, ""), nil
}

// endsOn reports whether a thread's hunk, which stops at the line commented on, stops at this one.
// GitHub updates a thread's line number a while after a push. With no hunk, it is taken at its word.
func endsOn(hunk, line string) bool {
	for _, last := range slices.Backward(strings.Split(hunk, "\n")) {
		if last != "" && strings.Contains("+ ", last[:1]) {
			trim := func(text string) string { return strings.Trim(text, " \t\r\n\uFEFF") }
			return trim(last[1:]) == trim(line) || !utf8.ValidString(line)
		}
	}
	return true
}

// standsAround reports whether a replacement that only adds to lines[from:to] is there already.
// Such a suggestion is not outdated by being applied, since its own lines stay.
func standsAround(lines, replacement []string, from, to int) bool {
	inked := func(lines []string) int { return len(strings.TrimSpace(strings.Join(lines, ""))) }
	for start := max(to-len(replacement), 0); start <= from && start+len(replacement) <= len(lines); start++ {
		if slices.Equal(lines[start:start+len(replacement)], replacement) {
			return inked(replacement) > inked(lines[from:to])
		}
	}
	return false
}

func endsInLF(line string) bool {
	return strings.HasSuffix(line, "\n") && !strings.HasSuffix(line, "\r\n")
}

func withEndings(suggested, old []string, crlf bool) []string {
	const byteOrderMark = "\uFEFF"
	lines := make([]string, len(suggested))
	for i, line := range suggested {
		if i == 0 && strings.HasPrefix(old[0], byteOrderMark) {
			line = byteOrderMark + strings.TrimPrefix(line, byteOrderMark)
		}
		switch {
		case i == len(suggested)-1 && !strings.HasSuffix(old[len(old)-1], "\n"):
		case crlf:
			line += "\r\n"
		default:
			line += "\n"
		}
		lines[i] = line
	}
	return lines
}

// Commit is a batch of suggestions, ready to be committed.
type Commit struct {
	Pull    *pr.Detail
	Batch   []Suggestion
	Message string
	Scan    pr.Scan // of the lines that it adds
	SignOff SignOff // zero if the repository wants none
	files   map[string]string
	modes   map[string]diff.Entry
}

// PrepareCommit works out the files that a batch makes, or refuses it with the reason.
func (s *Service) PrepareCommit(ctx context.Context, d *pr.Detail, batch []Suggestion) (Commit, error) {
	commit := Commit{Pull: d, Batch: batch, files: map[string]string{}}
	byPath, err := map[string][]Suggestion{}, canCommit(d)
	for _, suggestion := range batch {
		err = cmp.Or(err, suggestion.Applicable())
		byPath[suggestion.Thread.Anchor.Path] = append(byPath[suggestion.Thread.Anchor.Path], suggestion)
	}
	if err != nil {
		return commit, err
	}
	paths := slices.Sorted(maps.Keys(byPath))
	if commit.modes, err = s.pulls.Repo(d.Ref.Repo).Entries(ctx, d.Head, paths...); err != nil {
		return commit, err
	}
	var made diff.Set
	for _, path := range paths {
		entry := commit.modes[path]
		if !entry.Mode.IsFile() {
			return commit, pr.Refuse("%s is not an ordinary file at this head", path)
		}
		texts, err := s.pulls.Texts(ctx, d.Ref.Repo, entry.ID)
		if err == nil {
			commit.files[path], err = splice(texts[0], byPath[path])
		}
		if err != nil {
			return commit, err
		}
		made.Files = append(made.Files, diff.File{Path: path, OldPath: path, New: entry, Patch: diff.Format(diff.Compare(texts[0], commit.files[path]))})
	}
	commit.Scan = pr.ScanFiles(&made)
	commit.SignOff, err = s.signOff(ctx, d)
	commit.Message = s.commitMessage(batch, commit.SignOff)
	return commit, err
}

func (s *Service) commitMessage(batch []Suggestion, signOff SignOff) string {
	var trailers []string
	for _, suggestion := range batch {
		c := suggestion.Comment
		if credit := fmt.Sprintf("Co-authored-by: %s <%s>", c.Author, s.github.Address(c.Author, c.AuthorID)); !c.Mine && c.AuthorID != 0 && !slices.Contains(trailers, credit) {
			trailers = append(trailers, credit)
		}
	}
	if signOff.Trailer != "" {
		trailers = append(trailers, signOff.Trailer+": "+signOff.Signer)
	}
	return strings.TrimSpace("Apply " + pr.Plural(len(batch), "suggestion") + " from code review\n\n" + strings.Join(trailers, "\n"))
}

// Apply commits a batch onto the head that it was prepared for, and resolves its threads. The
// caveats are what went wrong after the commit was made.
func (s *Service) Apply(ctx context.Context, commit Commit) (caveats []string, err error) {
	d := commit.Pull
	now, err := s.pulls.Refresh(ctx, d.Ref)
	if err == nil {
		err = cmp.Or(now.At(d.Head), canCommit(now))
	}
	if err != nil {
		return nil, err
	}
	var made diff.OID
	err = s.direct(ctx, d.Brief, "committing "+pr.Plural(len(commit.Batch), "suggestion"),
		func() (err error) { made, err = s.github.Commit(ctx, d, commit.Message, commit.files); return err },
		func(now *pr.Detail) bool {
			commits := now.Commits()
			made = now.Head
			return len(commits) > 0 && commits[len(commits)-1].Before == d.Head && pr.FirstLine(commits[len(commits)-1].Text) == pr.FirstLine(commit.Message)
		})
	if err != nil {
		return nil, err
	}
	if mismatch := s.checkSignOff(ctx, commit, made); mismatch != "" {
		caveats = append(caveats, mismatch)
	}
	for _, suggestion := range commit.Batch {
		if err := s.SetResolved(ctx, d.Brief, suggestion.Thread, true); err != nil {
			caveats = append(caveats, fmt.Sprintf("the thread on %s is still open: %v", suggestion.Thread.Anchor, err))
		}
	}
	return append(caveats, s.lostModes(ctx, commit, made)...), nil
}

// lostModes checks the executables, since GitHub's API cannot set a mode and does not promise to keep one.
func (s *Service) lostModes(ctx context.Context, commit Commit, made diff.OID) (caveats []string) {
	for path, was := range commit.modes {
		if was.Mode != diff.Executable {
			continue
		}
		if now, err := s.pulls.Repo(commit.Pull.Ref.Repo).Entries(ctx, made, path); err != nil || now[path].Mode != was.Mode {
			caveats = append(caveats, path+" may no longer be executable; check it in a clone")
		}
	}
	return caveats
}
