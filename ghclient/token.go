package ghclient

import (
	"crypto/sha256"
	"encoding/hex"
	"sync"
)

// tokenCache stops all requests after a 401, since repeating them gets the user locked out.
type tokenCache struct {
	find        func() (string, error)
	mu          sync.Mutex
	token       string
	fingerprint string // of the last token that was found, even once it is refused
	refusal     error
}

func (t *tokenCache) get() (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.token == "" && t.refusal == nil {
		t.token, t.refusal = t.find()
		if t.refusal == nil {
			t.fingerprint = fingerprint(t.token)
		}
	}
	return t.token, t.refusal
}

func (t *tokenCache) refuse(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.token = ""
	t.refusal = err
}

func (t *tokenCache) forget() (wasRefused bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	wasRefused = t.refusal != nil
	t.refusal = nil
	return wasRefused
}

// fingerprint tells tokens apart, and cannot be turned back into one.
func fingerprint(token string) string {
	sum := sha256.Sum256([]byte("revq credential\x00" + token))
	return hex.EncodeToString(sum[:12])
}

// Credential is the token's fingerprint, or "" if no token was found. It makes no request.
func (c *Client) Credential() string {
	cache := &c.transport.token
	_, _ = cache.get() // the next request reports any failure
	cache.mu.Lock()
	defer cache.mu.Unlock()
	return cache.fingerprint
}
