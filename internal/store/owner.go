package store

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// The file holds the fingerprint of the last token that GitHub confirmed, a space, and its login.
func (s *Store) credentialFile() string { return filepath.Join(s.dirs.State, "last-credential") }

// RememberOwner records whom a token belongs to, so that it is known offline.
func (s *Store) RememberOwner(credential, login string) {
	if s.OwnerOf(credential) == login {
		return
	}
	// Without the file, an action waits for GitHub to confirm its token.
	_ = os.WriteFile(s.credentialFile(), []byte(credential+" "+login+"\n"), 0o600)
}

// OwnerOf is the login that GitHub last confirmed, if it did so for this token. Otherwise it is "".
func (s *Store) OwnerOf(credential string) string {
	content, _ := os.ReadFile(s.credentialFile())
	line, isWhole := strings.CutSuffix(string(content), "\n")
	stored, login, _ := strings.Cut(line, " ")
	if !isWhole || stored != credential {
		return ""
	}
	return login
}

// EachOther visits the state of the host's other logins. Their caches are not opened.
func (s *Store) EachOther(visit func(other *Store)) {
	own := s.current.Load().state.path
	entries, _ := os.ReadDir(s.dirs.State)
	for _, entry := range entries {
		path := filepath.Join(s.dirs.State, entry.Name())
		name, isState := strings.CutSuffix(entry.Name(), ".db")
		login, err := url.QueryUnescape(name)
		if !isState || err != nil || path == own {
			continue
		}
		file := &state{path: path, login: login}
		other := &Store{dirs: s.dirs}
		other.current.Store(&account{login: login, cache: &cache{}, state: file})
		visit(other)
		file.close()
	}
}
