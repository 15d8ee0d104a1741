package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"revq/config"
	"revq/ghclient"
	"revq/internal/account"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/rules/settings"
	"revq/internal/store"
	"revq/internal/support/demo"
	"revq/tui"
)

// session is one run: its global flags, and the services wired to them.
type session struct {
	out, notes *printer
	started    bool // the command line was understood

	configPath, apiURL string
	repos              []string
	demo, debug        bool

	endpoint ghclient.Endpoint
	dirs     store.Dirs
	file     config.File
	settings settings.Settings
	registry conventions.Registry
	cleanups []func()

	*account.Account // nil until it is connected
}

func (s *session) close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

// locate works out the host and the files.
func (s *session) locate() (err error) {
	s.dirs = store.Dirs{Cache: filepath.Join(xdg.CacheHome, "revq"), State: filepath.Join(xdg.StateHome, "revq")}
	named := cmp.Or(s.configPath, os.Getenv("REVQ_CONFIG"))
	usual := filepath.Join(xdg.ConfigHome, "revq", "config.yaml")
	if s.demo {
		named = s.configPath
		if usual, err = s.setUpDemo(); err != nil {
			return err
		}
	}
	if s.endpoint, err = ghclient.Locate(s.apiURL); err != nil {
		return usageError{err}
	}
	s.file = config.File{
		Path: cmp.Or(named, usual), Required: named != "", Accepts: s.endpoint.Accepts, Check: tui.Check,
	}
	for _, written := range s.repos {
		repo, host, err := pr.ParseRepo(written)
		if err = cmp.Or(err, s.endpoint.Accepts(host)); err != nil {
			return usageError{fmt.Errorf("--repo: %w", err)}
		}
		s.file.Repos = append(s.file.Repos, repo)
	}
	return nil
}

// setUpDemo points the session at the demo's GitHub, and at files that are removed on exit.
func (s *session) setUpDemo() (configPath string, err error) {
	dir, err := os.MkdirTemp("", "revq-demo-")
	if err != nil {
		return "", err
	}
	s.cleanups = append(s.cleanups, func() { _ = os.RemoveAll(dir) })
	s.dirs = store.Dirs{Cache: filepath.Join(dir, "cache"), State: filepath.Join(dir, "state")}
	s.apiURL = demo.APIURL
	configPath = filepath.Join(dir, "config.yaml")
	return configPath, os.WriteFile(configPath, []byte(demo.Config), 0o600)
}

func (s *session) load() (settings.Settings, error) {
	loaded, err := s.file.Load()
	if err != nil {
		return loaded, err
	}
	if s.demo {
		loaded.Conventions = append(loaded.Conventions, demo.CIServers)
	}
	s.registry.Use(loaded.Conventions)
	s.registry.SignAs(loaded.SignOffAs)
	return loaded, nil
}

// open readies the services. It makes no request.
func (s *session) open() (err error) {
	if err := s.locate(); err != nil {
		return err
	}
	if s.settings, err = s.load(); err != nil {
		return err
	}
	s.out.ascii = s.settings.ASCII
	s.notes.ascii = s.settings.ASCII
	if err := s.connect(os.Stderr); err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, reportDelays(s.GitHub, newPrinter(os.Stderr)))
	return nil
}

func (s *session) connect(debugLog io.Writer) error {
	client := ghclient.Options{Token: s.endpoint.Token, WriteSpacing: time.Second}
	if s.demo {
		client = ghclient.Options{Token: func() (string, error) { return "demo", nil }, Transport: demo.New()}
	}
	if s.debug {
		client.Debug = debugLog
	}
	opened, err := account.Open(account.Options{
		Endpoint: s.endpoint, Dirs: s.dirs, Conventions: &s.registry, Client: client,
	})
	if err != nil {
		return err
	}
	s.Account = opened
	s.cleanups = append(s.cleanups, opened.Close)
	return nil
}

// withRef opens the services for a command whose first argument is a REF.
func (s *session) withRef(
	work func(cmd *cobra.Command, ref pr.Ref, rest []string) error,
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := s.open(); err != nil {
			return err
		}
		ref, err := s.ref(args[0])
		if err != nil {
			return err
		}
		return work(cmd, ref, args[1:])
	}
}
