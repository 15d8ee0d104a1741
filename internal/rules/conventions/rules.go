package conventions

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
)

// Rules are one repository's conventions, ready to apply.
type Rules struct {
	LogPatterns []*regexp.Regexp
	LogSources  []LogSource // each origin as OriginOf spells it
	Risks       *risk.Rules

	signOff     *SignOff
	mergedLabel string
	releases    []string
	notCI       []*regexp.Regexp
	ways        []*ActionRule
	bots        []bot
}

// ActionRule is an Action, ready to apply.
type ActionRule struct {
	Action
	check, suite *regexp.Regexp
	command      *regexp.Regexp // a comment that is the command and nothing else
	request      *regexp.Regexp // the command, with any text in place of its jobs
}

type bot struct {
	BotRule
	body *regexp.Regexp
}

func (r *Rules) add(c Convention) {
	r.signOff = cmp.Or(r.signOff, c.SignOff)
	r.mergedLabel = cmp.Or(r.mergedLabel, c.MergedLabel)
	r.releases = append(r.releases, c.ReleaseBranches...)
	r.addLogSources(c.Logs)
	for _, pattern := range c.LogPatterns {
		r.LogPatterns = append(r.LogPatterns, regexp.MustCompile(pattern))
	}
	for _, action := range c.Actions {
		r.ways = append(r.ways, &ActionRule{
			Action:  action,
			check:   regexp.MustCompile(action.Check),
			suite:   regexp.MustCompile(action.Suite),
			command: commandPattern(action),
			request: commentPattern(action.Comment, ".+"),
		})
	}
	for _, pattern := range c.NotCI {
		r.notCI = append(r.notCI, regexp.MustCompile(pattern))
	}
	for _, rule := range c.Bots {
		r.bots = append(r.bots, bot{rule, regexp.MustCompile(rule.Body)})
	}
}

// commandPattern matches a comment that is the command and nothing else. A plain word after a
// job's name could be a person's, so the match stops short of it.
func commandPattern(action Action) *regexp.Regexp {
	jobs := `[\w./-]+( \w*[\d./_-][\w./-]*)*`
	if strings.Contains(cmp.Or(action.Join, ","), ",") {
		jobs = ` ?[\w./-]+( [A-Z(][\w./()-]*)*( ?, ?[\w./-]+( [A-Z(][\w./()-]*)*)* ?`
	}
	return commentPattern(action.Comment, jobs)
}

// commentPattern matches a comment's template, and captures what stands for {jobs}.
func commentPattern(comment, jobs string) *regexp.Regexp {
	holes := strings.NewReplacer(`\{jobs\}`, "("+jobs+")", `\{sha\}`, `[0-9a-f]{7,40}`)
	return regexp.MustCompile(`^` + holes.Replace(regexp.QuoteMeta(comment)) + `$`)
}

// show is what the first rule for a comment says, or "" if there is none.
func (r *Rules) show(comment pr.Event) Show {
	for _, rule := range r.bots {
		matchesLogin := rule.Login == "" || rule.names(comment.Actor)
		if rule.Show != "" && matchesLogin && rule.body.MatchString(strings.TrimSpace(comment.Text)) {
			return rule.Show
		}
	}
	return ""
}

// IsRequested reports whether anyone has given a way's command for a job since a time, with no objection
// from a bot after it.
func (r *Rules) IsRequested(rule *ActionRule, job string, events []pr.Event, since time.Time) (awaited bool) {
	for _, event := range events {
		if event.Kind != pr.IssueCommented || !event.At.After(since) {
			continue
		}
		switch match := rule.request.FindStringSubmatch(strings.TrimSpace(event.Text)); {
		case len(match) == 1: // the command takes no job names
			awaited = true
		case len(match) > 1:
			awaited = awaited || rule.listsJob(match[1], job)
		case r.show(event) == ShowAll:
			awaited = false
		}
	}
	return awaited
}

// listsJob reports whether the job names of a command include this job.
func (w *ActionRule) listsJob(names, job string) bool {
	separator := cmp.Or(strings.TrimSpace(w.Join), w.Join, ",")
	for name := range strings.SplitSeq(names, separator) {
		if isOneOf(strings.TrimSpace(name), job, "all") {
			return true
		}
	}
	return false
}

// Classify says how much a comment deserves to be read.
func (r *Rules) Classify(comment pr.Event) pr.CommentClass {
	switch r.show(comment) {
	case ShowAll:
		return pr.Person
	case ShowLatest:
		return pr.Report
	case Fold:
		return pr.Chatter
	}
	if r.isCICommand(strings.TrimSpace(comment.Text)) {
		return pr.Command
	}
	if comment.Bot || r.IsBot(comment.Actor) {
		return pr.Report
	}
	return pr.Person
}

// isCICommand reports whether a comment only asks a bot to start or re-run CI.
func (r *Rules) isCICommand(body string) bool {
	return slices.ContainsFunc(r.ways, func(w *ActionRule) bool {
		return isOneOf(w.Kind, Rerun, Start) && w.Comment != "" && w.command.MatchString(body)
	})
}

