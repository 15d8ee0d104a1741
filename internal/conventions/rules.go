package conventions

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"revq/internal/ci"
	"revq/internal/diff"
	"revq/internal/pr"
)

// Rules are one repository's conventions, ready to apply.
type Rules struct {
	LogPatterns []*regexp.Regexp

	signOff     *SignOff
	mergedLabel string
	releases    []string
	notCI       []*regexp.Regexp
	ways        []*Way
	bots        []bot
}

// Way is an Action, ready to apply.
type Way struct {
	Action
	check, suite    *regexp.Regexp
	command, asking *regexp.Regexp // the bare command, and the command with anything for its jobs
}

type bot struct {
	BotRule
	body *regexp.Regexp
}

func (r *Rules) add(c Convention) {
	r.signOff, r.mergedLabel = cmp.Or(r.signOff, c.SignOff), cmp.Or(r.mergedLabel, c.MergedLabel)
	r.releases = append(r.releases, c.ReleaseBranches...)
	for _, pattern := range c.LogPatterns {
		r.LogPatterns = append(r.LogPatterns, regexp.MustCompile(pattern))
	}
	for _, action := range c.Actions {
		r.ways = append(r.ways, &Way{
			Action:  action,
			check:   regexp.MustCompile(action.Check),
			suite:   regexp.MustCompile(action.Suite),
			command: commandPattern(action),
			asking:  fill(action.Comment, ".+"),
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
	return fill(action.Comment, jobs)
}

func fill(comment, jobs string) *regexp.Regexp {
	holes := strings.NewReplacer(`\{jobs\}`, "("+jobs+")", `\{sha\}`, `[0-9a-f]{7,40}`)
	return regexp.MustCompile(`^` + holes.Replace(regexp.QuoteMeta(comment)) + `$`)
}

// show is what the first rule for a comment says, or "" if there is none.
func (r *Rules) show(comment pr.Event) Show {
	login := strings.TrimSuffix(comment.Actor, "[bot]")
	for _, rule := range r.bots {
		if (rule.Login == "" || strings.EqualFold(strings.TrimSuffix(rule.Login, "[bot]"), login)) && rule.body.MatchString(strings.TrimSpace(comment.Text)) {
			return rule.Show
		}
	}
	return ""
}

// Awaited reports whether anyone has given a way's command for a job since a time, with no objection
// from a bot after it.
func (r *Rules) Awaited(way *Way, job string, events []pr.Event, since time.Time) (awaited bool) {
	for _, event := range events {
		if event.Kind != pr.Spoke || !event.At.After(since) {
			continue
		}
		switch match := way.asking.FindStringSubmatch(strings.TrimSpace(event.Text)); {
		case len(match) == 1:
			awaited = true
		case len(match) > 1:
			awaited = awaited || slices.ContainsFunc(strings.Split(match[1], cmp.Or(strings.TrimSpace(way.Join), way.Join, ",")), func(name string) bool {
				return slices.Contains([]string{job, "all"}, strings.TrimSpace(name))
			})
		case r.show(event) == ShowAll:
			awaited = false
		}
	}
	return awaited
}

// Voice says how much a comment deserves to be read.
func (r *Rules) Voice(comment pr.Event) pr.Voice {
	switch body, show := strings.TrimSpace(comment.Text), r.show(comment); {
	case show != "":
		return map[Show]pr.Voice{ShowAll: pr.Person, ShowLatest: pr.Report, Fold: pr.Chatter}[show]
	case slices.ContainsFunc(r.ways, func(w *Way) bool {
		return (w.Kind == Rerun || w.Kind == Start) && w.Comment != "" && w.command.MatchString(body)
	}):
		return pr.Command
	case comment.Bot:
		return pr.Report
	}
	return pr.Person
}

// Ways lists the ways to do one kind of thing to a pull request, the preferred one first.
func (r *Rules) Ways(kind Kind, p *pr.Pull) (ways []*Way) {
	for _, way := range r.ways {
		if way.Kind == kind && way.Base.include(p) {
			ways = append(ways, way)
		}
	}
	return ways
}

// include is true of every base if there are no patterns.
func (b Branches) include(p *pr.Pull) bool {
	return len(b) == 0 || slices.ContainsFunc(b, func(glob string) bool {
		if glob == DefaultBranch {
			return p.Base == p.DefaultBranch || p.DefaultBranch == "" // unknown is no licence to go round the bot
		}
		matches, _ := path.Match(glob, p.Base)
		return matches
	})
}

// MergeBot is how a bot is asked to merge the pull request, or nil if GitHub's API merges it.
func (r *Rules) MergeBot(p *pr.Pull) *Way {
	ways := r.Ways(Merge, p)
	if len(ways) == 0 || ways[0].ByAPI() || ways[0].isIgnoredForAPI(p) {
		return nil
	}
	return ways[0]
}

// RerunBot is how a bot is asked to run a job again, or nil if that is left to GitHub's API.
func (r *Rules) RerunBot(p *pr.Pull, job ci.Job) *Way {
	for _, way := range r.Ways(Rerun, p) {
		if !way.Covers(job) {
			continue
		}
		fallsBack := job.Source == ci.Actions && (way.UseAPI == ForActions || way.isIgnoredForAPI(p))
		if way.ByAPI() || fallsBack {
			return nil
		}
		return way
	}
	return nil
}

func (w *Way) isIgnoredForAPI(p *pr.Pull) bool {
	_, refusal := w.Heeds(p)
	return w.UseAPI == WhenIgnored && refusal != nil
}

// NeedsJobs reports whether counts are too little to tell this pull request's CI.
func (r *Rules) NeedsJobs(p *pr.Pull) bool {
	isGate := func(way *Way) bool { return way.Gate || way.Check != "" }
	return len(r.notCI) > 0 || slices.ContainsFunc(r.Ways(Start, p), isGate)
}

// ApplyTo marks the jobs that are not CI. If they are all the jobs there are, it also adds one for
// each suite that this repository starts only when asked, and that has not started.
func (r *Rules) ApplyTo(p *pr.Pull, jobs []ci.Job, areAll bool) []ci.Job {
	jobs = slices.Clone(jobs)
	for i, job := range jobs {
		jobs[i].NotCI = slices.ContainsFunc(r.notCI, func(pattern *regexp.Regexp) bool { return pattern.MatchString(job.Name) })
	}
	if p.State != pr.Open || !areAll {
		return jobs
	}
	var gated []ci.Job
	for _, way := range r.Ways(Start, p) {
		if way.isWaiting(p, jobs) {
			const summary = "never started: this repo runs it only when asked"
			gated = append(gated, ci.Job{Name: way.Title(), Source: ci.Gated, State: ci.Waiting, Summary: summary})
		}
	}
	return ci.Sorted(append(jobs, gated...))
}

// isWaiting reports whether a start's suite is known not to have run.
func (w *Way) isWaiting(p *pr.Pull, jobs []ci.Job) bool {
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

// State sees through a bot that lands pull requests by closing them.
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

// ByAPI reports whether GitHub's own API does it.
func (a Action) ByAPI() bool { return a.Comment == "" && a.Label == "" }

// ByLabel reports whether adding the label does it. With a comment as well, the bot adds the label.
func (a Action) ByLabel() bool { return a.Comment == "" && a.Label != "" }

// Title names what a start starts.
func (a Action) Title() string { return cmp.Or(a.Name, a.Comment, a.Label) }

// Covers reports whether the way applies to a job.
func (w *Way) Covers(job ci.Job) bool {
	return w.check.MatchString(job.Name) || w.check.MatchString(job.Title())
}

// A check's name is chosen by whoever edits a workflow, and must not smuggle a second command into a comment.
var safeJobName = regexp.MustCompile(`^\w[\w .,:()+=/-]*$`)

// JobName is what the bot calls a job. It fails for a name that is not safe to put in a comment.
func (w *Way) JobName(job ci.Job) (string, bool) {
	name := job.Name
	if match := w.check.FindStringSubmatch(job.Name); len(match) > 1 {
		name = match[1]
	}
	return name, safeJobName.MatchString(name) && !strings.Contains(name, " /") || !strings.Contains(w.Comment, "{jobs}")
}

// CheckNeedsNoJobs refuses a comment with {jobs} in it, where there are none to name.
func (w *Way) CheckNeedsNoJobs() error {
	if strings.Contains(w.Comment, "{jobs}") {
		return pr.Refuse("the %s comment %q names no jobs; take {jobs} out of it in the config", w.Kind, w.Comment)
	}
	return nil
}

// Comments writes the comments that ask for these jobs.
func (w *Way) Comments(names []string, head diff.OID) []string {
	text := strings.ReplaceAll(w.Comment, "{sha}", string(head))
	if !strings.Contains(text, "{jobs}") {
		return []string{text}
	}
	var comments []string
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(names))), cmp.Or(w.Max, len(names), 1)) {
		comments = append(comments, strings.ReplaceAll(text, "{jobs}", strings.Join(chunk, cmp.Or(w.Join, ", "))))
	}
	return comments
}

// Heeds refuses a user whom the bot would ignore. The caveat is for a list that revq cannot read.
func (w *Way) Heeds(d *pr.Pull) (caveat string, err error) {
	writes := !d.Permission.Lacks(pr.Write)
	switch {
	case w.ByLabel() && d.Permission.Lacks(pr.Triage):
		return "", pr.Refuse("this needs the label %q, and you may not set labels in %s", w.Label, d.Ref.Repo)
	case w.Who == Author && !d.Mine:
		return "", pr.Refuse("the bot would ignore you: it listens only to the author, %s", d.Author)
	case w.Who == Writers && !writes:
		return "", pr.Refuse("the bot would ignore you: it listens only to people who can write to %s", d.Ref.Repo)
	case w.Who == AuthorOrWriter && !writes && !d.Mine:
		return "", pr.Refuse("the bot would ignore you: it listens only to the author and to people who can write to %s", d.Ref.Repo)
	case w.Who == Allowlist:
		return "the bot listens only to people on its own list, which revq cannot read", nil
	}
	return "", nil
}
