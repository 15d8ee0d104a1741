package ghclient

import (
	"cmp"
	"context"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
)

type stackEntryNode struct {
	Position    int
	PullRequest briefNode
}

var errHiddenLayer error = &Error{
	Fault: Unsteady, message: "GitHub did not list every layer of the stack", advice: "try again",
}

// Stack reads the stack that GitHub itself has a pull request in. It is the zero Stack if there is
// none, or if the server has no stacks. It fails rather than leave a layer out.
func (c *Client) Stack(ctx context.Context, ref pr.Ref) (related.Stack, error) {
	var data struct {
		Repository struct {
			PullRequest *struct {
				Stack *struct {
					BaseRefName string
					Size        int
					Entries     connection[stackEntryNode]
				}
			}
		}
	}
	found, err := query(ctx, c, "Stack", repoVariables(ref.Repo, variables{"number": ref.Number}), &data)
	err = cmp.Or(err, found.first())
	if err != nil || data.Repository.PullRequest == nil {
		return related.Stack{}, cmp.Or(err, errGone)
	}
	node := data.Repository.PullRequest.Stack
	if node == nil {
		return related.Stack{}, nil
	}
	entries := node.Entries.Nodes
	slices.SortFunc(entries, func(a, b stackEntryNode) int { return cmp.Compare(a.Position, b.Position) })
	stack := related.Stack{Maker: related.GitHub, Target: node.BaseRefName}
	for _, entry := range entries {
		if entry.PullRequest.ID != "" {
			stack.Layers = append(stack.Layers, entry.PullRequest.brief())
		}
	}
	if len(stack.Layers) < node.Size {
		return related.Stack{}, errHiddenLayer
	}
	return stack, nil
}

// Adjacent lists the open pull requests whose head is one branch of a repository, and those whose
// base is another, oldest first. An empty name asks for none.
func (c *Client) Adjacent(ctx context.Context, repo, head, base string) (related.Adjacent, error) {
	var data struct {
		Repository *struct{ Below, Above connection[briefNode] }
	}
	values := repoVariables(repo, variables{"base": head, "down": head != "", "branch": base, "up": base != ""})
	found, err := query(ctx, c, "Adjacent", values, &data)
	err = cmp.Or(err, found.first())
	if err != nil || data.Repository == nil {
		return related.Adjacent{}, cmp.Or(err, errGone)
	}
	above := data.Repository.Above
	return related.Adjacent{
		Below: oldestFirst(data.Repository.Below.Nodes),
		Above: oldestFirst(above.Nodes),
		Cut:   above.TotalCount > len(above.Nodes),
	}, nil
}

func oldestFirst(nodes []briefNode) []pr.Brief {
	briefs := briefsOf(nodes)
	slices.SortFunc(briefs, func(a, b pr.Brief) int { return cmp.Compare(a.Ref.Number, b.Ref.Number) })
	return briefs
}
