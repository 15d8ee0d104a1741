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
	"strings"

	"revq/internal/pr"
)

// variables is a JSON object on its way out; the contract test holds it against GitHub's schema.
type variables map[string]any

// problem is an error inside a reply with status 200, which may hold data too.
type problem struct {
	Type, Message string
	Path          []json.RawMessage
	Extensions    struct {
		SAML bool `json:"saml_failure"`
	}
}

type problems []problem

func (p problem) under(steps ...string) bool {
	return len(p.Path) >= len(steps) && slices.EqualFunc(p.Path[:len(steps)], steps, isStep)
}

func (p problem) touches(fields ...string) bool {
	return slices.ContainsFunc(p.Path, func(step json.RawMessage) bool { return slices.Contains(fields, strings.Trim(string(step), `"`)) })
}

func isStep(step json.RawMessage, name string) bool { return strings.Trim(string(step), `"`) == name }

func (p problem) failure() *Error {
	e := &Error{Fault: Rejected, message: "GitHub said: " + p.Message}
	switch {
	case p.Extensions.SAML:
		e.Fault, e.advice = Forbidden, "authorize the token for the organization's single sign-on: run `gh auth refresh`"
	case p.Type == "NOT_FOUND":
		e.Fault, e.advice = Missing, "check the name, and that the token may read it"
	case p.Type == "FORBIDDEN":
		e.Fault, e.advice = Forbidden, scopeAdvice(p.Message, nil)
	case p.Type == "INSUFFICIENT_SCOPES":
		e.Fault, e.advice = Forbidden, "run `gh auth refresh -s repo,read:org`"
	case p.Type == "" && unknownName.MatchString(p.Message):
		e.advice = "this GitHub Enterprise Server is older than revq supports; ask for an upgrade"
	case p.Type == "RESOURCE_LIMITS_EXCEEDED", p.Type == "SERVICE_UNAVAILABLE", p.Type == "INTERNAL", p.Type == "TIMEOUT",
		p.Type == "" && !strings.HasPrefix(p.Message, "Variable "):
		e.Fault, e.advice = Overloaded, "try again"
	}
	return e
}

func (ps problems) where(test func(problem) bool) problems {
	return slices.DeleteFunc(slices.Clone(ps), func(p problem) bool { return !test(p) })
}

func (ps problems) first() error {
	if len(ps) == 0 {
		return nil
	}
	return ps[0].failure()
}

// passing is the first problem that is worth another try.
func (ps problems) passing() error {
	return ps.where(func(p problem) bool { return Passing(p.failure()) }).first()
}

var unknownName = regexp.MustCompile(`^Field '(\w+)' doesn't exist|^No such type (\w+)|The '(\w+)' field requires`)

// learnMissing reports whether the problems name an optional field that was sent.
func (c *Client) learnMissing(found problems, sentWithout []string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	learned := false
	for _, p := range found {
		if match := unknownName.FindStringSubmatch(p.Message); match != nil {
			if name := cmp.Or(match[1:]...); isOptional(name) && !slices.Contains(sentWithout, name) {
				c.missing, learned = append(c.missing, name), true
			}
		}
	}
	return learned
}

// post makes one GraphQL request. It fails when no data came; other problems are returned beside the data.
func post[T any](ctx context.Context, c *Client, kind, operation string, values variables, data *T) (problems, error) {
	c.mu.Lock()
	missing := slices.Clone(c.missing)
	c.mu.Unlock()
	reply, header, err := c.exchange(ctx, operation, document(kind+" "+operation, missing), values)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(reply.Errors, func(p problem) bool { return strings.HasPrefix(p.Type, "RATE_LIMIT") }) {
		failure := limitError(header)
		c.guard.graph.pause(failure.until)
		return nil, failure
	}
	if len(reply.Data) == 0 || string(reply.Data) == "null" {
		if c.learnMissing(reply.Errors, missing) {
			return post(ctx, c, kind, operation, values, data)
		}
		return nil, cmp.Or[error](reply.Errors.first(), &Error{Fault: Unsteady, message: "GitHub's reply was empty", advice: "try again"})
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
		c.guard.graph.spend(ctx, spending{points: envelope.RateLimit.Cost - 1})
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

func (c *Client) exchange(ctx context.Context, operation, text string, values variables) (decoded graphReply, header http.Header, err error) {
	body, err := json.Marshal(variables{"operationName": operation, "query": text, "variables": values})
	if err != nil {
		return decoded, nil, localError{err}
	}
	request, err := http.NewRequestWithContext(context.WithValue(ctx, operationKey{}, operation), http.MethodPost, c.endpoint.graphql.String(), bytes.NewReader(body))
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
	return decoded, reply.Header, json.NewDecoder(reply.Body).Decode(&decoded)
}

// ask makes one attempt at a query, and fails on a problem that another attempt might not have.
func ask[T any](ctx context.Context, c *Client, operation string, values variables, data *T) (problems, error) {
	found, err := post(ctx, c, "query", operation, values, data)
	return found, cmp.Or(err, found.passing())
}

func query[T any](ctx context.Context, c *Client, operation string, values variables, data *T) (found problems, err error) {
	err = c.read(ctx, func() error {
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

type connection[T any] struct {
	Nodes      []T
	TotalCount int
	PageInfo   struct {
		HasNextPage, HasPreviousPage bool
		StartCursor, EndCursor       string
	}
}

// cursor is null for the first page.
func cursor(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// finish reads the pages of a connection that follow those it holds.
func (list *connection[T]) finish(ctx context.Context, c *Client, operation string, id pr.ID) error {
	for list.PageInfo.HasNextPage {
		var data struct {
			Node *struct{ Page connection[T] }
		}
		found, err := query(ctx, c, operation, variables{"id": id, "after": cursor(list.PageInfo.EndCursor)}, &data)
		if err == nil && data.Node == nil {
			err = cmp.Or(found.first(), errGone)
		}
		if err != nil {
			return err
		}
		list.Nodes, list.PageInfo = append(list.Nodes, data.Node.Page.Nodes...), data.Node.Page.PageInfo
	}
	return nil
}

var errGone error = &Error{Fault: Missing, message: "GitHub no longer has it", advice: "refresh"}

func repoVariables(repo string, more variables) variables {
	more["owner"], more["name"] = ownerAndName(repo)
	return more
}

func alias(n int) string { return fmt.Sprintf("at_%d", n) }
