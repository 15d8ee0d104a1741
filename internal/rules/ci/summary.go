package ci

import "time"

// Summary is what a row keeps of a commit's jobs.
type Summary struct {
	State                           State
	Total, Red, Running, Waiting    int    `json:",omitempty"`
	Flaky                           int    `json:",omitempty"`
	HasHistory                      bool   `json:",omitempty"` // attempts were read, so Flaky is known
	HasBlame                        bool   `json:",omitempty"` // the base and other pull requests were looked at
	RequiredRed, RequiredUnfinished int    `json:",omitempty"`
	Problem                         string `json:",omitempty"` // why some jobs could not be read

	RedAt time.Time `json:",omitzero"` // when the last of the red jobs ended
}

// Summarize counts jobs. With a problem, the list is incomplete and only a failure is certain.
func Summarize(jobs []Job, problem string) Summary {
	s := Summary{Problem: problem}
	passed := false
	for _, job := range jobs {
		if job.NotCI {
			continue
		}
		s.Total++
		passed = passed || job.State == Passing
		s.Red += countIf(job.State.Red())
		if job.State.Red() && job.Ended.After(s.RedAt) {
			s.RedAt = job.Ended
		}
		s.Running += countIf(job.State == Running)
		s.Waiting += countIf(job.State == Waiting)
		s.Flaky += countIf(job.Flaky())
		s.RequiredRed += countIf(job.Required && job.State.Red())
		s.RequiredUnfinished += countIf(job.Required && (job.State == Running || job.State == Waiting))
	}
	switch {
	case s.Red > 0:
		s.State = Failing
	case problem != "":
		s.State = Unknown
	case s.Running > 0:
		s.State = Running
	case s.Waiting > 0:
		s.State = Waiting
	case passed:
		s.State = Passing
	default:
		s.State = None
	}
	return s
}

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
