package landing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"revq/ghclient"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// MayChangeBase refuses a user who cannot give the pull request another base.
func MayChangeBase(p *pr.Pull) error {
	if p.State != pr.Open {
		return pr.Refuse("%s is %s, so its base cannot change", p.Ref, p.State)
	}
	return needsRoleOrAuthor(p, pr.Write, "changing the base of")
}

// Bases lists the other branches that a pull request could go into, the default one first.
func (s *Service) Bases(ctx context.Context, d *pr.Detail) (names []string, hasMore bool, err error) {
	names, hasMore, err = s.github.Branches(ctx, d.Ref.Repo)
	if err != nil {
		return nil, false, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == d.DefaultBranch })
	names = slices.Insert(names, 0, d.DefaultBranch)
	return slices.DeleteFunc(names, func(name string) bool { return checkBase(d, name) != nil }), hasMore, nil
}

func checkBase(d *pr.Detail, base string) error {
	switch {
	case base == "":
		return pr.Refuse("name the branch that it is to go into")
	case base == d.Base:
		return pr.Refuse("its base is %s already", base)
	case base == d.Branch && !d.FromFork():
		return pr.Refuse("%s is the pull request's own branch", base)
	}
	return nil
}

// ChangeBase plans to have the pull request go into another branch.
func (s *Service) ChangeBase(ctx context.Context, d *pr.Detail, base string) (Plan, error) {
	return planned(ctx, d, func(ctx context.Context, d *pr.Detail) (plan Plan, err error) {
		if err := cmp.Or(MayChangeBase(&d.Pull), checkBase(d, base)); err != nil {
			return plan, err
		}
		after, err := s.github.Compare(ctx, d.Ref.Repo, base, d.Head)
		switch {
		case ghclient.Is(err, ghclient.Missing):
			return plan, pr.Refuse("%s has no branch %s that shares history with this one", d.Ref.Repo, base)
		case err != nil:
			return plan, err
		case after.From == d.Head:
			return plan, pr.Refuse("%s has all of its commits already, so there would be nothing to merge", base)
		}
		plan.Steps = []Step{{
			What: "change the base from " + d.Base + " to " + base,
			send: func(ctx context.Context) error { return s.github.EditPull(ctx, d.ID, pr.Edit{Base: &base}) },
			done: func(now *pr.Detail) bool { return now.Base == base },
		}}
		before, _ := s.content.Changes(ctx, d.Brief) // without it, the diff is taken to change
		isSameDiff := before != nil && before.From == after.From
		plan.Warnings = baseWarnings(d, after, isSameDiff)
		if d.AutoMerge {
			plan.NeedsForce = true
			plan.Warnings = append(plan.Warnings, d.AutoMergeNote()+": it may be merged into "+base+" at once")
		}
		return plan, nil
	})
}

func baseWarnings(d *pr.Detail, after *diff.Set, isSameDiff bool) (warnings []string) {
	if isSameDiff {
		warnings = append(warnings, "the diff stays the same, but CI and the rules for merging are the new base's")
	} else {
		warnings = append(warnings, describeNewDiff(d, after))
	}
	var approvers []string
	for _, review := range d.Reviews {
		if review.Verdict == pr.Approved && !review.Dismissed {
			approvers = append(approvers, review.Author)
		}
	}
	if len(approvers) == 0 {
		warnings = append(warnings, "there is no approval to lose")
	} else {
		const text = "%s approved it for %s; GitHub may dismiss that, or may count it for the new base unread"
		warnings = append(warnings, fmt.Sprintf(text, strings.Join(approvers, ", "), d.Base))
	}
	if len(d.Threads) > 0 && !isSameDiff {
		warnings = append(warnings, "threads on lines that leave the diff become outdated")
	}
	return warnings
}

func describeNewDiff(d *pr.Detail, after *diff.Set) string {
	files := pr.Plural(len(after.Files), "file")
	switch {
	case after.Cut && len(after.Files) == 0:
		files = "more files than GitHub would count"
	case after.Cut:
		files += " or more"
	}
	if after.Commits > 0 {
		files += " in " + pr.Plural(after.Commits, "commit")
	}
	const text = "the diff becomes %s; it is %s in %s now"
	return fmt.Sprintf(text, files, pr.Plural(d.FileCount, "file"), pr.Plural(len(d.Commits()), "commit"))
}
