package ghclient

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
)

// Endpoint is where a GitHub's API is.
type Endpoint struct {
	Host          string // as gh and the browser name it
	Loopback      bool
	rest, graphql *url.URL
}

// Locate reads a REST root. Given none, it uses the host that gh would.
func Locate(apiURL string) (Endpoint, error) {
	if apiURL == "" {
		apiURL = defaultAPIURL()
	}
	root, err := url.Parse(strings.TrimRight(apiURL, "/") + "/")
	if err != nil || !isPlainWebURL(root) {
		return Endpoint{}, errors.New("the API address must look like https://api.github.com or https://HOST/api/v3")
	}
	e := Endpoint{
		Host:     strings.ToLower(root.Host),
		Loopback: isLoopback(root.Hostname()),
		rest:     root,
		graphql:  root.JoinPath("graphql"),
	}
	if root.Scheme == "http" && !e.Loopback {
		return Endpoint{}, fmt.Errorf("plain http would expose the token: use https://%s", root.Host)
	}
	if strings.HasSuffix(root.Path, "/api/v3/") {
		e.graphql = root.JoinPath("..", "graphql")
	} else if !auth.IsEnterprise(e.Host) {
		e.Host = strings.TrimPrefix(e.Host, "api.")
	}
	return e, nil
}

func defaultAPIURL() string {
	host, _ := auth.DefaultHost()
	if auth.IsEnterprise(host) {
		return "https://" + host + "/api/v3"
	}
	return "https://api." + auth.NormalizeHostname(host)
}

func isPlainWebURL(address *url.URL) bool {
	isWeb := address.Scheme == "https" || address.Scheme == "http"
	return isWeb && address.Host != "" && address.User == nil && address.RawQuery == ""
}

func isLoopback(hostname string) bool {
	return hostname == "localhost" || net.ParseIP(hostname).IsLoopback()
}

// Accepts refuses a pasted address that names another GitHub. An empty host names none.
func (e Endpoint) Accepts(host string) error {
	if own, _, _ := strings.Cut(e.Host, ":"); host == "" || e.Loopback || host == own {
		return nil
	}
	return fmt.Errorf("that address is on %s, and revq is using %s; set GH_HOST=%s to switch", host, e.Host, host)
}

// Token finds the token where gh does.
func (e Endpoint) Token() (string, error) {
	const keyringPatience = 30 * time.Second
	found := make(chan string, 1)
	if e.Loopback {
		found <- os.Getenv("GH_TOKEN")
	} else {
		go func() {
			token, _ := auth.TokenForHost(e.Host)
			found <- token
		}()
	}
	select {
	case token := <-found:
		token = strings.TrimSpace(token)
		if token == "" {
			return "", &Error{Fault: SignedOut, message: "not signed in to " + e.Host, advice: e.signInAdvice()}
		}
		return token, nil
	case <-time.After(keyringPatience):
		advice := "unlock your keyring, or " + e.signInAdvice()
		return "", &Error{Fault: SignedOut, message: "gh did not hand over the token", advice: advice}
	}
}

func (e Endpoint) signInAdvice() string {
	if auth.IsEnterprise(e.Host) && !e.Loopback {
		return "run `gh auth login --hostname " + e.Host + "`, or set GH_ENTERPRISE_TOKEN"
	}
	return "run `gh auth login`, or set GH_TOKEN"
}
