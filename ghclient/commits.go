package ghclient

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

func splitMessage(message string) (headline, body string) {
	headline, body, _ = strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(headline), strings.TrimSpace(body)
}

// Commit replaces files on a pull request's branch, provided that its head has not moved.
func (c *Client) Commit(ctx context.Context, d *pr.Detail, message string, files map[string]string) (diff.OID, error) {
	var additions []variables
	for _, path := range slices.Sorted(maps.Keys(files)) {
		contents := base64.StdEncoding.EncodeToString([]byte(files[path]))
		additions = append(additions, variables{"path": path, "contents": contents})
	}
	headline, body := splitMessage(message)
	id, err := c.mutate(ctx, "Commit", variables{
		"branch":          variables{"repositoryNameWithOwner": d.HeadRepo, "branchName": d.Branch},
		"expectedHeadOid": d.Head,
		"message":         variables{"headline": headline, "body": body},
		"fileChanges":     variables{"additions": additions},
	})
	return diff.OID(id), err
}

// Signature is the user as a sign-off names them.
func (c *Client) Signature(ctx context.Context) (signature string, err error) {
	err = c.read(ctx, func() error {
		user, _, err := c.rest.Users.Get(ctx, "")
		name := cmp.Or(user.GetName(), user.GetLogin())
		email := cmp.Or(user.GetEmail(), c.Address(user.GetLogin(), user.GetID()))
		signature = fmt.Sprintf("%s <%s>", name, email)
		return err
	})
	return signature, err
}

// CommitPeople gives a commit's author and its committer, each as a sign-off would name them.
func (c *Client) CommitPeople(ctx context.Context, repo string, commit diff.OID) (author, committer string, err error) {
	type person struct{ Name, Email string }
	var data struct {
		Repository struct {
			Object *struct{ Author, Committer person }
		}
	}
	found, err := query(ctx, c, "CommitPeople", repoVariables(repo, variables{"commit": commit}), &data)
	made := data.Repository.Object
	if err != nil || made == nil {
		return "", "", cmp.Or(err, found.first(), errGone)
	}
	written := func(p person) string { return fmt.Sprintf("%s <%s>", p.Name, p.Email) }
	return written(made.Author), written(made.Committer), nil
}

// Address is the e-mail address by which GitHub credits a user in a commit.
func (c *Client) Address(login string, id int64) string {
	return fmt.Sprintf("%d+%s@users.noreply.%s", id, login, either(c.endpoint.Loopback, "github.com", c.endpoint.Host))
}
