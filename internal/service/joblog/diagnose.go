package joblog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// Limits on what is stored of each repository's failed tests.
const (
	mostPullsNoted = 50
	mostTestsNoted = 200
	notedFor       = 14 * 24 * time.Hour
)

var (
	diagnoses = store.Table[*ci.Diagnosis]{Name: "diagnosis"}
	// failedTests has, for each repository, the tests that were seen to fail on each pull request.
	failedTests = store.Table[map[int]sighting]{Name: "failed-tests"}
)

type sighting struct {
	Head  diff.OID
	At    time.Time
	Tests []string
}

// Diagnose says what failed in a job that is on screen, from the store if it has been read before.
func (s *Service) Diagnose(ctx context.Context, subject Subject) (*ci.Diagnosis, error) {
	return s.diagnose(ghclient.WithUrgency(ctx, ghclient.Soon), subject)
}

// Prefetch is Diagnose for a job that the user may come to, and so draws on a smaller allowance.
func (s *Service) Prefetch(ctx context.Context, subject Subject) (*ci.Diagnosis, error) {
	return s.diagnose(ghclient.WithUrgency(ctx, ghclient.Next), subject)
}

func (s *Service) diagnose(ctx context.Context, subject Subject) (*ci.Diagnosis, error) {
	if stored, ok := diagnoses.Get(s.deps.Store, s.storeKey(subject)); ok {
		return stored, nil
	}
	log, err := s.download(ctx, subject, largestPrefetch)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s.remember(subject, log.Diagnosis)
	return log.Diagnosis, nil
}

// storeKey changes with anything that the diagnosis depends on.
func (s *Service) storeKey(subject Subject) string {
	patterns := s.deps.Conventions.For(subject.Ref.Repo).LogPatterns
	return fmt.Sprintf("%s %s %q", subject.Ref.Key(), subject.Job.LogID(), patterns)
}

// remember stores the diagnosis of a job that has ended. One with a gap is worth another try.
func (s *Service) remember(subject Subject, diagnosis *ci.Diagnosis) {
	if !subject.Job.State.Red() {
		return
	}
	if len(diagnosis.Gaps) == 0 {
		diagnoses.Put(s.deps.Store, s.storeKey(subject), diagnosis)
	}
	if subject.Ref.Number > 0 {
		s.noteTests(subject, diagnosis.Tests())
	}
}

func (s *Service) noteTests(subject Subject, tests []string) {
	s.noting.Lock()
	defer s.noting.Unlock()
	repo := strings.ToLower(subject.Ref.Repo)
	pulls, ok := failedTests.Get(s.deps.Store, repo)
	if !ok {
		pulls = map[int]sighting{}
	}
	if earlier := pulls[subject.Ref.Number]; earlier.Head == subject.Head {
		tests = append(tests, earlier.Tests...)
	}
	slices.Sort(tests)
	tests = slices.Compact(tests)
	pulls[subject.Ref.Number] = sighting{subject.Head, time.Now(), tests[:min(len(tests), mostTestsNoted)]}
	if len(pulls) > mostPullsNoted {
		byTime := func(a, b int) int { return pulls[a].At.Compare(pulls[b].At) }
		delete(pulls, slices.MinFunc(slices.Collect(maps.Keys(pulls)), byTime))
	}
	failedTests.Put(s.deps.Store, repo, pulls)
}

// FailedElsewhere maps a test to the repository's other pull requests whose stored logs show it failing.
func (s *Service) FailedElsewhere(ref pr.Ref) map[string][]int {
	pulls, _ := failedTests.Get(s.deps.Store, strings.ToLower(ref.Repo))
	numbers := map[string][]int{}
	for _, number := range slices.Sorted(maps.Keys(pulls)) {
		if number == ref.Number || time.Since(pulls[number].At) > notedFor {
			continue
		}
		for _, test := range pulls[number].Tests {
			numbers[test] = append(numbers[test], number)
		}
	}
	return numbers
}

// diagnose takes the failures of all parts, each once, and the lines around the main part's error.
func (l *Log) diagnose(gaps []string) *ci.Diagnosis {
	const linesBefore, linesAfter, longestLine = 12, 12, 1000
	main := l.Main()
	diagnosis := &ci.Diagnosis{Cause: main.Cause, Gaps: gaps}
	around := ci.Fold{Start: max(main.Error-linesBefore, 0), End: min(main.Error+linesAfter+1, main.Lines)}
	if main.Cause == "" { // what follows is the cleaning up
		around.End = main.Error + 1
	}
	for number, line := range l.Read(around.From(main.Start)) {
		if number == main.Start+main.Error {
			diagnosis.ErrorAt = len(diagnosis.Lines)
			diagnosis.Headline = main.Headline(line)
		}
		if !l.System.Closes(line) {
			title, opens := l.System.Opens(line)
			if opens {
				line = title
			}
			diagnosis.Lines = append(diagnosis.Lines, strings.ToValidUTF8(line[:min(len(line), longestLine)], ""))
		}
	}
	// A log may end on the mark that closes a group, which is left out.
	diagnosis.ErrorAt = max(min(diagnosis.ErrorAt, len(diagnosis.Lines)-1), 0)
	isListed := map[string]bool{}
	for _, part := range l.Parts {
		diagnosis.IsCut = diagnosis.IsCut || part.IsCut
		if part.Name != "" {
			diagnosis.Jobs = append(diagnosis.Jobs, ci.FailedJob{Name: part.Name, Headline: l.Headline(part)})
		}
		for _, failure := range part.Failures {
			if !isListed[failure.Identity()] {
				isListed[failure.Identity()] = true
				diagnosis.Failures = append(diagnosis.Failures, failure)
			}
		}
	}
	return diagnosis
}

// Headline is a part's first real error in a line, or empty if it has none.
func (l *Log) Headline(part Part) string {
	for _, line := range l.Read(ci.Fold{Start: part.Error, End: part.Error + 1}.From(part.Start)) {
		return part.Headline(line)
	}
	return ""
}
