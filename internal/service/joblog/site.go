package joblog

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"

	"revq/internal/rules/conventions"
)

const (
	largestList = 16 << 20 // bytes of a build's list of jobs
	peekSize    = 16 << 10 // enough of a page to tell what it is for
)

var (
	errGone   = errors.New("the build was pruned, or is private")
	errSilent = errors.New("it fell silent")
)

// site is one visit to a CI server outside GitHub, as a reader with no account. Its routes are not
// a documented API, so every reply is checked for being what was asked for.
type site struct {
	network *network
	origin  string
	named   []conventions.LogSource
	cookies http.CookieJar // those of this visit alone
}

func (s *site) host() string {
	_, host, _ := strings.Cut(s.origin, "://")
	return host
}

// reply is a successful one, whose body can be looked into first.
type reply struct {
	*bufio.Reader
	contentType string
	path        string // after any redirects
}

// get hands a reply to use, and gives up on a server that falls silent.
func (s *site) get(ctx context.Context, path string, use func(reply) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(s.network.silenceLimit, func() { cancel(errSilent) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.origin+path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", "revq")
	if s.cookies == nil {
		s.cookies, _ = cookiejar.New(nil) // it never fails
	}
	response, err := s.network.client(s.named, s.cookies).Do(request)
	if err != nil {
		return s.unreachable(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return s.refusal(response.StatusCode)
	}
	body := watchedBody{site: s, body: response.Body, silence: silence}
	contentType := strings.ToLower(response.Header.Get("Content-Type"))
	return use(reply{bufio.NewReaderSize(body, peekSize), contentType, response.Request.URL.Path})
}

// watchedBody puts off giving up for as long as bytes keep coming.
type watchedBody struct {
	site    *site
	body    io.Reader
	silence *time.Timer
}

func (w watchedBody) Read(p []byte) (int, error) {
	w.silence.Reset(w.site.network.silenceLimit)
	defer w.silence.Stop() // a slow reader is not a silent server
	n, err := w.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the reply from %s broke off: %w", w.site.host(), err)
	}
	return n, err
}

// unreachable leaves out the address that failed, which may hold a signature.
func (s *site) unreachable(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if refused, ok := errors.AsType[redirectError](err); ok {
		return fmt.Errorf("%s %w", s.host(), refused)
	}
	return fmt.Errorf("%s could not be reached: %w", s.host(), err)
}

func (s *site) refusal(status int) error {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s refused (%d): it shows this build only to those who sign in", s.host(), status)
	case http.StatusNotFound, http.StatusGone:
		return fmt.Errorf("%s does not have it (%d): %w", s.host(), status, errGone)
	case http.StatusNoContent:
		return errEmpty
	}
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return fmt.Errorf("%s is failing or busy (%d); try again later", s.host(), status)
	}
	return s.unexpectedReply(fmt.Sprint("the status ", status))
}

func (s *site) unexpectedReply(what string) error {
	return fmt.Errorf("%s answered with %s, which revq does not understand; its routes may have changed", s.host(), what)
}

func (r reply) start() ([]byte, error) {
	start, err := r.Peek(peekSize)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return bytes.ToLower(bytes.TrimLeft(start, "\uFEFF \t\r\n")), err
}

const signInWords = `(?i)\b(sign|log)[ _-]?(in|on)\b|\bsso\b|\boauth|authenticat|type="?password`

// refusePage fails if the reply is a web page, whatever its server calls it.
func (s *site) refusePage(r reply) error {
	start, err := r.start()
	isPage := strings.Contains(r.contentType, "html") ||
		bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html"))
	switch {
	case err != nil:
		return err
	case !isPage:
		return nil
	case regexp.MustCompile(signInWords).MatchString(r.path + " " + string(start)):
		return fmt.Errorf("%s asks to sign in, and revq reads only public builds", s.host())
	}
	return s.unexpectedReply("a web page")
}

// visit asks for a page for the sake of its cookies.
func (s *site) visit(ctx context.Context, path string) error {
	return s.get(ctx, path, func(reply) error { return nil })
}

func (s *site) readText(ctx context.Context, path string, consume func(io.Reader) error) error {
	return s.get(ctx, path, func(r reply) error {
		if err := s.refusePage(r); err != nil {
			return err
		}
		kind, _, _ := strings.Cut(r.contentType, ";")
		isText := kind == "" || strings.HasSuffix(kind, "/octet-stream") ||
			(strings.HasPrefix(kind, "text/") && kind != "text/xml")
		if !isText {
			return s.unexpectedReply(kind + " in place of a log")
		}
		return consume(r)
	})
}

func readJSON[T any](ctx context.Context, s *site, path string, into *T) error {
	return s.get(ctx, path, func(r reply) error {
		if err := s.refusePage(r); err != nil {
			return err
		}
		text, err := io.ReadAll(io.LimitReader(r, largestList))
		if err != nil {
			return err
		}
		if json.Unmarshal(text, into) != nil {
			return s.unexpectedReply("a list of jobs in another form")
		}
		return nil
	})
}
