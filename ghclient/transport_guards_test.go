package ghclient

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"revq/internal/rules/pr"
)

// inMemory answers for every address with one handler, and notes each request with its token.
type inMemory struct {
	handler http.HandlerFunc
	mu      sync.Mutex
	seen    []string
}

func (m *inMemory) RoundTrip(request *http.Request) (*http.Response, error) {
	address := request.URL.Scheme + "://" + request.URL.Host
	m.mu.Lock()
	m.seen = append(m.seen, strings.TrimSpace(address+" "+request.Header.Get("Authorization")))
	m.mu.Unlock()
	recorder := httptest.NewRecorder()
	m.handler(recorder, request)
	return recorder.Result(), nil
}

func inMemoryClient(t *testing.T, root string, handler http.HandlerFunc) (*Client, *inMemory) {
	endpoint, err := Locate(root)
	if err != nil {
		t.Fatal(err)
	}
	network := &inMemory{handler: handler}
	token := func() (string, error) { return "secret", nil }
	return New(endpoint, Options{Token: token, Transport: network}), network
}

// logAt sends the request for a log on to an address, and answers any other with a status.
func logAt(address string, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/logs") {
			http.Redirect(w, r, address, http.StatusFound)
			return
		}
		w.WriteHeader(status)
	}
}

func fetchLog(t *testing.T, c *Client) error {
	return c.Log(t.Context(), "a/b", 1, func(io.Reader) error { return nil })
}

func TestARedirectCarriesTheTokenOnlyToTheSameOrigin(t *testing.T) {
	for _, c := range []struct{ root, next, want string }{
		{"https://git.example", "https://git.example", "https://git.example Bearer secret"},
		{"https://git.example", "https://logs.git.example", "https://logs.git.example"},
		{"https://git.example", "https://git.example:8443", "https://git.example:8443"},
		{"https://localhost", "http://localhost", "http://localhost"},
	} {
		client, network := inMemoryClient(t, c.root, logAt(c.next+"/file", http.StatusOK))
		err := fetchLog(t, client)
		if err != nil || len(network.seen) != 2 || network.seen[1] != c.want {
			t.Errorf("to %s: got %v after %q", c.next, err, network.seen)
		}
	}
}

func TestARedirectToPlainHTTPOrInACircleIsNotFollowed(t *testing.T) {
	for next, most := range map[string]int{"http://logs.example/file": 1, "https://git.example/logs": 6} {
		var requests int
		client, _ := inMemoryClient(t, "https://git.example", func(w http.ResponseWriter, r *http.Request) {
			requests++
			if requests < 20 { // so that a client with no limit fails the test, and does not hang it
				logAt(next, http.StatusOK)(w, r)
			}
		})
		if err := fetchLog(t, client); !Is(err, Rejected) || requests > most {
			t.Errorf("to %s: got %v after %d requests", next, err, requests)
		}
	}
}

func TestALoginPageIsNotTakenForASuccessfulWrite(t *testing.T) {
	client, _ := inMemoryClient(t, "https://git.example", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, "<h1>Sign in to the hotel's network</h1>")
	})
	// The reply to a label is never decoded, so only its type gives the page away.
	err := client.SetLabel(t.Context(), pr.Ref{Repo: "a/b", Number: 1}, "bug", true)
	if !Is(err, Unsteady) || !strings.Contains(err.Error(), "something other than GitHub") {
		t.Errorf("a REST write gave %v", err)
	}
	if err := client.SetDraft(t.Context(), "PR_1", true); err == nil {
		t.Error("a mutation gave no error")
	}
}

func TestA401FromAnotherHostDoesNotSignTheUserOut(t *testing.T) {
	client, network := inMemoryClient(t, "https://git.example", logAt("https://logs.example/file", 401))
	for range 2 {
		if err := fetchLog(t, client); !Is(err, Forbidden) {
			t.Errorf("got %v", err)
		}
	}
	if len(network.seen) != 4 {
		t.Errorf("the requests were %q", network.seen)
	}
}

func TestA401StopsTheRequestsThatWaitForTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, network := inMemoryClient(t, "https://git.example", func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(time.Second)
			w.WriteHeader(http.StatusUnauthorized)
		})
		slots := allowances[Now].inFlight[restAPI]
		var group sync.WaitGroup
		for range 2 * slots {
			group.Go(func() { _ = fetchLog(t, client) })
		}
		group.Wait()
		if len(network.seen) > slots {
			t.Errorf("%d requests left, and only %d were under way at the 401", len(network.seen), slots)
		}
	})
}

func TestAWriteThatFailsIsTriedOnce(t *testing.T) {
	client, network := inMemoryClient(t, "https://git.example", logAt("", http.StatusInternalServerError))
	err := client.Comment(t.Context(), pr.Ref{Repo: "a/b", Number: 1}, "hello")
	if !Uncertain(err) || len(network.seen) != 1 {
		t.Errorf("got %v after %q", err, network.seen)
	}
}

func TestALoopbackAddressIsGivenOnlyTheTokenInGHToken(t *testing.T) {
	t.Setenv("GH_TOKEN", "")
	t.Setenv("GH_ENTERPRISE_TOKEN", "for-the-company's-server")
	endpoint, err := Locate("http://127.0.0.1:8124")
	if err != nil {
		t.Fatal(err)
	}
	if token, err := endpoint.Token(); !Is(err, SignedOut) {
		t.Errorf("got %q and %v", token, err)
	}
}

func TestAnAddressOnAnotherGitHubIsRefused(t *testing.T) {
	endpoint := Endpoint{Host: "git.example"}
	if endpoint.Accepts("git.example") != nil || endpoint.Accepts("other.example") == nil {
		t.Error("it must take its own host, and no other")
	}
}