// ActionRules lists the ways to do one kind of thing to a pull request, the preferred one first.
func (r *Rules) ActionRules(kind Kind, p *pr.Pull) (actionRules []*ActionRule) {
	for _, rule := range r.ways {
		if rule.Kind == kind && rule.Base.include(p) {
			actionRules = append(actionRules, rule)
		}
	}
	return actionRules
}

// include is true of every base if there are no patterns.
func (b Branches) include(p *pr.Pull) bool {
	return len(b) == 0 || slices.ContainsFunc(b, func(glob string) bool {
		if glob == DefaultBranch {
			// While the default branch is unknown, assume that the bot applies rather than bypass it.
			return p.Base == p.DefaultBranch || p.DefaultBranch == ""
		}
		matches, _ := path.Match(glob, p.Base)
		return matches
	})
}

// MergeBot is how a bot is asked to merge the pull request, or nil if GitHub's API merges it.
func (r *Rules) MergeBot(p *pr.Pull) *ActionRule {
	actionRules := r.ActionRules(Merge, p)
	if len(actionRules) == 0 || actionRules[0].ByAPI() || actionRules[0].isIgnoredForAPI(p) {
		return nil
	}
	return actionRules[0]
}

// RerunBot is how a bot is asked to run a job again, or nil if that is left to GitHub's API.
func (r *Rules) RerunBot(p *pr.Pull, job ci.Job) *ActionRule {
	for _, rule := range r.ActionRules(Rerun, p) {
		if !rule.Covers(job) {
			continue
		}
		fallsBack := job.Source == ci.Actions && (rule.UseAPI == ForActions || rule.isIgnoredForAPI(p))
		if rule.ByAPI() || fallsBack {
			return nil
		}
		return rule
	}
	return nil
}

func (w *ActionRule) isIgnoredForAPI(p *pr.Pull) bool {
	_, refusal := w.CheckAllowed(p)
	return w.UseAPI == WhenIgnored && refusal != nil
}

// NeedsJobs reports whether counts are too little to tell this pull request's CI.
func (r *Rules) NeedsJobs(p *pr.Pull) bool {
	isGate := func(rule *ActionRule) bool { return rule.Gate || rule.Check != "" }
	return len(r.notCI) > 0 || slices.ContainsFunc(r.ActionRules(Start, p), isGate)
}

// ApplyTo marks the jobs that are not CI. If they are all the jobs there are, it also adds one for
// each suite that this repository starts only when asked, and that has not started.
func (r *Rules) ApplyTo(p *pr.Pull, jobs []ci.Job, areAll bool) []ci.Job {
	jobs = slices.Clone(jobs)
	for i, job := range jobs {
		jobs[i].NotCI = slices.ContainsFunc(r.notCI, func(pattern *regexp.Regexp) bool {
			return pattern.MatchString(job.Name)
		})
	}
	if p.State != pr.Open || !areAll {
		return jobs
	}
	var gated []ci.Job
	for _, rule := range r.ActionRules(Start, p) {
		if rule.isWaiting(p, jobs) {
			const summary = "never started: this repo runs it only when asked"
			gated = append(gated, ci.Job{Name: rule.Title(), Source: ci.Gated, State: ci.Waiting, Summary: summary})
		}
	}
	return ci.Sorted(append(jobs, gated...))
}

// isWaiting reports whether a start's suite is known not to have run.
func (w *ActionRule) isWaiting(p *pr.Pull, jobs []ci.Job) bool {
	started := false
	suiteRan := false
	suiteSkipped := false
	for _, job := range jobs {
		ran := job.Source != ci.Missing && job.State != ci.Skipped
		started = started || (ran && w.Covers(job))
		if w.Suite != "" && w.suite.MatchString(job.Title()) {
			suiteRan = suiteRan || ran
			suiteSkipped = suiteSkipped || !ran
		}
	}
	if w.Check != "" && !started {
		return true
	}
	return w.Gate && (!p.HasLabel(w.Label) || (suiteSkipped && !suiteRan))
}

// Trailer is the sign-off that commits must carry.
func (r *Rules) Trailer() pr.Trailer {
	if r.signOff == nil {
		return pr.Trailer{}
	}
	return pr.Trailer{Name: strings.TrimSuffix(r.signOff.Trailer, ":"), OnceOnly: r.signOff.On == AnyCommit}
}

// State is the pull request's state, counting as merged one that a bot landed and then closed.
func (r *Rules) State(p *pr.Pull) pr.State {
	if p.State == pr.Closed && p.HasLabel(r.mergedLabel) {
		return pr.Merged
	}
	return p.State
}

// IsRelease reports whether a branch is one that releases are cut from.
func (r *Rules) IsRelease(branch string) bool {
	return slices.ContainsFunc(r.releases, func(glob string) bool {
		matches, _ := path.Match(glob, branch)
		return matches
	})
}
