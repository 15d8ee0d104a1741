// Package joblog fetches the logs of CI jobs, with a provider for each CI system. It reads a log from
// disk a part at a time, and stores only what failed in it.
package joblog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// Limits on the bytes of one job, or of all the failed jobs of a build.
const (
	largestLog      = 1 << 30
	largestPrefetch = 128 << 20 // of one that the user has not opened
)

// Deps are what a Service works with.
type Deps struct {
	GitHub      *ghclient.Client
	Store       *store.Store
	Conventions *conventions.Registry
	// Transport takes the network's place for CI servers outside GitHub, if it is set.
	Transport http.RoundTripper
}

// Service is safe for concurrent use.
type Service struct {
	deps    Deps
	network *network
	noting  sync.Mutex // held while a repo's list of failed tests is rewritten
}

// New makes a Service.
func New(deps Deps) *Service {
	return &Service{deps: deps, network: newNetwork(deps.Transport)}
}

// Subject is a job, and where it ran. For a job of the base branch, the Ref has no number.
type Subject struct {
	Ref  pr.Ref
	Head diff.OID
	Job  ci.Job
}

// provider knows where one CI system keeps the logs behind a job's link.
type provider interface {
	system() ci.System
	list(context.Context) (listing, error)
}

// listing is what there is to download for a job.
type listing struct {
	sources  []source // at least one
	gaps     []string // what is known to be left out
	fallback *source  // to read if none of the sources can be
}

// source is one log to download.
type source struct {
	name     string   // of its job or stage, if the link was to a whole build
	url      string   // for a browser, if there is a better one than the job's link
	passed   []string // its sections that are known to have passed
	timedOut bool
	// read calls consume afresh if the download has to start again.
	read func(ctx context.Context, consume func(io.Reader) error) error
}

// CanRead says why a job's log would not be read, or is nil. It makes no request.
func (s *Service) CanRead(repo string, job ci.Job) error {
	_, err := s.providerFor(repo, job)
	return err
}

// Log downloads a job's log, finds its errors, and stores what failed.
func (s *Service) Log(ctx context.Context, subject Subject) (*Log, error) {
	log, err := s.download(ctx, subject, largestLog)
	if err == nil {
		s.remember(subject, log.Diagnosis)
	}
	return log, err
}

func (s *Service) download(ctx context.Context, subject Subject, limit int64) (*Log, error) {
	provider, err := s.providerFor(subject.Ref.Repo, subject.Job)
	if err != nil {
		return nil, err
	}
	listed, err := provider.list(ctx)
	if err != nil {
		return nil, err
	}
	return s.readOrFallBack(ctx, subject, provider.system(), listed, limit)
}

func (s *Service) readOrFallBack(
	ctx context.Context, subject Subject, system ci.System, listed listing, limit int64,
) (*Log, error) {
	log, err := s.readAll(ctx, subject, system, listed, limit)
	if err != nil && listed.fallback != nil && !errors.As(err, new(TooLargeError)) {
		return s.readAll(ctx, subject, system, listing{sources: []source{*listed.fallback}}, limit)
	}
	return log, err
}

// readAll fails only if it can read none of the sources. The others that it cannot read become gaps.
func (s *Service) readAll(
	ctx context.Context, subject Subject, system ci.System, listed listing, limit int64,
) (*Log, error) {
	log, err := newLog(system, limit)
	if err != nil {
		return nil, err
	}
	gaps := listed.gaps
	patterns := s.deps.Conventions.For(subject.Ref.Repo).LogPatterns
	var firstErr error
	for _, source := range listed.sources {
		source.url = cmp.Or(source.url, subject.Job.URL)
		err := log.add(ctx, source, patterns)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			gaps = append(gaps, source.name+" is missing: "+err.Error())
		}
		if errors.As(err, new(TooLargeError)) && limit == largestPrefetch {
			log.Close()
			return nil, err
		}
	}
	if len(log.Parts) == 0 || ctx.Err() != nil {
		log.Close()
		return nil, cmp.Or(ctx.Err(), firstErr)
	}
	log.Diagnosis = log.diagnose(gaps)
	return log, nil
}
