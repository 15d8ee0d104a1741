package joblog

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/safetext"
)

// NoLogError is a job whose log revq does not try to read.
type NoLogError struct {
	Job ci.Job
	// Advice says what would let revq read it, if anything.
	Advice string
	// ConfigLine is what the advice says to add, if anything.
	ConfigLine string
	// LooksReadable is true if the link has the form of Buildkite's or Jenkins's.
	LooksReadable bool
}

func (e NoLogError) Error() string {
	if e.Job.URL == "" {
		return e.Job.Name + " has no log on GitHub, and no link"
	}
	where := e.Job.Name + " keeps its log outside GitHub, at " + e.Job.URL
	if e.Advice == "" {
		return where
	}
	return strings.TrimSpace(where + " ; " + e.Advice + " " + e.ConfigLine)
}

// providerFor chooses by the job's link, which is a stranger's text. It is never fetched as it is:
// its origin must be a named one, and the provider makes its own addresses from the parts of its path.
func (s *Service) providerFor(repo string, job ci.Job) (provider, error) {
	if job.Source == ci.Actions && job.ID != 0 {
		return actionsJob{s.deps.GitHub, repo, job}, nil
	}
	link, err := url.Parse(safetext.WebURL(job.URL))
	if err != nil || link.Host == "" || job.Source == ci.Held {
		return nil, NoLogError{Job: job}
	}
	named := s.deps.Conventions.For(repo).LogSources
	origin := originToRead(link)
	var kinds []string
	for _, source := range named {
		if source.Origin != origin {
			continue
		}
		if found, ok := parseLink(source.Kind, &site{network: s.network, origin: origin, named: named}, link); ok {
			return found, nil
		}
		kinds = append(kinds, string(source.Kind))
	}
	return nil, newNoLogError(repo, job, link, kinds)
}

// originToRead is the link's origin. Old statuses link by plain http, and are read by https.
func originToRead(link *url.URL) string {
	origin := conventions.OriginOf(link)
	if conventions.IsLoopback(link) {
		return origin
	}
	return strings.Replace(origin, "http://", "https://", 1)
}

func parseLink(kind ci.System, at *site, link *url.URL) (found provider, ok bool) {
	segments := strings.Split(strings.Trim(link.EscapedPath(), "/"), "/")
	if slices.ContainsFunc(segments, mayBeDotDot) {
		return nil, false
	}
	if kind == ci.Buildkite {
		return parseBuildkite(at, segments, link)
	}
	return parseJenkins(at, segments)
}

// mayBeDotDot reports whether a server might take a path's segment for a step up, however it was escaped.
func mayBeDotDot(segment string) bool {
	plain := strings.NewReplacer("%25", "%").Replace(strings.ToLower(segment))
	plain = strings.NewReplacer("%2e", ".", "%2f", "/", "%5c", "/", "%3b", "/", ";", "/").Replace(plain)
	return slices.Contains(strings.Split(plain, "/"), "..")
}

// plainHost is one that reads as what it is, and that stays one value in a line of the config.
var plainHost = regexp.MustCompile(`^([\w.-]+|\[[[:xdigit:]:.]+\])(:\d+)?$`)

// newNoLogError says which line of the config would let a link be read.
// namedAs lists the kinds of server that the config says its origin is.
func newNoLogError(repo string, job ci.Job, link *url.URL, namedAs []string) NoLogError {
	if !plainHost.MatchString(link.Host) {
		return NoLogError{Job: job}
	}
	const add = "add this under conventions in the config:"
	lineFor := func(kind ci.System) string {
		return fmt.Sprintf("- {repo: %s, logs: [{kind: %s, origin: '%s'}]}", repo, kind, originToRead(link))
	}
	for _, kind := range []ci.System{ci.Jenkins, ci.Buildkite} {
		if _, ok := parseLink(kind, nil, link); ok {
			const advice = "if you trust that server, " + add
			return NoLogError{Job: job, Advice: advice, ConfigLine: lineFor(kind), LooksReadable: true}
		}
	}
	if len(namedAs) > 0 {
		return NoLogError{Job: job, Advice: "that is not the address of a " + namedAs[0] + " build, as revq knows them"}
	}
	const advice = "if that is a Jenkins or Buildkite server that you trust, " + add
	return NoLogError{Job: job, Advice: advice, ConfigLine: lineFor(ci.Jenkins)}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
