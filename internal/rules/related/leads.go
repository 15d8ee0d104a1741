package related

import (
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// mostOriginals is how many named pull requests, and how many picked commits, are followed.
const mostOriginals = 10

// LeadsOf reads a row's description.
func LeadsOf(p *pr.Pull, body string) pr.Leads {
	var leads pr.Leads
	marker, _ := ParseMarker(body, p.Ref.Number)
	if at := slices.Index(marker.Numbers, p.Ref.Number); at > 0 {
		leads.Below = marker.Numbers[:at]
	}
	for _, reference := range References(body, p.Brief) {
		// GitHub closes issues only from the default branch.
		isNewIssue := reference.Closes && !slices.Contains(leads.Closes, reference.Ref)
		if isNewIssue && !MayBeBackport(p) && len(leads.Closes) < mostOriginals {
			leads.Closes = append(leads.Closes, reference.Ref)
		}
		if MayBeBackport(p) && !slices.Contains(marker.Numbers, reference.Ref.Number) {
			leads.Named = withNumber(leads.Named, reference.Ref, p.Ref.Repo)
		}
	}
	return leads
}

// MayBeBackport is true of a pull request that is bound for another branch than the default.
func MayBeBackport(p *pr.Pull) bool {
	return p.DefaultBranch != "" && TargetOf(p.Base, p.DefaultBranch) != p.DefaultBranch
}

func withNumber(numbers []int, ref pr.Ref, repo string) []int {
	if !strings.EqualFold(ref.Repo, repo) || len(numbers) == mostOriginals || slices.Contains(numbers, ref.Number) {
		return numbers
	}
	return append(numbers, ref.Number)
}

// NamedOriginals lists the numbers that a backport may have its original under, the title's first.
func NamedOriginals(p *pr.Pull) (numbers []int) {
	if !MayBeBackport(p) {
		return nil
	}
	for _, reference := range References(p.Title, p.Brief) {
		numbers = withNumber(numbers, reference.Ref, p.Ref.Repo)
	}
	for _, number := range p.Leads.Named {
		numbers = withNumber(numbers, pr.Ref{Repo: p.Ref.Repo, Number: number}, p.Ref.Repo)
	}
	return numbers
}

var cherryPickTrailer = regexp.MustCompile(`(?i)cherry[ -]picked from commit ([0-9a-f]{7,40})\b`)

// PickedCommits lists the commits that a backport's commits, or its description, say they were picked from.
func PickedCommits(d *pr.Detail) (commits []diff.OID) {
	if !MayBeBackport(&d.Pull) {
		return nil
	}
	texts := []string{d.Body}
	for _, commit := range d.Commits() {
		texts = append(texts, commit.Text)
	}
	for _, match := range cherryPickTrailer.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		id := diff.OID(strings.ToLower(match[1]))
		if len(commits) < mostOriginals && !slices.Contains(commits, id) {
			commits = append(commits, id)
		}
	}
	return commits
}
