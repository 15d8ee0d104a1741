package ghclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"revq/internal/rules/pr"
)

// variables is a JSON object on its way out; the contract test holds it against GitHub's schema.
type variables map[string]any

var unknownName = regexp.MustCompile(`^Field '(\w+)' doesn't exist|^No such type (\w+)|The '(\w+)' field requires`)

// tryWithout names, for a field of two types, the one to leave out first. A refusal need not say which it is of.
var tryWithout = map[string]string{"combinedSlug": "EnterpriseTeam"}

// learnMissing reports whether the problems name an optional field that was sent. One of the same name in
// another document may be of another type, and so does not count.
func (c *Client) learnMissing(found problems, definition string, sentWithout []string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	learned := false
	for _, p := range found {
		match := unknownName.FindStringSubmatch(p.Message)
		if match == nil {
			continue
		}
		name := cmp.Or(match[1:]...)
		if first, ok := tryWithout[name]; ok && canDoWithout(first, definition, sentWithout) {
			name = first
		}
		if canDoWithout(name, definition, sentWithout) {
			c.missing = append(c.missing, name)
			learned = true
		}
	}
	return learned
}

// post makes one GraphQL request. It fails when no data came; other problems are returned beside the data.
func post[T any](ctx context.Context, c *Client, kind, operation string, values variables, data *T) (problems, error) {
	c.mu.Lock()
	missing := slices.Clone(c.missing)
	c.mu.Unlock()
	definition := kind + " " + operation
	reply, header, err := c.exchange(ctx, operation, document(definition, missing), values)
	if err != nil {
		return nil, err
	}
	if reply.Errors.isRateLimit(header) {
		failure := limitError(header)
		c.transport.budget.pause(graphAPI, failure.until)
		return nil, failure
	}
	if len(reply.Data) == 0 || string(reply.Data) == "null" {
		if c.learnMissing(reply.Errors, definition, missing) {
			return post(ctx, c, kind, operation, values, data)
		}
		return nil, cmp.Or(reply.Errors.first(), errEmptyReply)
	}
	var envelope struct {
		Viewer    struct{ Login string }
		RateLimit struct{ Cost int }
	}
	*data = *new(T) // a retry must not inherit from the attempt before it
	if err := cmp.Or(json.Unmarshal(reply.Data, &envelope), json.Unmarshal(reply.Data, data)); err != nil {
		return nil, err
	}
	if envelope.RateLimit.Cost > 1 {
		c.transport.budget.charge(graphAPI, UrgencyOf(ctx), envelope.RateLimit.Cost-1)
	}
	if err := c.sawLogin(envelope.Viewer.Login); err != nil {
		return nil, localError{err}
	}
	return reply.Errors, nil
}

type graphReply struct {
	Data   json.RawMessage
	Errors problems
}

// exchange sends a document and decodes the reply, without judging it.
func (c *Client) exchange(
	ctx context.Context, operation, text string, values variables,
) (graphReply, http.Header, error) {
	var decoded graphReply
	body, err := json.Marshal(variables{"operationName": operation, "query": text, "variables": values})
	if err != nil {
		return decoded, nil, localError{err}
	}
	ctx = context.WithValue(ctx, operationKey{}, operation)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.graphql.String(), bytes.NewReader(body))
	if err != nil {
		return decoded, nil, localError{err}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/vnd.github.merge-info-preview+json")
	reply, err := c.http.Do(request)
	if err != nil {
		return decoded, nil, err
	}
	defer reply.Body.Close()
	err = json.NewDecoder(reply.Body).Decode(&decoded)
	return decoded, reply.Header, err
}

// ask makes one attempt at a query, and fails on a problem that another attempt might not have.
func ask[T any](ctx context.Context, c *Client, operation string, values variables, data *T) (problems, error) {
	found, err := post(ctx, c, "query", operation, values, data)
	return found, cmp.Or(err, found.transient())
}

// query is ask, with retries.
func query[T any](ctx context.Context, c *Client, operation string, values variables, data *T) (problems, error) {
	var found problems
	err := c.read(ctx, func() (err error) {
		found, err = ask(ctx, c, operation, values, data)
		return err
	})
	return found, err
}

// mutate returns the id of what was made, for the mutations that ask for it.
func (c *Client) mutate(ctx context.Context, operation string, input variables) (pr.ID, error) {
	var data struct {
		Result struct{ Made struct{ ID pr.ID } }
	}
	err := c.write(ctx, func() error {
		found, err := post(ctx, c, "mutation", operation, variables{"input": input}, &data)
		return cmp.Or(err, found.first())
	})
	return data.Result.Made.ID, err
}

var (
	errGone       error = &Error{Fault: Missing, message: "GitHub no longer has it", advice: "refresh"}
	errEmptyReply error = &Error{Fault: Unsteady, message: "GitHub's reply was empty", advice: "try again"}
)

func repoVariables(repo string, more variables) variables {
	more["owner"], more["name"] = ownerAndName(repo)
	return more
}

func alias(n int) string { return fmt.Sprintf("at_%d", n) }
