package joblog

import (
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"

	"revq/internal/rules/ci"
)

// jenkinsBuild is read by its console, and by Blue Ocean's list of stages where the server has that.
// Its texts are escaped, as in an address.
type jenkinsBuild struct {
	*site
	root   string   // the path that Jenkins is served at
	names  []string // the job's folders, its name and its branch
	number string
	stage  string // the id of the one that the link names, if any

	// Blue Ocean repeats the job's name for a job with no branches, and a branch may have that name too.
	mayLackBranch bool
}

// parseJenkins reads ROOT/job/A/job/B/N/…, and Blue Ocean's addresses.
func parseJenkins(at *site, segments []string) (provider, bool) {
	for i := range segments {
		build, ok := parseBlueOcean(segments[i:])
		if !ok {
			build, ok = parseClassic(segments[i:])
		}
		if ok {
			build.site = at
			build.root = strings.TrimSuffix("/"+strings.Join(segments[:i], "/"), "/")
			return build, true
		}
	}
	return nil, false
}

func parseClassic(segments []string) (build jenkinsBuild, ok bool) {
	for len(segments) > 2 && (segments[0] == "job" || segments[0] == "view") {
		if segments[0] == "job" { // a view only lists jobs
			build.names = append(build.names, segments[1])
		}
		segments = segments[2:]
	}
	if len(build.names) > 0 && len(segments) > 1 && strings.Contains(segments[0], "=") { // the axes of a matrix
		build.names[len(build.names)-1] += "/" + segments[0]
		segments = segments[1:]
	}
	build.number = segments[0]
	return build, len(build.names) > 0 && isNumber(build.number)
}

// parseBlueOcean reads blue/organizations/jenkins/A%2FB/detail/BRANCH/N/pipeline/STAGE.
func parseBlueOcean(segments []string) (build jenkinsBuild, ok bool) {
	const job, branch, number, stage = 3, 5, 6, 8
	if len(segments) <= number || segments[0] != "blue" || segments[1] != "organizations" || segments[4] != "detail" {
		return build, false
	}
	fullName, _ := url.PathUnescape(segments[job]) // url.Parse has checked the escapes
	for name := range strings.SplitSeq(fullName, "/") {
		build.names = append(build.names, url.PathEscape(name))
	}
	branchName, _ := url.PathUnescape(segments[branch])
	branchJob := url.PathEscape(strings.ReplaceAll(branchName, "/", "%2F")) // its job has the escape in its name
	build.mayLackBranch = branchJob == build.names[len(build.names)-1]
	build.names = append(build.names, branchJob)
	build.number = segments[number]
	if len(segments) > stage && segments[stage-1] == "pipeline" && isNumber(segments[stage]) {
		build.stage = segments[stage]
	}
	return build, isNumber(build.number)
}

func (jenkinsBuild) system() ci.System { return ci.Jenkins }

type stageResult string

const (
	stageSuccess  stageResult = "SUCCESS"
	stageFailure  stageResult = "FAILURE"
	stageUnstable stageResult = "UNSTABLE"
)

type jenkinsStage struct {
	ID, DisplayName, Type string
	Result                stageResult
}

func (s jenkinsStage) isParallel() bool { return s.Type == "PARALLEL" }

func (s jenkinsStage) hasFailed() bool { return s.Result == stageFailure || s.Result == stageUnstable }

// list prefers the console, which has every stage. But stages that ran side by side are mixed in it
// line by line, so then those that failed are read one by one.
func (b jenkinsBuild) list(ctx context.Context) (listing, error) {
	var sources []source
	stagesPath, stages := b.stages(ctx)
	isParallel := slices.ContainsFunc(stages, jenkinsStage.isParallel)
	for _, stage := range stages {
		isFailedBranch := b.stage == "" && stage.isParallel() && stage.hasFailed()
		if isNumber(stage.ID) && (stage.ID == b.stage || isFailedBranch) {
			read := func(ctx context.Context, consume func(io.Reader) error) error {
				return b.readText(ctx, stagesPath+stage.ID+"/log/?start=0", consume)
			}
			sources = append(sources, source{name: stage.DisplayName, read: read})
		}
	}
	console := source{read: b.readConsole}
	if !isParallel {
		console.passed = passedStages(stages)
	}
	if len(sources) == 0 {
		return listing{sources: []source{console}}, nil
	}
	listed := firstParts(sources)
	listed.fallback = &console // a stage that only holds other stages has no log of its own
	return listed, nil
}

// passedStages names the stages whose errors cannot be the cause, because another stage failed.
func passedStages(stages []jenkinsStage) (names []string) {
	failed := map[string]bool{}
	for _, stage := range stages {
		if stage.hasFailed() {
			failed[stage.DisplayName] = true
		}
	}
	for _, stage := range stages {
		if len(failed) > 0 && stage.Result == stageSuccess && !failed[stage.DisplayName] {
			names = append(names, stage.DisplayName)
		}
	}
	return names
}

// stages gives none if they cannot be read. Blue Ocean is a plug-in, and the console tells of any other trouble.
func (b jenkinsBuild) stages(ctx context.Context) (path string, stages []jenkinsStage) {
	last := len(b.names) - 1
	jobs := []string{b.names[0]}
	if last > 0 {
		parent := strings.Join(b.names[:last], "/pipelines/")
		jobs = []string{parent + "/branches/" + b.names[last], parent + "/pipelines/" + b.names[last]}
		if b.mayLackBranch {
			jobs[1] = parent
		}
	}
	for _, job := range jobs {
		path = b.root + "/blue/rest/organizations/jenkins/pipelines/" + job + "/runs/" + b.number + "/nodes/"
		err := readJSON(ctx, b.site, path+"?limit=10000", &stages)
		if err == nil {
			return path, stages
		}
		if !errors.Is(err, errGone) {
			break
		}
	}
	return "", nil
}

func (b jenkinsBuild) readConsole(ctx context.Context, consume func(io.Reader) error) error {
	read := func(names []string) error {
		return b.readText(ctx, b.root+"/job/"+strings.Join(names, "/job/")+"/"+b.number+"/consoleText", consume)
	}
	err := read(b.names)
	if errors.Is(err, errGone) && b.mayLackBranch {
		return read(b.names[:len(b.names)-1])
	}
	return err
}
