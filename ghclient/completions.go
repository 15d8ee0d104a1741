package ghclient

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"revq/internal/rules/pr"
)

// SavedReplies lists the user's saved replies, of which GitHub allows 100.
func (c *Client) SavedReplies(ctx context.Context) ([]pr.SavedReply, error) {
	var data struct {
		Me struct{ SavedReplies connection[pr.SavedReply] }
	}
	found, err := query(ctx, c, "SavedReplies", variables{}, &data)
	return data.Me.SavedReplies.Nodes, cmp.Or(err, found.first())
}

// MentionableUsers lists up to 100 of those who can be mentioned in a repository, and whose names hold the text.
func (c *Client) MentionableUsers(ctx context.Context, repo, text string) (users []pr.Completion, err error) {
	var data struct {
		Repository struct {
			MentionableUsers connection[struct{ Login, Name string }]
		}
	}
	found, err := query(ctx, c, "Mentionable", repoVariables(repo, variables{"text": unlessZero(text)}), &data)
	for _, user := range data.Repository.MentionableUsers.Nodes {
		if user.Login != "" {
			users = append(users, pr.Completion{Text: "@" + user.Login, Detail: user.Name})
		}
	}
	return users, cmp.Or(err, found.first())
}

// MentionableTeams is MentionableUsers for the teams of the repository's owner. It is a request of its
// own, since it fails whole for a token that may not read teams.
func (c *Client) MentionableTeams(ctx context.Context, repo, text string) (teams []pr.Completion, err error) {
	var data struct {
		RepositoryOwner struct {
			Teams connection[struct{ CombinedSlug, Name string }]
		}
	}
	owner, _ := ownerAndName(repo)
	found, err := query(ctx, c, "MentionableTeams", variables{"owner": owner, "text": unlessZero(text)}, &data)
	for _, team := range data.RepositoryOwner.Teams.Nodes {
		if team.CombinedSlug != "" {
			teams = append(teams, pr.Completion{Text: "@" + team.CombinedSlug, Detail: team.Name})
		}
	}
	return teams, cmp.Or(err, found.first())
}

type numberedNode struct {
	Number int
	Title  string
}

// RecentNumbers lists the pull requests and issues that were last updated.
func (c *Client) RecentNumbers(ctx context.Context, repo string) ([]pr.Completion, error) {
	var data struct {
		Repository struct{ Issues, PullRequests connection[numberedNode] }
	}
	found, err := query(ctx, c, "RecentNumbers", repoVariables(repo, variables{}), &data)
	nodes := slices.Concat(data.Repository.PullRequests.Nodes, data.Repository.Issues.Nodes)
	if len(nodes) == 0 { // a token may read one of the two kinds only
		return nil, cmp.Or(err, found.first())
	}
	return numbersOf(nodes...), nil
}

// Numbered finds the pull request or issue that has a number, if there is one.
func (c *Client) Numbered(ctx context.Context, ref pr.Ref) ([]pr.Completion, error) {
	var data struct {
		Repository struct{ IssueOrPullRequest numberedNode }
	}
	_, err := query(ctx, c, "Numbered", repoVariables(ref.Repo, variables{"number": ref.Number}), &data)
	return numbersOf(data.Repository.IssueOrPullRequest), err
}

func numbersOf(nodes ...numberedNode) (numbers []pr.Completion) {
	for _, node := range nodes {
		if node.Number > 0 {
			numbers = append(numbers, pr.Completion{Text: "#" + strconv.Itoa(node.Number), Detail: node.Title})
		}
	}
	return numbers
}
