package ghclient

import (
	"cmp"
	"context"
	"time"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

type blameRangeNode struct {
	StartingLine, EndingLine int
	Commit                   struct {
		Oid          diff.OID
		Message      string // its messageHeadline would be cut short
		AuthoredDate time.Time
		Author       struct {
			Name string
			User struct{ Login string }
		}
	}
}

var errSlowBlame error = &Error{
	Fault: Overloaded, message: "GitHub took too long over this file's history", advice: "a clone can run git blame",
}

// Blame tells which commit last changed each line of a file. GitHub works out the whole file at once,
// so a request that times out cannot be made smaller, and is not repeated.
func (c *Client) Blame(ctx context.Context, repo string, commit diff.OID, path string) ([]pr.BlameRange, error) {
	var data struct {
		Repository struct {
			Object *struct {
				Blame struct{ Ranges []blameRangeNode }
			}
		}
	}
	var found problems
	err := c.retry(ctx, 1, func() (err error) {
		found, err = ask(ctx, c, "Blame", repoVariables(repo, variables{"commit": commit, "path": path}), &data)
		return err
	})
	if isTooLarge(err) {
		return nil, errSlowBlame
	}
	if err != nil || data.Repository.Object == nil {
		return nil, cmp.Or(err, found.first(), errGone)
	}
	var ranges []pr.BlameRange
	for _, node := range data.Repository.Object.Blame.Ranges {
		ranges = append(ranges, pr.BlameRange{
			First:    node.StartingLine,
			Last:     node.EndingLine,
			Commit:   node.Commit.Oid,
			Author:   cmp.Or(node.Commit.Author.User.Login, node.Commit.Author.Name),
			At:       node.Commit.AuthoredDate,
			Headline: pr.FirstLine(node.Commit.Message),
		})
	}
	return ranges, nil
}
