package ghclient

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Fault is the kind of a failure, which decides what is worth doing next.
type Fault uint8

// The faults. The first four may pass by themselves.
const (
	Offline    Fault = iota + 1
	Unsteady         // a server error, or a reply that was cut
	Overloaded       // the request asked for too much
	Limited
	SignedOut
	Missing
	Forbidden
	Rejected
)

// Error is a failure, in GitHub's words where it gave any, with what to do about it.
type Error struct {
	Fault           Fault
	message, advice string
	until           time.Time // of a rate limit
	unsent          bool      // the request never left
	silent          bool      // nothing came back at all
}

func (e *Error) Error() string {
	switch {
	case !e.until.IsZero():
		return e.message + "; work resumes at " + e.until.Local().Format(time.TimeOnly)
	case e.advice != "":
		return e.message + "; " + e.advice
	}
	return e.message
}

// Cause is what went wrong, without the advice.
func Cause(err error) string {
	if failure := new(Error); errors.As(err, &failure) {
		return failure.message
	}
	return err.Error()
}

// Is reports whether err is one of these faults.
func Is(err error, faults ...Fault) bool {
	var failure *Error
	return errors.As(err, &failure) && slices.Contains(faults, failure.Fault)
}

// IsTransient reports whether the same request may succeed later.
func IsTransient(err error) bool {
	return Is(err, Offline, Unsteady, Overloaded, Limited) || isCutOff(err)
}

// isCutOff reports whether revq stopped waiting, which says nothing of what GitHub did.
func isCutOff(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Passing is IsTransient.
func Passing(err error) bool { return IsTransient(err) }

// StopsAll reports whether any other request would fail in the same way.
func StopsAll(err error) bool {
	var failure *Error
	isSilence := errors.As(err, &failure) && failure.silent
	return isSilence || Is(err, Offline, SignedOut, Limited) || isCutOff(err)
}

// Uncertain reports whether a write that failed like this may have been applied all the same.
func Uncertain(err error) bool {
	var failure *Error
	if errors.As(err, &failure) {
		return failure.Fault <= Overloaded && !failure.unsent
	}
	return isCutOff(err)
}

// settle strips the wrappers of net/http and go-github. What is left unexplained is a broken reply.
func settle(ctx context.Context, err error) error {
	var failure *Error
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &failure):
		return failure
	case errors.As(err, new(localError)):
		return err
	case errors.Is(err, context.Canceled) && isAbandoned(ctx):
		return context.Canceled
	}
	return &Error{Fault: Unsteady, message: "GitHub's reply was cut or unreadable (" + err.Error() + ")", advice: "try again"}
}

// localError is a failure of this machine, which no retry mends.
type localError struct{ error }

func (e localError) Unwrap() error { return e.error }

func silenceError(host string) *Error {
	message := fmt.Sprintf("%s did not answer within %s", host, silenceLimit)
	return &Error{Fault: Overloaded, silent: true, message: message, advice: "check the network"}
}

func networkError(host string, err error) *Error {
	var operation *net.OpError
	if errors.As(err, new(*tls.CertificateVerificationError)) {
		return &Error{Fault: Offline, unsent: true, message: "cannot trust " + host + " (" + err.Error() + ")",
			advice: "add your company's certificate to the system's store, or name it in SSL_CERT_FILE"}
	}
	unsent := errors.As(err, &operation) && (operation.Op == "dial" || operation.Op == "proxyconnect")
	return &Error{Fault: Offline, unsent: unsent, message: "cannot reach " + host + " (" + err.Error() + ")", advice: "check the network"}
}

func (g *guard) statusError(reply *http.Response) *Error {
	const longestErrorBody = 64 << 10
	body, _ := io.ReadAll(io.LimitReader(reply.Body, longestErrorBody))
	words, status := errorWords(body), reply.StatusCode
	if words == "" {
		words = http.StatusText(status)
	}
	e := &Error{Fault: Rejected, message: fmt.Sprintf("GitHub said: %s (%d)", words, status)}
	_, authorize, needsSSO := strings.Cut(reply.Header.Get("X-GitHub-SSO"), "url=")
	limited := reply.Header.Get("Retry-After") != "" || speaksOfLimit(words)
	switch {
	case status == http.StatusUnauthorized:
		e.Fault, e.advice = SignedOut, "the token has expired or was revoked: "+g.endpoint.signInAdvice()
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && limited:
		return limitError(reply.Header)
	case status == http.StatusForbidden && needsSSO:
		e.Fault, e.advice = Forbidden, "authorize the token for single sign-on at "+authorize
	case status == http.StatusForbidden:
		e.Fault, e.advice = Forbidden, scopeAdvice(words, reply.Header)
	case status == http.StatusNotFound, status == http.StatusGone:
		e.Fault, e.advice = Missing, scopeAdvice(words, reply.Header)
	case strings.Contains(words, "taking too long"): // a diff; seen with 422 and with 500
		e.Fault = Overloaded
	case status == http.StatusBadGateway, status == http.StatusGatewayTimeout:
		e.Fault, e.advice = Overloaded, "try again"
	case status >= http.StatusInternalServerError:
		e.Fault, e.advice = Unsteady, "try again"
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

func speaksOfLimit(words string) bool {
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

// errorWords reads a REST error, whose details are strings or objects.
func errorWords(body []byte) string {
	var reply struct {
		Message string
		Errors  []json.RawMessage
	}
	_ = json.Unmarshal(body, &reply) // a gateway's error is HTML
	words := []string{reply.Message}
	for _, raw := range reply.Errors {
		var detail struct{ Message, Field, Code string }
		if json.Unmarshal(raw, &detail.Message) != nil && json.Unmarshal(raw, &detail) == nil && detail.Message == "" {
			detail.Message = strings.TrimSpace(detail.Field + " " + detail.Code)
		}
		words = append(words, detail.Message)
	}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), ": ")
}
