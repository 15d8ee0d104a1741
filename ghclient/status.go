package ghclient

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (t *transport) statusError(reply *http.Response) *Error {
	const longestErrorBody = 64 << 10
	body, _ := io.ReadAll(io.LimitReader(reply.Body, longestErrorBody))
	words := errorMessage(body)
	status := reply.StatusCode
	if words == "" {
		words = http.StatusText(status)
	}
	e := &Error{Fault: Rejected, message: fmt.Sprintf("GitHub said: %s (%d)", words, status)}
	_, authorize, needsSSO := strings.Cut(reply.Header.Get("X-GitHub-SSO"), "url=")
	limited := reply.Header.Get("Retry-After") != "" || mentionsRateLimit(words)
	switch {
	case status == http.StatusUnauthorized:
		e.Fault = SignedOut
		e.advice = "the token has expired or was revoked: " + t.endpoint.signInAdvice()
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && limited:
		return limitError(reply.Header)
	case status == http.StatusForbidden && needsSSO:
		e.Fault = Forbidden
		e.advice = "authorize the token for single sign-on at " + authorize
	case status == http.StatusForbidden:
		e.Fault = Forbidden
		e.advice = scopeAdvice(words, reply.Header)
	case status == http.StatusNotFound, status == http.StatusGone:
		e.Fault = Missing
		e.advice = scopeAdvice(words, reply.Header)
	case strings.Contains(words, "taking too long"): // a diff; seen with 422 and with 500
		e.Fault = Overloaded
	case status == http.StatusBadGateway, status == http.StatusGatewayTimeout:
		e.Fault = Overloaded
		e.advice = "try again"
	case status >= http.StatusInternalServerError:
		e.Fault = Unsteady
		e.advice = "try again"
	}
	return e
}

func scopeAdvice(words string, header http.Header) string {
	scopes, classic := header["X-Oauth-Scopes"]
	switch {
	case classic && !slices.Contains(strings.Split(strings.ReplaceAll(scopes[0], " ", ""), ","), "repo"):
		return "the token lacks the repo scope: run `gh auth refresh -s repo`"
	case strings.Contains(words, "Resource not accessible"):
		return "give the token that permission, or use `gh auth login`"
	}
	return ""
}

const limitReached = "GitHub's rate limit is reached"

func mentionsRateLimit(words string) bool {
	words = strings.ToLower(words)
	return strings.Contains(words, "rate limit") || strings.Contains(words, "abuse")
}

func limitError(header http.Header) *Error {
	e := &Error{Fault: Limited, message: limitReached, until: time.Now().Add(time.Minute)}
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		e.until = time.Now().Add(time.Duration(seconds) * time.Second)
	} else if header.Get("X-RateLimit-Remaining") == "0" {
		e.until = time.Now().Add(max(untilReset(header), time.Second))
	}
	return e
}

// untilReset counts on GitHub's clock, since this machine's may be off.
func untilReset(header http.Header) time.Duration {
	reset, _ := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return time.Unix(reset, 0).Sub(now)
}

// errorMessage reads a REST error, whose details are strings or objects.
func errorMessage(body []byte) string {
	var reply struct {
		Message string
		Errors  []json.RawMessage
		Details struct{ Message string } // of a merge in the background
	}
	_ = json.Unmarshal(body, &reply) // a gateway's error is HTML
	words := []string{reply.Message, reply.Details.Message}
	for _, raw := range reply.Errors {
		words = append(words, detailMessage(raw))
	}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), ": ")
}

func detailMessage(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	var detail struct{ Message, Field, Code string }
	if err := json.Unmarshal(raw, &detail); err != nil || detail.Message != "" {
		return detail.Message
	}
	return strings.TrimSpace(detail.Field + " " + detail.Code)
}
