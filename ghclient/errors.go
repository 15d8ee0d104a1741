package ghclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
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
	if failure, ok := errors.AsType[*Error](err); ok {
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
	return Is(err, Offline, Unsteady, Overloaded, Limited) || isCancelled(err)
}

// isCancelled reports whether revq stopped waiting, which says nothing of what GitHub did.
func isCancelled(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Passing is IsTransient.
func Passing(err error) bool { return IsTransient(err) }

// StopsAll reports whether any other request would fail in the same way.
func StopsAll(err error) bool {
	var failure *Error
	isSilence := errors.As(err, &failure) && failure.silent
	return isSilence || Is(err, Offline, SignedOut, Limited) || isCancelled(err)
}

// Uncertain reports whether a write that failed like this may have been applied all the same.
func Uncertain(err error) bool {
	var failure *Error
	if errors.As(err, &failure) {
		return failure.Fault <= Overloaded && !failure.unsent
	}
	return isCancelled(err)
}

// unwrapFailure strips the wrappers of net/http and go-github. An error of no known kind is taken for a broken reply.
func unwrapFailure(ctx context.Context, err error) error {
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
	message := "GitHub's reply was cut or unreadable (" + err.Error() + ")"
	return &Error{Fault: Unsteady, message: message, advice: "try again"}
}

// localError is a failure of this machine, which no retry mends.
type localError struct{ error }

func (e localError) Unwrap() error { return e.error }

func silenceError(host string) *Error {
	message := fmt.Sprintf("%s did not answer within %s", host, silenceLimit)
	return &Error{Fault: Overloaded, silent: true, message: message, advice: "check the network"}
}

func networkError(host string, err error) *Error {
	if errors.As(err, new(*tls.CertificateVerificationError)) {
		return &Error{
			Fault:   Offline,
			unsent:  true,
			message: "cannot trust " + host + " (" + err.Error() + ")",
			advice:  "add your company's certificate to the system's store, or name it in SSL_CERT_FILE",
		}
	}
	var operation *net.OpError
	neverConnected := errors.As(err, &operation) && (operation.Op == "dial" || operation.Op == "proxyconnect")
	return &Error{
		Fault:   Offline,
		unsent:  neverConnected,
		message: "cannot reach " + host + " (" + err.Error() + ")",
		advice:  "check the network",
	}
}
