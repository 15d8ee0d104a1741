package joblog

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"revq/internal/rules/conventions"
)

// network reaches CI servers. It shares nothing with GitHub's client, and so has no token to send.
type network struct {
	named        http.RoundTripper // for the origins that a preset or the config names
	public       http.RoundTripper // for where those redirect to, such as a bucket of logs
	silenceLimit time.Duration
}

func newNetwork(substitute http.RoundTripper) *network {
	const silenceLimit = 15 * time.Second
	if substitute != nil {
		return &network{substitute, substitute, silenceLimit}
	}
	named := http.DefaultTransport.(*http.Transport).Clone()
	named.Proxy = withoutLogin(http.ProxyFromEnvironment)

	// A name may resolve to anything, and to something else the next time. So it is the address being
	// dialled that is checked, and there is no proxy, which would resolve the name out of sight.
	public := http.DefaultTransport.(*http.Transport).Clone()
	public.Proxy = nil
	public.DialContext = (&net.Dialer{Control: refusePrivate}).DialContext
	return &network{named, public, silenceLimit}
}

type proxyFinder func(*http.Request) (*url.URL, error)

func withoutLogin(find proxyFinder) proxyFinder {
	return func(request *http.Request) (*url.URL, error) {
		proxy, err := find(request)
		if proxy == nil {
			return nil, err
		}
		return &url.URL{Scheme: proxy.Scheme, Host: proxy.Host}, nil
	}
}

func (n *network) client(named []conventions.LogSource, cookies http.CookieJar) *http.Client {
	return &http.Client{Transport: router{n, named}, Jar: cookies, CheckRedirect: checkRedirect}
}

func checkRedirect(request *http.Request, earlier []*http.Request) error {
	const mostRedirects = 10
	if len(earlier) > mostRedirects {
		return redirectError("redirects without end")
	}
	request.URL.User = nil // or it would be sent as a login
	request.Header.Del("Referer")
	return nil
}

// redirectError says, after a server's name, why its redirect was not followed.
type redirectError string

func (e redirectError) Error() string { return string(e) }

// router sends each request, and so each step of a redirect, the way that its origin is allowed.
type router struct {
	network *network
	named   []conventions.LogSource
}

func (r router) RoundTrip(request *http.Request) (*http.Response, error) {
	origin := conventions.OriginOf(request.URL)
	if slices.ContainsFunc(r.named, func(source conventions.LogSource) bool { return source.Origin == origin }) {
		return r.network.named.RoundTrip(request)
	}
	ip, err := netip.ParseAddr(request.URL.Hostname())
	if conventions.IsLoopback(request.URL) || (err == nil && !isPublic(ip)) {
		return nil, privateError(origin)
	}
	if request.URL.Scheme != "https" {
		return nil, redirectError("redirects to " + origin + ", which is not https")
	}
	return r.network.public.RoundTrip(request)
}

func privateError(where string) error {
	const refusal = "redirects to %s, a private address; if you trust it, name its origin under logs in the config"
	return redirectError(fmt.Sprintf(refusal, where))
}

// refusePrivate is called with the address that is about to be dialled.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	dialled, err := netip.ParseAddrPort(address)
	if err != nil || !isPublic(dialled.Addr()) {
		return privateError(address)
	}
	return nil
}

// reserved are the ranges that netip calls global, but that do not lead to the public internet.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"), // carriers' networks, and some VPNs
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b:1::/48"),
	netip.MustParsePrefix("2002::/16"), // 6to4, which can wrap any IPv4 address
	netip.MustParsePrefix("fec0::/10"),
}

// nat64 is how a network with only IPv6 reaches IPv4: the last four bytes are the address.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	isReserved := slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(ip) })
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !isReserved
}
