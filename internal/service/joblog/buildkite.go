package joblog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"revq/internal/rules/ci"
)

// mostParts is how many of a build's failed jobs or stages are read.
const mostParts = 20

// buildkiteBuild is read by the routes of Buildkite's own web page, since its API wants a token.
type buildkiteBuild struct {
	*site
	org, pipeline, number string
	job                   string // empty for the whole build
}

// parseBuildkite reads /ORG/PIPELINE/builds/N, where #ID or ?jid=ID names a job. ?sid= names a step, which has no log.
func parseBuildkite(at *site, segments []string, link *url.URL) (provider, bool) {
	if len(segments) < 4 || segments[2] != "builds" || !isNumber(segments[3]) {
		return nil, false
	}
	build := buildkiteBuild{site: at, org: segments[0], pipeline: segments[1], number: segments[3]}
	fragment, _, _ := strings.Cut(link.Fragment, "/") // a line of the log may follow
	for _, id := range []string{link.Query().Get("jid"), fragment} {
		if isUUID(id) {
			build.job = id
		}
	}
	return build, true
}

func isUUID(text string) bool {
	const length = 36
	return len(text) == length && strings.Trim(text, "0123456789abcdefABCDEF-") == ""
}

func (buildkiteBuild) system() ci.System { return ci.Buildkite }

func (b buildkiteBuild) page() string { return "/" + b.org + "/" + b.pipeline + "/builds/" + b.number }

type jobState string

const (
	jobScheduled jobState = "scheduled"
	jobAssigned  jobState = "assigned"
	jobAccepted  jobState = "accepted"
	jobRunning   jobState = "running"
	jobFinished  jobState = "finished"
	jobFailed    jobState = "failed"
	jobTimedOut  jobState = "timed_out"
)

type buildkiteJob struct {
	ID, Name, Type string
	State          jobState
	Passed         *bool
	SoftFailed     bool   `json:"soft_failed"`
	RetriedAs      string `json:"retried_in_job_uuid"`
}

// isScript is false of a step with no log, such as a wait or a trigger.
func (j buildkiteJob) isScript() bool { return j.Type == "script" }

func (j buildkiteJob) hasFailed() bool {
	endedBadly := j.State == jobFinished && j.Passed != nil && !*j.Passed
	isRed := endedBadly || j.State == jobFailed || j.State == jobTimedOut
	return j.isScript() && isRed && !j.SoftFailed && j.RetriedAs == ""
}

func (j buildkiteJob) isUnderWay() bool {
	return j.isScript() && slices.Contains([]jobState{jobScheduled, jobAssigned, jobAccepted, jobRunning}, j.State)
}

// buildkiteJobs is the first page of a build's jobs.
type buildkiteJobs struct {
	Records     []buildkiteJob
	HasNextPage bool `json:"has_next_page"`
}

// gaps say why there may be more failures than the list has.
func (list buildkiteJobs) gaps() (gaps []string) {
	if list.HasNextPage {
		gaps = append(gaps, fmt.Sprintf("only the build's first %d jobs were listed", len(list.Records)))
	}
	if slices.ContainsFunc(list.Records, buildkiteJob.isUnderWay) {
		gaps = append(gaps, "the build is still running, so more jobs may fail")
	}
	return gaps
}

func (b buildkiteBuild) list(ctx context.Context) (listing, error) {
	if err := b.visit(ctx, b.page()); err != nil { // it sets the cookie that the other routes need
		return listing{}, err
	}
	if b.job != "" {
		return listing{sources: []source{b.source(b.job)}}, nil
	}
	var jobs buildkiteJobs
	if err := readJSON(ctx, b.site, b.page()+"/data/jobs", &jobs); err != nil {
		return listing{}, err
	}
	isUnderstood := func(job buildkiteJob) bool { return isUUID(job.ID) && job.State != "" && job.Passed != nil }
	if !slices.ContainsFunc(jobs.Records, isUnderstood) {
		return listing{}, b.unexpectedReply("a list with no job that has ended")
	}
	var sources []source
	for _, job := range jobs.Records {
		if job.hasFailed() && isUUID(job.ID) {
			failed := b.source(job.ID)
			failed.name = cmp.Or(job.Name, job.ID)
			failed.timedOut = job.State == jobTimedOut
			sources = append(sources, failed)
		}
	}
	if len(sources) == 0 {
		const none = "no job of this build has failed: each passed, is running, was cancelled or retried, or may fail"
		return listing{}, errors.New(strings.Join(append([]string{none}, jobs.gaps()...), "; "))
	}
	listed := firstParts(sources)
	listed.gaps = append(listed.gaps, jobs.gaps()...)
	return listed, nil
}

func (b buildkiteBuild) source(id string) source {
	path := fmt.Sprintf("/organizations/%s/pipelines/%s/builds/%s/jobs/%s/download", b.org, b.pipeline, b.number, id)
	read := func(ctx context.Context, consume func(io.Reader) error) error { return b.readText(ctx, path, consume) }
	return source{url: b.origin + b.page() + "#" + id, read: read}
}

func firstParts(sources []source) listing {
	if len(sources) <= mostParts {
		return listing{sources: sources}
	}
	gap := fmt.Sprintf("only %d of the %d that failed were read", mostParts, len(sources))
	return listing{sources: sources[:mostParts], gaps: []string{gap}}
}
