package ghclient

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/pr"
)

func clientOf(t *testing.T, handler http.HandlerFunc, debug io.Writer) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	endpoint, err := Locate(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return New(endpoint, Options{Token: func() (string, error) { return "secret", nil }, Debug: debug})
}

func TestLocate(t *testing.T) {
	for root, want := range map[string]string{
		"https://api.github.com":       "github.com https://api.github.com/graphql",
		"https://api.acme.ghe.com/":    "acme.ghe.com https://api.acme.ghe.com/graphql",
		"https://git.example/api/v3":   "git.example https://git.example/api/graphql",
		"http://127.0.0.1:8099":        "127.0.0.1:8099 http://127.0.0.1:8099/graphql",
		"http://git.example/api/v3":    "refused",
		"https://me:token@git.example": "refused",
	} {
		got := "refused"
		if e, err := Locate(root); err == nil {
			got = e.Host + " " + e.graphql.String()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", root, got, want)
		}
	}
}

func TestTheTokenReachesItsOwnHostOnly(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, "log:", r.Header.Get("Authorization"))
	}))
	defer elsewhere.Close()
	var debug, log bytes.Buffer
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer secret" {
			http.Redirect(w, r, elsewhere.URL+"/log?signature=secret", http.StatusFound)
		}
	}, &debug)
	err := c.Log(t.Context(), "a/b", 1, func(body io.Reader) error { _, err := io.Copy(&log, body); return err })
	if err != nil || log.String() != "log:" || strings.Contains(debug.String(), "secret") || strings.Count(debug.String(), "\n") != 2 {
		t.Errorf("got %q and %v, with the request log %q", log.String(), err, debug.String())
	}
}

func TestAWriteIsNeverTurnedIntoARead(t *testing.T) {
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, "/repositories/1/issues/1/comments", http.StatusMovedPermanently)
		}
	}, nil)
	if err := c.Comment(t.Context(), pr.Ref{Repo: "a/b", Number: 1}, "hi"); !Is(err, Rejected) {
		t.Errorf("got %v", err)
	}
}

func TestRateLimitHeadersOnASuccessStopNothing(t *testing.T) {
	c := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-RateLimit-Limit", "5000")
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
		_, _ = fmt.Fprint(w, "[]")
	}, nil)
	for range 2 {
		if _, err := c.Labels(t.Context(), "a/b"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestA401StopsAllRequestsUntilTheUserTriesAgain(t *testing.T) {
	requests := 0
	c := clientOf(t, func(w http.ResponseWriter, _ *http.Request) { requests++; w.WriteHeader(http.StatusUnauthorized) }, nil)
	for i, want := range []int{1, 1, 2} {
		if i == 2 {
			c.SignInAgain()
		}
		if _, err := c.Login(t.Context()); !Is(err, SignedOut) || requests != want {
			t.Fatalf("try %d: %v after %d requests", i, err, requests)
		}
	}
}
