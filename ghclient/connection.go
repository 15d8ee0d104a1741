package ghclient

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"

	"revq/internal/rules/pr"
)

// connection is a GraphQL list, or as much of it as has been read.
type connection[T any] struct {
	Nodes      []T
	TotalCount int
	PageInfo   struct {
		HasNextPage, HasPreviousPage bool
		StartCursor, EndCursor       string
	}
}

// unread is a list of which nothing has been read.
func unread[T any]() (list connection[T]) {
	list.PageInfo.HasNextPage = true
	return list
}

func (list *connection[T]) add(page connection[T]) {
	list.Nodes = append(list.Nodes, page.Nodes...)
	list.PageInfo = page.PageInfo
}

// cursor is null for the first page.
func cursor(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// listQuery is a query for one more page of a node's list.
type listQuery struct {
	operation string
	field     string // of the pull request that the list belongs under
	pageSize  int
}

var (
	timelineQuery        = listQuery{"Timeline", "timeline", 100}
	threadsQuery         = listQuery{"Threads", "reviewThreads", 50}
	threadCommentsQuery  = listQuery{"ThreadComments", "reviewThreads", 100}
	pendingCommentsQuery = listQuery{"PendingComments", "pending", 100}
	viewedQuery          = listQuery{"Viewed", "files", 100}
)

// finish reads the pages that follow those it holds. It returns the problems with single items, as
// if they had come with the pull request.
func (list *connection[T]) finish(ctx context.Context, c *Client, q listQuery, id pr.ID) (skipped problems, err error) {
	for list.PageInfo.HasNextPage && err == nil {
		err = c.readPage(ctx, listItems, q.pageSize, func(ctx context.Context, size int) (int, error) {
			var data struct {
				Node *struct{ Page *connection[T] }
			}
			values := variables{"id": id, "size": size, "after": cursor(list.PageInfo.EndCursor)}
			found, err := ask(ctx, c, q.operation, values, &data)
			if err != nil || data.Node == nil || data.Node.Page == nil {
				return 0, cmp.Or(err, found.first(), errGone)
			}
			for _, p := range found.under("node", "page") {
				p.Path = append([]json.RawMessage{json.RawMessage(strconv.Quote(q.field))}, p.Path...)
				skipped = append(skipped, p)
			}
			list.add(*data.Node.Page)
			return len(data.Node.Page.Nodes), nil
		})
	}
	return skipped, err
}
