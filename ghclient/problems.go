package ghclient

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// problem is an error inside a reply with status 200, which may hold data too.
type problem struct {
	Type, Message string
	Path          []json.RawMessage
	Extensions    struct {
		SAML bool `json:"saml_failure"`
	}
}

type problems []problem

func (p problem) steps() []string {
	steps := make([]string, len(p.Path))
	for i, step := range p.Path {
		steps[i] = strings.Trim(string(step), `"`)
	}
	return steps
}

func (p problem) under(steps ...string) bool {
	return len(p.Path) >= len(steps) && slices.Equal(p.steps()[:len(steps)], steps)
}

func (p problem) touches(fields ...string) bool {
	return slices.ContainsFunc(p.steps(), func(step string) bool { return slices.Contains(fields, step) })
}

func (p problem) failure() *Error {
	e := &Error{Fault: Rejected, message: "GitHub said: " + p.Message}
	switch {
	case p.Extensions.SAML:
		e.Fault = Forbidden
		e.advice = "authorize the token for the organization's single sign-on: run `gh auth refresh`"
	case p.Type == "NOT_FOUND":
		e.Fault = Missing
		e.advice = "check the name, and that the token may read it"
	case p.Type == "FORBIDDEN":
		e.Fault = Forbidden
		e.advice = scopeAdvice(p.Message, nil)
	case p.Type == "INSUFFICIENT_SCOPES":
		e.Fault = Forbidden
		e.advice = "run `gh auth refresh -s " + p.wantedScopes() + "`"
	case strings.Contains(p.Message, "ISSUE_ADVANCED"):
		e.message = "this server has no advanced search, which OR and parentheses need"
		e.advice = "save a query for each alternative"
	case p.Type == "" && unknownName.MatchString(p.Message):
		e.advice = "this GitHub Enterprise Server is older than revq supports; ask for an upgrade"
	case p.isTimeout():
		e.Fault = Overloaded
		e.advice = "try again"
	}
	return e
}

var firstScope = regexp.MustCompile(`following scopes: \['([\w:]+)'`)

// wantedScopes are those that revq always wants, and any other that the problem asks for.
func (p problem) wantedScopes() string {
	scopes := []string{"repo", "read:org"}
	if match := firstScope.FindStringSubmatch(p.Message); match != nil && !slices.Contains(scopes, match[1]) {
		scopes = append(scopes, match[1])
	}
	return strings.Join(scopes, ",")
}

func (p problem) isTimeout() bool {
	if p.Type == "" {
		return !strings.HasPrefix(p.Message, "Variable ")
	}
	return slices.Contains([]string{"RESOURCE_LIMITS_EXCEEDED", "SERVICE_UNAVAILABLE", "INTERNAL", "TIMEOUT"}, p.Type)
}

func (ps problems) where(test func(problem) bool) problems {
	return slices.DeleteFunc(slices.Clone(ps), func(p problem) bool { return !test(p) })
}

// under gives the problems at a path or beneath it, with their paths starting from there.
func (ps problems) under(steps ...string) (found problems) {
	for _, p := range ps {
		if p.under(steps...) {
			p.Path = p.Path[len(steps):]
			found = append(found, p)
		}
	}
	return found
}

func (ps problems) first() error {
	if len(ps) == 0 {
		return nil
	}
	return ps[0].failure()
}

// transient is the first problem that is worth another try.
func (ps problems) transient() error {
	return ps.where(func(p problem) bool { return IsTransient(p.failure()) }).first()
}

// isRateLimit also knows a secondary limit, whose type GitHub does not document and may leave out.
func (ps problems) isRateLimit(header http.Header) bool {
	return slices.ContainsFunc(ps, func(p problem) bool {
		if strings.HasPrefix(p.Type, "RATE_LIMIT") || header.Get("Retry-After") != "" {
			return true
		}
		return len(p.Path) == 0 && mentionsRateLimit(p.Message) // one with a path may be quoting a stranger's text
	})
}

// partNames says what each field of a pull request is to its reader.
var partNames = map[string]string{
	"timeline":       "the timeline",
	"history":        "the timeline",
	"recent":         "the commits",
	"verdicts":       "the reviews",
	"reviewRequests": "the review requests",
	"reviewThreads":  "the threads",
	"pending":        "your pending review",
	"files":          "the viewed marks",
	"baseRef":        "the base branch's rules",
	"baseTip":        "where the base branch stands",
	"basePulls":      "whether the base is another pull request's branch",
	"reactionGroups": "the reactions",
	"tip":            "the checks",
}

// Where these are null, revq already says that the commit is lost or that the team has no name.
var explainedElsewhere = []string{
	"requestedReviewer", "subjectCommit", "reviewed", "beforeCommit", "afterCommit", "originalCommit",
}

// omissions says which parts of a pull request were left out, once each. The paths start at the pull request.
func (ps problems) omissions() (lines []string) {
	told := map[string]bool{}
	for _, p := range ps {
		if len(p.Path) == 0 || p.touches(explainedElsewhere...) {
			continue
		}
		field := p.steps()[0]
		part, isNamed := partNames[field]
		switch {
		case p.touches("app"):
			part = "the name of a check's app"
		case !isNamed:
			part = "its " + field
		case len(p.Path) > 1:
			part = "part of " + part
		}
		if !told[part] {
			told[part] = true
			lines = append(lines, p.omission(part))
		}
	}
	return lines
}

func (p problem) omission(part string) string {
	if p.Extensions.SAML {
		return part + " is hidden by single sign-on; `gh auth refresh` can authorize the token"
	}
	return omission(part, p.failure())
}

func omission(part string, cause error) string {
	return fmt.Sprintf("%s could not be read: %v", part, cause)
}
