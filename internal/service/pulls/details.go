package pulls

import (
	"context"
	"time"

	"github.com/sourcegraph/conc"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/internal/store"
)

var detailTable = store.Table[*pr.Detail]{Name: "detail"}

// Snapshot returns what is stored of a pull request. It makes no request.
func (s *Service) Snapshot(ref pr.Ref) Snapshot {
	d, hasDetails := detailTable.Get(s.store, ref.Key())
	snapshot := OfRow(s.store.Row(ref))
	if hasDetails {
		keepRowAnalysis(d, snapshot.row)
		snapshot.Detail = d
		snapshot.Extent = Details
	}
	if snapshot.Detail != nil {
		s.addDerived(snapshot.Detail)
	}
	return snapshot
}

// addDerived adds what follows from the conventions, from stored analysis, and from marks that wait to be sent.
func (s *Service) addDerived(d *pr.Detail) {
	rules := s.registry.For(d.Ref.Repo)
	d.Release = rules.IsRelease(d.Base)
	d.Trailer = rules.Trailer()
	s.putUsualMethodFirst(d)
	rules.MarkBots(d)
	d.Entries = pr.Fold(d.Events, rules.Classify)
	s.analysis.AddStored(&d.Pull)
	d.Owners = s.analysis.StoredOwners(d.Brief)
	d.Conflicts = s.analysis.StoredConflicts(d)
	s.addStoredPlainReview(&d.Pull)
	d.Attention = s.Attention(&d.Pull)
	for i := range d.Reviews {
		d.Reviews[i].CoAuthor = pr.Contributed(d.Reviews[i].Author, d.Events)
	}
	unsent, _ := store.Actions.List(s.store, d.Ref.Key())
	for _, action := range unsent {
		isLiveMark := action.Kind == store.ViewedAction && action.Withdrawn == ""
		if isLiveMark && action.Of.Head == d.Head && d.Viewed != nil {
			d.Viewed[action.Body] = !action.Clear
		}
	}
}

// Refresh reads a pull request's details from GitHub, and stores them.
func (s *Service) Refresh(ctx context.Context, ref pr.Ref) (*pr.Detail, error) {
	d, err := s.github.Pull(ctx, ref)
	if err != nil {
		return nil, err
	}
	rules := s.registry.For(d.Ref.Repo)
	d.State = rules.State(&d.Pull)
	d.Jobs = rules.ApplyTo(&d.Pull, d.Jobs, d.CI.Problem == "")
	d.CI = ci.Summarize(d.Jobs, d.CI.Problem)
	d.CIRules = rules.CIDigest(&d.Pull)
	d.Talk = turn.Digest(d, s.Login())
	stored, _ := detailTable.Get(s.store, d.Ref.Key())
	keepJobHistory(d, stored)
	s.save(d)
	_ = s.store.AdoptDrafts(d.ID, ref) // if this fails, they are still there for the next read
	return d, nil
}

func (s *Service) save(d *pr.Detail) {
	s.details.Lock()
	defer s.details.Unlock()
	stored, _ := detailTable.Get(s.store, d.Ref.Key())
	if replacesDetails(stored, d, time.Now()) {
		detailTable.Put(s.store, d.Ref.Key(), d)
	}
	s.addDerived(d)
	s.storeSignals(&d.Pull)
	s.store.Announce(d.Ref)
}

// Current refreshes, and makes do with the stored copy while GitHub cannot be reached.
func (s *Service) Current(ctx context.Context, ref pr.Ref) (d *pr.Detail, unreachable, err error) {
	d, err = s.Refresh(ctx, ref)
	if !ghclient.IsTransient(err) || ctx.Err() != nil {
		return d, nil, err
	}
	if stored := s.Snapshot(ref); stored.Extent != Nothing {
		return stored.Detail, err, nil
	}
	return nil, nil, err
}

// AsShown gives the details to act on for a row that is on screen, with its details if it is opened.
// It refuses if the pull request is known to have moved on.
func (s *Service) AsShown(ctx context.Context, row *pr.Pull, opened *pr.Detail) (*pr.Detail, error) {
	d := s.Snapshot(row.Ref).detailsToActOn(row, opened)
	if d == nil {
		current, _, err := s.Current(ctx, row.Ref)
		if err != nil {
			return nil, err
		}
		d = current
	}
	latest := Snapshot{Detail: d, Extent: Details, row: s.store.Row(d.Ref)}
	return d, latest.checkAsShown(row.Revision())
}

// Enrich adds to fresh details all that takes more requests: the analysis, and each job's attempts and
// where else it fails. What cannot be read is told in the result.
func (s *Service) Enrich(ctx context.Context, d *pr.Detail) *pr.Detail {
	return s.analyzeBeside(ctx, d, func() *pr.Detail { return s.addBlame(ctx, s.addHistory(ctx, d)) })
}

// Prefetch makes sure that a row can be opened with no wait, and read offline. It leaves out where
// else a job fails, which costs more than all the rest and is wanted only once it is opened.
func (s *Service) Prefetch(ctx context.Context, row *pr.Pull, evenIfUnchanged bool) (*pr.Detail, error) {
	stored := s.Snapshot(row.Ref)
	d := stored.Detail
	if evenIfUnchanged || stored.Extent != Details || !isUpToDate(d, row) {
		fresh, err := s.Refresh(ctx, row.Ref)
		if err != nil {
			return nil, err
		}
		d = fresh
	}
	return s.analyzeBeside(ctx, d, func() *pr.Detail { return s.addHistory(ctx, d) }), nil
}

// analyzeBeside does the analysis while the jobs are being read.
func (s *Service) analyzeBeside(ctx context.Context, d *pr.Detail, readJobs func() *pr.Detail) *pr.Detail {
	var analyzed *pr.Pull
	var ownership owners.Ownership
	var conflicts pr.Conflicts
	var group conc.WaitGroup
	group.Go(func() { analyzed = s.Analyze(ctx, &d.Pull) })
	group.Go(func() { ownership, _ = s.readOwners(ctx, &d.Pull, d.BaseTip) }) // its Gaps tell of a failure
	if turn.AsksATeam(&d.Pull) {
		group.Go(func() { _ = s.ReadTeams(ctx) }) // without them, whose turn it is stays unknown
	}
	group.Go(func() { conflicts = s.readConflicts(ctx, d) })
	enriched := *readJobs()
	group.Wait()
	enriched.Hidden = analyzed.Hidden
	enriched.Risks = analyzed.Risks
	enriched.Reading = analyzed.Reading
	enriched.Owners = ownership
	enriched.Conflicts = conflicts
	enriched.Reviews = analyzed.Reviews
	enriched.Talk = analyzed.Talk
	enriched.Attention = s.Attention(&enriched.Pull)
	return &enriched
}
