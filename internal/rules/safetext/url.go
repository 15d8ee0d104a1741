package safetext

import (
	"net/url"
	"strings"

	"revq/internal/rules/hidden"
)

// WebURL returns the address if it is one that a browser may be given, and "" otherwise.
func WebURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	if parsed.Scheme != "https" && parsed.Scheme != "http" {
		return ""
	}
	address = parsed.String()
	if !hidden.Plain(address) || strings.ContainsAny(address, " \t") {
		return ""
	}
	return address
}
