package conventions

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// ByAPI reports whether GitHub's own API does it.
func (a Action) ByAPI() bool { return a.Comment == "" && a.Label == "" }

// ByLabel reports whether adding the label does it. With a comment as well, the bot adds the label.
func (a Action) ByLabel() bool { return a.Comment == "" && a.Label != "" }

// Title names what a start starts.
func (a Action) Title() string { return cmp.Or(a.Name, a.Comment, a.Label) }

// Covers reports whether the way applies to a job.
func (w *ActionRule) Covers(job ci.Job) bool {
	return w.check.MatchString(job.Name) || w.check.MatchString(job.Title())
}

// A check's name is chosen by whoever edits a workflow, and must not smuggle a second command into a comment.
var safeJobName = regexp.MustCompile(`^\w[\w .,:()+=/-]*$`)

// JobName is what the bot calls a job. It fails for a name that is not safe to put in a comment.
func (w *ActionRule) JobName(job ci.Job) (string, bool) {
	name := job.Name
	if match := w.check.FindStringSubmatch(job.Name); len(match) > 1 {
		name = match[1]
	}
	isSafe := safeJobName.MatchString(name) && !strings.Contains(name, " /")
	isPosted := strings.Contains(w.Comment, "{jobs}")
	return name, isSafe || !isPosted
}

// CheckNeedsNoJobs refuses a comment with {jobs} in it, where there are none to name.
func (w *ActionRule) CheckNeedsNoJobs() error {
	if strings.Contains(w.Comment, "{jobs}") {
		return pr.Refuse("the %s comment %q names no jobs; take {jobs} out of it in the config", w.Kind, w.Comment)
	}
	return nil
}

// Comments writes the comments that ask for these jobs.
func (w *ActionRule) Comments(names []string, head diff.OID) []string {
	text := strings.ReplaceAll(w.Comment, "{sha}", string(head))
	if !strings.Contains(text, "{jobs}") {
		return []string{text}
	}
	unique := slices.Compact(slices.Sorted(slices.Values(names)))
	perComment := cmp.Or(w.Max, len(names), 1)
	var comments []string
	for chunk := range slices.Chunk(unique, perComment) {
		comments = append(comments, strings.ReplaceAll(text, "{jobs}", strings.Join(chunk, cmp.Or(w.Join, ", "))))
	}
	return comments
}

// CheckAllowed refuses a user whom the bot would ignore. The caveat is for a list that revq cannot read.
func (w *ActionRule) CheckAllowed(d *pr.Pull) (caveat string, err error) {
	writes := !d.Permission.Lacks(pr.Write)
	switch {
	case w.ByLabel() && d.Permission.Lacks(pr.Triage):
		return "", pr.Refuse("this needs the label %q, and you may not set labels in %s", w.Label, d.Ref.Repo)
	case w.Who == Author && !d.Mine:
		return "", pr.Refuse("the bot would ignore you: it listens only to the author, %s", d.Author)
	case w.Who == Writers && !writes:
		return "", pr.Refuse("the bot would ignore you: it listens only to people who can write to %s", d.Ref.Repo)
	case w.Who == AuthorOrWriter && !writes && !d.Mine:
		return "", pr.Refuse("the bot would ignore you: "+
			"it listens only to the author and to people who can write to %s", d.Ref.Repo)
	case w.Who == Allowlist:
		return "the bot listens only to people on its own list, which revq cannot read", nil
	}
	return "", nil
}
