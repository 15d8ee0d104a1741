package ghclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"revq/internal/rules/pr"
)

// Page is one page of a search.
type Page struct {
	Pulls   []pr.Brief
	Total   int
	Next    string // the cursor of the next page, if there is one
	Problem error  // why results are missing from this one
}

var errNullNodes = &Error{Fault: Overloaded, message: "GitHub left some results out", advice: "try again"}

// Search lists pull requests cheaply, with scalar fields only. A slow server gets a smaller page.
func (c *Client) Search(ctx context.Context, text, after string, size int) (page Page, err error) {
	return c.search(ctx, "Search", text, after, size)
}

// AdvancedSearch is Search in the syntax that has OR and parentheses, where repeated qualifiers all apply.
func (c *Client) AdvancedSearch(ctx context.Context, text, after string, size int) (Page, error) {
	return c.search(ctx, "AdvancedSearch", text, after, size)
}

type searchNode struct {
	connection[*briefNode]
	IssueCount int
}

func (n *searchNode) page(found problems) Page {
	page := Page{Total: n.IssueCount, Problem: found.transient()}
	if n.PageInfo.HasNextPage {
		page.Next = n.PageInfo.EndCursor
	}
	for _, node := range n.Nodes {
		switch {
		case node == nil:
			page.Problem = cmp.Or[error](page.Problem, found.first(), errNullNodes)
		case node.ID != "":
			page.Pulls = append(page.Pulls, node.brief())
		}
	}
	// A forbidden field of a result loses no result. Any other problem may have.
	mayLoseResults := found.where(func(p problem) bool { return !p.touches("author") })
	page.Problem = cmp.Or(page.Problem, mayLoseResults.first())
	return page
}

func (c *Client) search(ctx context.Context, operation, text, after string, most int) (page Page, err error) {
	err = c.readPage(ctx, searchResults, most, func(ctx context.Context, size int) (int, error) {
		var data struct{ Search *searchNode }
		found, err := ask(ctx, c, operation, variables{"text": text, "size": size, "after": cursor(after)}, &data)
		if data.Search == nil {
			return 0, cmp.Or[error](err, found.first(), errNullNodes)
		}
		page = data.Search.page(found)
		if IsTransient(page.Problem) {
			return 0, page.Problem
		}
		return len(page.Pulls), nil
	})
	if errors.Is(err, context.Canceled) {
		return Page{}, err // the page is to be asked for again, not taken as the best there is
	}
	if err != nil && len(page.Pulls) > 0 {
		page.Problem = err
		err = nil
	}
	leftOutOrgs := c.sso.Swap(false)
	if leftOutOrgs && page.Problem == nil {
		page.Problem = &Error{
			Fault:   Forbidden,
			message: "GitHub left out organizations that use single sign-on",
			advice:  "authorize the token for them: run `gh auth refresh`",
		}
	}
	return page, err
}

// CheckRepos finds the repositories that a search would silently leave out, and says why.
func (c *Client) CheckRepos(ctx context.Context, repos []string) (map[string]error, error) {
	aliases := repoNames.most
	bad := map[string]error{}
	read := func(ctx context.Context, repos []string) error {
		values := variables{}
		for n := range aliases {
			owner, name := ownerAndName(repos[min(n, len(repos)-1)])
			values[fmt.Sprint("on_", n)] = n < len(repos)
			values[fmt.Sprint("owner_", n)] = owner
			values[fmt.Sprint("name_", n)] = name
		}
		var data map[string]struct{ NameWithOwner string }
		found, err := ask(ctx, c, "Repos", values, &data)
		if err != nil {
			return err
		}
		for n, repo := range repos {
			presentName := data[alias(n)].NameWithOwner
			if !strings.EqualFold(presentName, repo) {
				bad[repo] = repoError(repo, presentName, found.under(alias(n)).first())
			}
		}
		return nil
	}
	err := batcher[string]{kind: repoNames, read: read}.run(ctx, c, repos)
	return bad, err
}

// repoError says why a repository was not found under the name that was asked for.
func repoError(repo, presentName string, problem error) error {
	switch {
	case presentName != "":
		return fmt.Errorf("%s is now called %s; use the new name, since search does not follow renames",
			repo, presentName)
	case Is(problem, Missing):
		return fmt.Errorf("%s does not exist, or the token may not read it; fix the name or remove it", repo)
	}
	return fmt.Errorf("%s: %w", repo, cmp.Or(problem, errors.New("GitHub gave no reason")))
}
