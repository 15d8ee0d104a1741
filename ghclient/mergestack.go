package ghclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/pr"
)

const (
	mergePollEvery = time.Second
	mergePatience  = 5 * time.Minute
)

// mergeStatus is how far a merge in the background has come.
type mergeStatus string

const (
	mergeDone     mergeStatus = "merged"
	mergeEnqueued mergeStatus = "enqueued"
	mergeFailed   mergeStatus = "failed"
)

type asyncMerge struct {
	Status  mergeStatus
	Details struct{ Message, UUID string }
}

// MergeStack merges a layer of GitHub's own stack with every open one below it, and waits for the
// end. Only this layer's head is pinned. The message is as for Merge, and is this layer's.
func (c *Client) MergeStack(ctx context.Context, top pr.Brief, method pr.MergeMethod, message string) error {
	request := variables{"sha": top.Head, "merge_action": "direct_merge", "merge_method": method}
	headline, body := splitMessage(message)
	if headline != "" {
		request["commit_title"] = headline
	}
	if replacesBody(message) {
		request["commit_message"] = body
	}
	return c.mergeAsync(ctx, top.Ref, request)
}

// EnqueueStack is MergeStack for a branch with a merge queue, which takes no method or message.
func (c *Client) EnqueueStack(ctx context.Context, top pr.Brief) error {
	return c.mergeAsync(ctx, top.Ref, variables{"sha": top.Head, "merge_action": "merge_queue"})
}

func (c *Client) mergeAsync(ctx context.Context, ref pr.Ref, request variables) error {
	path := fmt.Sprintf("repos/%s/pulls/%d/merge-async", ref.Repo, ref.Number)
	var merge asyncMerge
	err := c.write(ctx, func() error {
		put, err := c.rest.NewRequest(http.MethodPut, path, request)
		if err == nil {
			merge, err = c.askOfMerge(ctx, put)
		}
		return err
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, mergePatience)
	defer cancel()
	path += "/" + url.PathEscape(merge.Details.UUID)
	for {
		switch merge.Status {
		case mergeDone, mergeEnqueued:
			return nil
		case mergeFailed:
			reason := cmp.Or(merge.Details.Message, "it gave no reason")
			return &Error{Fault: Rejected, message: "GitHub merged no layer of the stack: " + reason}
		}
		merge, err = c.pollMerge(ctx, path)
		if err != nil { // the merge goes on, so this must read as an unknown outcome and not as a refusal
			const began = "GitHub began the merge, but did not say how it ended: "
			return &Error{Fault: Unsteady, message: began + Cause(err)}
		}
	}
}

// pollMerge waits, and then asks until it has an answer or no more can be hoped for.
func (c *Client) pollMerge(ctx context.Context, path string) (asyncMerge, error) {
	get, err := c.rest.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return asyncMerge{}, err
	}
	for {
		if err := sleep(ctx, mergePollEvery); err != nil {
			return asyncMerge{}, err
		}
		merge, err := c.askOfMerge(ctx, get)
		err = unwrapFailure(ctx, err)
		if !IsTransient(err) {
			return merge, err
		}
	}
}

func (c *Client) askOfMerge(ctx context.Context, request *http.Request) (merge asyncMerge, err error) {
	_, err = c.rest.Do(ctx, request, &merge)
	if accepted, ok := errors.AsType[*github.AcceptedError](err); ok { // go-github does not decode a 202
		err = json.Unmarshal(accepted.Raw, &merge)
	}
	return merge, err
}
