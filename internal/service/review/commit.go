package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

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
	byPath := map[string][]Suggestion{}
	err := canCommit(d)
	for _, suggestion := range batch {
		err = cmp.Or(err, suggestion.Applicable())
		byPath[suggestion.Thread.Anchor.Path] = append(byPath[suggestion.Thread.Anchor.Path], suggestion)
	}
	if err != nil {
		return commit, err
	}
	paths := slices.Sorted(maps.Keys(byPath))
	if commit.modes, err = s.content.Repo(d.Ref.Repo).Entries(ctx, d.Head, paths...); err != nil {
		return commit, err
	}
	var made diff.Set
	for _, path := range paths {
		entry := commit.modes[path]
		if !entry.Mode.IsFile() {
			return commit, pr.Refuse("%s is not an ordinary file at this head", path)
		}
		texts, err := s.content.Texts(ctx, d.Ref.Repo, entry.ID)
		if err == nil && diff.BlobID(texts[0]) != entry.ID {
			err = pr.Refuse("%s is in UTF-16, which a commit from here would not keep; edit it in a checkout", path)
		}
		if err == nil {
			commit.files[path], err = splice(texts[0], byPath[path])
		}
		if err != nil {
			return commit, err
		}
		patch := diff.Format(diff.Compare(texts[0], commit.files[path]))
		made.Files = append(made.Files, diff.File{Path: path, OldPath: path, New: entry, Patch: patch})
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
		credit := fmt.Sprintf("Co-authored-by: %s <%s>", c.Author, s.github.Address(c.Author, c.AuthorID))
		if !c.Mine && c.AuthorID != 0 && !slices.Contains(trailers, credit) {
			trailers = append(trailers, credit)
		}
	}
	if signOff.Trailer != "" {
		trailers = append(trailers, signOff.Trailer+": "+signOff.Signer)
	}
	title := "Apply " + pr.Plural(len(batch), "suggestion") + " from code review"
	return strings.TrimSpace(title + "\n\n" + strings.Join(trailers, "\n"))
}

// Apply commits a batch onto the head that it was prepared for, and resolves its threads. The
// caveats are what went wrong after the commit was made.
func (s *Service) Apply(ctx context.Context, commit Commit) (caveats []string, err error) {
	d := commit.Pull
	now, err := s.pulls.Refresh(ctx, d.Ref)
	if err == nil {
		err = cmp.Or(now.CheckHead(d.Head), canCommit(now))
	}
	if err != nil {
		return nil, err
	}
	var made diff.OID
	send := func() (err error) {
		made, err = s.github.Commit(ctx, d, commit.Message, commit.files)
		return err
	}
	landed := func(now *pr.Detail) bool {
		made = now.Head
		return commit.isLastOf(now)
	}
	err = s.direct(ctx, d.Brief, "committing "+pr.Plural(len(commit.Batch), "suggestion"), send, landed)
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

func (c Commit) isLastOf(d *pr.Detail) bool {
	commits := d.Commits()
	if len(commits) == 0 {
		return false
	}
	last := commits[len(commits)-1]
	return last.Before == c.Pull.Head && pr.FirstLine(last.Text) == pr.FirstLine(c.Message)
}

// lostModes checks the executables, since GitHub's API cannot set a mode and does not promise to keep one.
func (s *Service) lostModes(ctx context.Context, commit Commit, made diff.OID) (caveats []string) {
	for path, was := range commit.modes {
		if was.Mode != diff.Executable {
			continue
		}
		now, err := s.content.Repo(commit.Pull.Ref.Repo).Entries(ctx, made, path)
		if err != nil || now[path].Mode != was.Mode {
			caveats = append(caveats, path+" may no longer be executable; check it in a clone")
		}
	}
	return caveats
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
