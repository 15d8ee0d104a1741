package ci

import (
	"cmp"
	"slices"
)

func olderFirst(a, b Job) int {
	if a.Started.IsZero() || b.Started.IsZero() || a.Suite == b.Suite {
		return cmp.Compare(a.ID, b.ID)
	}
	return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
}

// supersedes is true of the newer job, except that a run which skips a job, as one set off by a label
// does, says nothing about it.
func supersedes(job, other Job) bool {
	if job.Run != 0 && job.ID == 0 { // it stands for the newest run of a workflow that is named like its job
		return job.Suite != other.Suite || !other.State.Red()
	}
	ran := func(j Job) bool { return j.State != Skipped && j.State != Cancelled }
	onlyOneRan := (job.State == Skipped && ran(other)) || (other.State == Skipped && ran(job))
	if job.Suite != other.Suite && onlyOneRan {
		return ran(job)
	}
	return olderFirst(job, other) > 0
}

// LatestJobs turns what GitHub reports into the jobs that count: the newest of each, and one for every
// required name that never reported, most urgent first.
func LatestJobs(reported []Job, required []string) []Job {
	at := map[Key]int{}
	names := map[string]bool{}
	newestSuite := map[string]int64{}
	for _, job := range reported {
		newestSuite[job.Origin] = max(newestSuite[job.Origin], job.Suite)
	}
	var jobs []Job
	for _, job := range reported {
		if job.Source == Actions && job.State == Cancelled && job.Suite < newestSuite[job.Origin] {
			continue // a run cancelled for a newer one leaves jobs whose matrix names were never filled in
		}
		job.Required = job.Required || slices.Contains(required, job.Name)
		names[job.Name] = true
		switch i, seen := at[job.Key()]; {
		case !seen:
			at[job.Key()] = len(jobs)
			jobs = append(jobs, job)
		case supersedes(job, jobs[i]):
			jobs[i] = job
		}
	}
	for _, name := range required {
		if !names[name] {
			names[name] = true
			jobs = append(jobs, Job{
				Name:     name,
				Source:   Missing,
				State:    Waiting,
				Required: true,
				Summary:  "required, but never reported",
			})
		}
	}
	return Sorted(jobs)
}

// Sorted orders jobs in place, most urgent first.
func Sorted(jobs []Job) []Job {
	slices.SortStableFunc(jobs, func(a, b Job) int {
		return cmp.Or(cmp.Compare(slices.Index(byUrgency, a.State), slices.Index(byUrgency, b.State)),
			cmp.Compare(a.Workflow, b.Workflow), cmp.Compare(a.Name, b.Name))
	})
	return jobs
}
