package ci

// Counts is what GitHub says of a commit's checks without listing them, which is far quicker.
type Counts struct {
	Total       int
	ByState     map[State]int
	HasRequired bool
	Suites      []Suite
	SuitesCut   bool
}

// Summary is what Summarize would make of the jobs. It is not settled where only the jobs can tell:
//
//   - a failure may belong to a run that a later one has superseded;
//   - a required job that never reported is in no count;
//   - a workflow that is held, queued or could not start has no jobs to count.
func (c Counts) Summary() (summary Summary, settled bool) {
	passing := c.ByState[Passing]
	running := c.ByState[Running]
	if passing+running+c.ByState[Skipped] != c.Total || c.HasRequired || !c.suitesAgree() {
		return Summary{}, false
	}
	summary = Summary{State: None, Total: c.Total, Running: running}
	switch {
	case running > 0:
		summary.State = Running
	case passing > 0:
		summary.State = Passing
	}
	return summary, true
}

// suitesAgree reports whether the suites add nothing to what the counts say.
func (c Counts) suitesAgree() bool {
	seen := map[string]bool{}
	for _, suite := range c.Suites {
		if seen[suite.Origin] {
			return false
		}
		seen[suite.Origin] = true
		isDone := suite.State == Passing || suite.State == Skipped
		isCounted := suite.State == Running && c.ByState[Running] > 0
		if suite.Run != 0 && !isDone && !isCounted {
			return false
		}
	}
	return !c.SuitesCut
}
