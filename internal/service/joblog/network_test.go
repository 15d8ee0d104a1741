package joblog

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
)

func TestWhichAddressesArePublic(t *testing.T) {
	for _, address := range strings.Fields(`127.0.0.1 ::1 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1
		100.64.0.1 224.0.0.1 255.255.255.255 :: fd00::1 fe80::1%eth0 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::`) {
		if isPublic(netip.MustParseAddr(address)) {
			t.Errorf("%s counts as public", address)
		}
	}
	for _, address := range []string{"203.0.113.5", "2001:db8::1", "64:ff9b::cb00:7105"} {
		if !isPublic(netip.MustParseAddr(address)) {
			t.Errorf("%s counts as private", address)
		}
	}
}

// The transport is asked directly, as it is for a name that looks public and resolves to this machine.
func TestTheDialledAddressIsChecked(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the server was reached") }
	server.Start()
	defer server.Close()
	err := ask(newNetwork(nil).public, server.URL)
	if !errors.As(err, new(redirectError)) {
		t.Errorf("got %v", err)
	}
}

func ask(transport http.RoundTripper, address string) error {
	response, err := transport.RoundTrip(httptest.NewRequest(http.MethodGet, address, nil))
	if err != nil {
		return err
	}
	return response.Body.Close()
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func TestWhichWayEachOriginGoes(t *testing.T) {
	failWith := func(text string) roundTripper {
		return func(*http.Request) (*http.Response, error) { return nil, errors.New(text) }
	}
	route := router{
		network: &network{named: failWith("as named"), public: failWith("as public")},
		named:   []conventions.LogSource{{Origin: "https://ci.example"}},
	}
	for address, want := range map[string]string{
		"https://CI.example:443/a":   "as named",
		"https://ci.example:8443/a":  "as public",
		"https://bucket.example/a":   "as public",
		"https://c\u0130.example/a":  "as public",
		"http://ci.example/a":        "not https",
		"https://10.0.0.1/a":         "a private address",
		"https://localhost/a":        "a private address",
		"https://[::ffff:10.0.0.1]/": "a private address",
	} {
		err := ask(route, address)
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, want %q", address, err, want)
		}
	}
}

func TestOnlyAPlainHostIsOfferedForTheConfig(t *testing.T) {
	for host, isOffered := range map[string]bool{
		"ci.example:8443": true, "[2001:db8::1]": true, "ci.example','b": false, "c\u0456.example": false,
	} {
		line := newNoLogError("a/b", ci.Job{}, &url.URL{Scheme: "https", Host: host, Path: "/job/a/1"}, nil).ConfigLine
		if (line != "") != isOffered {
			t.Errorf("%s: got %q", host, line)
		}
	}
}

func TestAProxysLoginIsLeftOut(t *testing.T) {
	find := func(*http.Request) (*url.URL, error) { return url.Parse("http://me:secret@proxy.example:3128") }
	if proxy, _ := withoutLogin(find)(nil); proxy.String() != "http://proxy.example:3128" {
		t.Errorf("got %s", proxy)
	}
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/midway" {
			_, _ = io.WriteString(w, "a line\n")
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	}))
	defer server.Close()
	at := &site{network: newNetwork(nil), origin: server.URL, named: []conventions.LogSource{{Origin: server.URL}}}
	at.network.silenceLimit = 20 * time.Millisecond
	for _, path := range []string{"/at-once", "/midway"} {
		if err := at.readText(t.Context(), path, func(io.Reader) error { return nil }); !errors.Is(err, errSilent) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func FuzzParseLink(f *testing.F) {
	f.Add("https://ci.example/ci/job/a/job/b/1/display/redirect")
	f.Add("https://ci.example/blue/organizations/jenkins/a%2Fb/detail/c%2Fd/1/pipeline/7")
	f.Add("https://ci.example/org/pipeline/builds/1?jid=x#y")
	f.Fuzz(func(t *testing.T, address string) {
		link, err := url.Parse(address)
		if err != nil {
			return
		}
		parseLink("buildkite", nil, link)
		if found, ok := parseLink("jenkins", nil, link); ok {
			build := found.(jenkinsBuild)
			made, err := url.Parse("https://ci.example" + build.root + "/job/" + strings.Join(build.names, "/job/"))
			if err != nil || made.Host != "ci.example" || made.RawQuery != "" || strings.Contains(made.Path, "/../") {
				t.Fatalf("it leads to %v (%v)", made, err)
			}
		}
	})
}
