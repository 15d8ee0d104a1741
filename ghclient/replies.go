package ghclient

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"revq/internal/rules/pr"
)

// ThreadNow is what has to be known of a thread just before a write, and just after one whose reply was lost.
type ThreadNow struct {
	IsGone, IsResolved bool
	Root               int64  // its first comment, as REST names it
	Own                []Post // the user's published comments, among its latest
	LastOther          pr.ID  // the latest comment of anyone else's
}

type threadNowNode struct {
	IsResolved bool
	Root       connection[rootNode]
	Latest     connection[commentNode]
}

type rootNode struct {
	FullDatabaseID json.Number
	URL            string
}

// restID takes the number from the comment's address where an older server has no field for it.
func (n rootNode) restID() (int64, error) {
	_, inAddress, _ := strings.Cut(n.URL, "#discussion_r")
	return cmp.Or(n.FullDatabaseID, json.Number(inAddress)).Int64()
}

// ReadThread reads a thread's state and its latest comments.
func (c *Client) ReadThread(ctx context.Context, id pr.ID) (ThreadNow, error) {
	var data struct{ Node *threadNowNode }
	found, err := query(ctx, c, "ThreadNow", variables{"id": id}, &data)
	err = cmp.Or(err, found.first())
	switch {
	case err != nil && !Is(err, Missing):
		return ThreadNow{}, err
	case data.Node == nil || len(data.Node.Root.Nodes) == 0:
		return ThreadNow{IsGone: true}, nil
	}
	thread := ThreadNow{IsResolved: data.Node.IsResolved}
	for _, comment := range data.Node.Latest.Nodes {
		switch {
		case !comment.ViewerDidAuthor:
			thread.LastOther = comment.ID
		case comment.State != "PENDING":
			thread.Own = append(thread.Own, Post{ID: comment.ID, Body: comment.Body})
		}
	}
	thread.Root, err = data.Node.Root.Nodes[0].restID()
	return thread, err
}

// Reply publishes a comment in the thread that begins with root. It uses REST, which refuses while the
// user has a pending review; GraphQL would put the reply in that review, where nobody sees it.
func (c *Client) Reply(ctx context.Context, ref pr.Ref, root int64, body string) error {
	path := fmt.Sprintf("repos/%s/pulls/%d/comments/%d/replies", ref.Repo, ref.Number, root)
	return c.write(ctx, func() error { return c.sendREST(ctx, http.MethodPost, path, variables{"body": body}) })
}
