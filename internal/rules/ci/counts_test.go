package ci

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// randomChecks makes mostly green commits, since those are the ones that counts may settle.
func randomChecks(random *rand.Rand) (suites []Suite, jobs []Job, required []string) {
	pick := func(usual State, others ...State) State {
		if random.IntN(6) > 0 {
			return usual
		}
		return others[random.IntN(len(others))]
	}
	for id := range int64(random.IntN(4)) {
		workflow := fmt.Sprint("workflow ", random.IntN(5))
		suite := Suite{ID: id + 1, Run: id + 1, Origin: workflow, Workflow: workflow}
		suite.State = pick(Passing, Running, Failing, Cancelled, Waiting, Skipped)
		suite.Held = suite.State == Failing && random.IntN(2) == 0
		for n := range random.IntN(3) {
			job := suite.Job()
			job.ID = int64(len(jobs) + 1)
			job.Name = []string{workflow, "test"}[n]
			job.State = pick(Passing, Running, Failing, Cancelled, Waiting, Skipped)
			jobs = append(jobs, job)
		}
		suites = append(suites, suite)
	}
	if random.IntN(6) == 0 {
		required = []string{"test"}
	}
	return suites, jobs, required
}

func TestCountsSettleOnlyWhatTheJobsWouldSay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	settledCases := 0
	for range 5000 {
		suites, jobs, required := randomChecks(random)
		counts := Counts{Total: len(jobs), ByState: map[State]int{}, HasRequired: len(required) > 0, Suites: suites}
		for _, job := range jobs {
			counts.ByState[job.State]++
		}
		got, settled := counts.Summary()
		if !settled {
			continue
		}
		settledCases++
		want := Summarize(LatestJobs(append(jobs, SuiteJobs(suites, jobs)...), required), "")
		if got.State != want.State {
			t.Fatalf("counts say %s and jobs %s, of %+v and %+v", got.State, want.State, suites, jobs)
		}
	}
	if settledCases < 1500 {
		t.Errorf("counts settled only %d cases", settledCases)
	}
}

func TestCountsThatAreCutOrAbsentSettleNothing(t *testing.T) {
	for _, counts := range []Counts{{Total: 3}, {Total: 1, ByState: map[State]int{Passing: 1}, SuitesCut: true}} {
		if summary, settled := counts.Summary(); settled {
			t.Errorf("%+v was settled as %s", counts, summary.State)
		}
	}
}

func TestAWorkflowWithNoJobsIsNotGreen(t *testing.T) {
	passed := Job{Name: "lint", Workflow: "lint", Origin: "lint", Source: Actions, State: Passing, ID: 9, Suite: 1, Run: 1}
	for want, suite := range map[State]Suite{
		Waiting: {State: Failing, Held: true},
		Running: {State: Running},
		Failing: {State: Failing},
	} {
		suite.ID, suite.Run, suite.Origin, suite.Workflow = 2, 2, "lint", "lint"
		jobs := append([]Job{passed}, SuiteJobs([]Suite{suite}, []Job{passed})...)
		if got := Summarize(LatestJobs(jobs, nil), "").State; got != want {
			t.Errorf("%+v beside an older pass is %s, want %s", suite, got, want)
		}
	}
}
