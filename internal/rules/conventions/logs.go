package conventions

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"revq/internal/rules/ci"
)

// LogSource is a CI server outside GitHub whose logs revq may read.
type LogSource struct {
	Kind   ci.System `yaml:"kind"`
	Origin string    `yaml:"origin"`
}

// OriginOf spells an address's scheme, host and port in one way, so that two can be compared.
func OriginOf(address *url.URL) string {
	usualPort := map[string]string{"https": ":443", "http": ":80"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.Map(lowerASCII, address.Host), usualPort)
}

// lowerASCII leaves other letters alone, since the lower case of İ is i, and yet it spells another host.
func lowerASCII(r rune) rune {
	if r >= utf8.RuneSelf {
		return r
	}
	return unicode.ToLower(r)
}

// IsLoopback reports whether an address names this machine.
func IsLoopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || (err == nil && ip.IsLoopback())
}

func parseOrigin(text string) (string, error) {
	address, err := url.Parse(strings.TrimSuffix(text, "/"))
	if err != nil || address.Hostname() == "" || strings.Contains(address.Host, "*") {
		return "", errors.New("origin must name one server, such as https://ci.example.org")
	}
	isBare := *address == url.URL{Scheme: address.Scheme, Host: address.Host}
	isLocalHTTP := address.Scheme == "http" && IsLoopback(address)
	switch {
	case address.Scheme != "https" && !isLocalHTTP:
		return "", errors.New("origin must start with https://; plain http is only for this machine")
	case !isBare:
		return "", errors.New("origin takes no path and no login; write " + OriginOf(address))
	}
	return OriginOf(address), nil
}

func (v *validator) checkLogSource(place string, source LogSource) {
	v.failIf(!isOneOf(source.Kind, ci.Buildkite, ci.Jenkins), place+".kind", "kind must be buildkite or jenkins")
	if _, err := parseOrigin(source.Origin); err != nil {
		v.failIf(true, place+".origin", err.Error())
	}
}

func (r *Rules) addLogSources(sources []LogSource) {
	for _, source := range sources {
		if origin, err := parseOrigin(source.Origin); err == nil {
			r.LogSources = append(r.LogSources, LogSource{source.Kind, origin})
		}
	}
}
