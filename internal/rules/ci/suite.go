package ci

// Suite is one run of a workflow, or one app's checks of a commit.
type Suite struct {
	ID       int64
	Origin   string
	Run      int64 // 0 unless it is a workflow's
	Workflow string
	State    State
	Held     bool // it awaits a maintainer's approval
}

// Job is a job of the suite, with what they have in common filled in.
func (s Suite) Job() Job {
	job := Job{Source: App, Origin: s.Origin, Suite: s.ID, Run: s.Run, Workflow: s.Workflow}
	if s.Run != 0 {
		job.Source = Actions
	}
	return job
}

// SuiteJobs stands in for each workflow whose state none of its jobs tells, since the commit would
// otherwise look green. Other apps are left out: GitHub gives each a suite that may stay queued for ever.
func SuiteJobs(suites []Suite, reported []Job) (jobs []Job) {
	newest := map[string]int64{}
	for _, suite := range suites {
		newest[suite.Origin] = max(newest[suite.Origin], suite.ID)
	}
	hasJobs := map[int64]bool{}
	hasUnfinished := map[int64]bool{}
	everRan := map[string]bool{}
	for _, job := range reported {
		hasJobs[job.Suite] = true
		everRan[job.Origin] = true
		if job.State == Running || job.State == Waiting {
			hasUnfinished[job.Suite] = true
		}
	}
	for _, suite := range suites {
		if suite.Run == 0 || suite.ID != newest[suite.Origin] {
			continue
		}
		job := suite.Job()
		job.Name = suite.Workflow
		job.State = suite.State
		switch {
		case suite.State == Running && !hasUnfinished[suite.ID]:
			job.Summary = "the workflow has yet to start its next jobs"
		case hasJobs[suite.ID]:
			continue
		case suite.Held:
			job.Source = Held
			job.State = Waiting
			job.Summary = "it awaits a maintainer's approval"
		case suite.State == Failing:
			job.Summary = "the workflow could not start"
		case suite.State == Waiting:
			job.Summary = "the workflow has not started"
		case suite.State == Cancelled && !everRan[suite.Origin]:
			job.Summary = "the workflow was cancelled before it started"
		default:
			continue
		}
		jobs = append(jobs, job)
	}
	return jobs
}
