package main

import (
	"cmp"
	"errors"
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
	"revq/internal/conventions"
	"revq/internal/demo"
	"revq/internal/inbox"
	"revq/internal/landing"
	"revq/internal/outbox"
	"revq/internal/pr"
	"revq/internal/pulls"
	"revq/internal/review"
	"revq/internal/settings"
	"revq/internal/store"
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
	book     conventions.Book
	cleanups []func()

	github  *ghclient.Client
	store   *store.Store
	pulls   *pulls.Service
	inbox   *inbox.Service
	outbox  *outbox.Outbox
	reviews *review.Service
	landing *landing.Service
}

func (s *session) close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

// locate works out the host and the files. The demo's are temporary.
func (s *session) locate() (err error) {
	s.dirs = store.Dirs{Cache: filepath.Join(xdg.CacheHome, "revq"), State: filepath.Join(xdg.StateHome, "revq")}
	named, usual, repos := cmp.Or(s.configPath, os.Getenv("REVQ_CONFIG")), filepath.Join(xdg.ConfigHome, "revq", "config.yaml"), s.repos
	if s.demo {
		dir, err := os.MkdirTemp("", "revq-demo-")
		if err != nil {
			return err
		}
		s.cleanups = append(s.cleanups, func() { _ = os.RemoveAll(dir) })
		s.dirs, s.apiURL = store.Dirs{Cache: filepath.Join(dir, "cache"), State: filepath.Join(dir, "state")}, demo.APIURL
		named, usual = s.configPath, filepath.Join(dir, "config.yaml")
		if err := os.WriteFile(usual, []byte(demo.Config), 0o600); err != nil {
			return err
		}
	}
	if s.endpoint, err = ghclient.Locate(s.apiURL); err != nil {
		return usageError{err}
	}
	s.file = config.File{Path: cmp.Or(named, usual), Required: named != "", Accepts: s.endpoint.Accepts, Check: tui.Check}
	for _, written := range repos {
		repo, host, err := pr.ParseRepo(written)
		if err = cmp.Or(err, s.endpoint.Accepts(host)); err != nil {
			return usageError{fmt.Errorf("--repo: %w", err)}
		}
		s.file.Repos = append(s.file.Repos, repo)
	}
	return nil
}

func (s *session) load() (settings.Settings, error) {
	loaded, err := s.file.Load()
	if err == nil {
		s.book.Use(loaded.Conventions)
		s.book.SignAs(loaded.SignOffAs)
	}
	return loaded, err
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
	s.cleanups = append(s.cleanups, reportDelays(s.github, newPrinter(os.Stderr)))
	return nil
}

func (s *session) connect(debugLog io.Writer) (err error) {
	if s.store, err = store.Open(s.dirs, s.endpoint.Host); err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, s.store.Close)
	options := ghclient.Options{
		Token: s.endpoint.Token, OnLogin: s.store.Use, OnCredential: s.store.RememberOwner,
		Pace: s.store, WriteSpacing: time.Second,
	}
	if s.demo {
		options.Token, options.Transport, options.WriteSpacing = func() (string, error) { return "demo", nil }, demo.New(), 0
	}
	if s.debug {
		options.Debug = debugLog
	}
	s.github = ghclient.New(s.endpoint, options)
	s.pulls, s.outbox = pulls.New(s.github, s.store, &s.book), outbox.New(s.github, s.store)
	s.inbox = inbox.New(s.github, s.store, s.pulls)
	s.reviews = review.New(s.github, s.store, s.pulls, s.outbox, &s.book)
	s.landing = landing.New(s.github, s.store, s.pulls, s.outbox, &s.book)
	return nil
}

// withRef opens the services for a command whose first argument is a REF.
func (s *session) withRef(work func(cmd *cobra.Command, ref pr.Ref, rest []string) error) func(*cobra.Command, []string) error {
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

func (s *session) runUI(cmd *cobra.Command, args []string) error {
	start, err := s.prepareUI(cmd, args)
	if err != nil {
		return err
	}
	err = tui.Run(cmd.Context(), tui.Options{
		Inbox: s.inbox, Pulls: s.pulls, Reviews: s.reviews, Landing: s.landing, Outbox: s.outbox,
		Settings: s.settings, Start: start, Reload: s.load, SaveQuery: s.file.SaveQuery,
		ConfigFile: func() (string, error) {
			if s.file.Exists() {
				return s.file.Path, nil
			}
			return s.file.Path, s.file.Init(nil, false)
		},
	})
	unsent, listErr := s.outbox.List()
	if len(unsent) > 0 {
		s.notes.line("Not yet on GitHub; `revq sync` or the next start sends what is not held:")
		s.printActions(s.notes, unsent)
	}
	return errors.Join(err, listErr)
}

func (s *session) prepareUI(cmd *cobra.Command, args []string) (start *pr.Ref, err error) {
	if err := s.locate(); err != nil {
		return nil, err
	}
	if len(args) == 1 && args[0] == "." {
		repo, err := s.repoHere()
		if err != nil {
			return nil, err
		}
		s.file.Repos = []string{repo}
		args = nil
	}
	if len(args) == 1 {
		ref, err := s.ref(args[0])
		if near := cmd.SuggestionsFor(args[0]); err != nil && len(near) > 0 {
			return nil, usageError{fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])}
		} else if err != nil {
			return nil, err
		}
		start = &ref
	}
	if s.settings, err = s.load(); err != nil {
		return nil, err
	}
	debugLog, err := s.debugFile()
	if err == nil {
		err = s.connect(debugLog)
	}
	if err == nil && s.store.Login() == "" && !s.demo { // with nothing to show, say how to sign in where it can be copied
		_, err = s.endpoint.Token()
	}
	return start, err
}

func (s *session) debugFile() (io.Writer, error) {
	if !s.debug {
		return nil, nil
	}
	file, err := os.CreateTemp("", "revq-debug-*.log")
	if err != nil {
		return nil, err
	}
	s.notes.line("The request log is in ", file.Name())
	s.cleanups = append(s.cleanups, func() { _ = file.Close() })
	return file, nil
}
