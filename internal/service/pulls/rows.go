package pulls

import (
	"context"
	"slices"
	"time"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/analysis"
)

// Row returns the stored row, or nil. It makes no request.
func (s *Service) Row(ref pr.Ref) *pr.Pull { return s.store.Row(ref) }

// StoreListing stores what a listing said.
func (s *Service) StoreListing(briefs []pr.Brief) {
	refs := make([]pr.Ref, len(briefs))
	for i, brief := range briefs {
		refs[i] = brief.Ref
	}
	s.store.UpdateRows(refs, func(i int, stored *pr.Pull) *pr.Pull { return mergeListing(stored, briefs[i]) })
}

// ReadSignals reads the reviews of rows, and their CI as far as counts settle it. Each batch is stored as it arrives.
func (s *Service) ReadSignals(ctx context.Context, rows []*pr.Pull) error {
	return s.github.Rows(ctx, idsOf(rows), func(read []*pr.Pull) {
		read = underAskedNames(rows, read)
		for _, row := range read {
			rules := s.registry.For(row.Ref.Repo)
			row.State = rules.State(row)
			row.CIRules = rules.CIDigest(row)
			if rules.NeedsJobs(row) {
				row.NeedsJobs = true
				row.CI = ci.Summary{State: ci.Unknown, Total: row.CI.Total}
			}
			s.analysis.AddStored(row)
		}
		s.storeSignals(read...)
	})
}

func (s *Service) storeSignals(read ...*pr.Pull) {
	s.store.UpdateRows(refsOf(read), func(i int, stored *pr.Pull) *pr.Pull {
		return mergeSignals(stored, read[i], time.Now())
	})
}

// ReadJobs settles the CI of the rows that counts could not.
func (s *Service) ReadJobs(ctx context.Context, rows []*pr.Pull) error {
	return s.github.Jobs(ctx, rows, func(checks ghclient.Checks) {
		at := slices.IndexFunc(rows, func(row *pr.Pull) bool { return row.ID == checks.Pull })
		if at < 0 {
			return
		}
		s.updateRow(rows[at].Ref, func(stored *pr.Pull) *pr.Pull {
			if stored == nil {
				return nil
			}
			rules := s.registry.For(stored.Ref.Repo)
			settled := *rows[at]
			settled.Head = checks.Head
			settled.CI = ci.Summarize(rules.ApplyTo(stored, checks.Jobs, checks.Problem == ""), checks.Problem)
			settled.CIDigest = checks.Digest
			settled.CIRules = rules.CIDigest(stored)
			return mergeJobs(stored, &settled)
		})
	})
}

// Poll notices what changes without moving a pull request's time, CI and the conventions above all,
// and marks those rows for ReadSignals. It returns the ids that GitHub no longer has.
func (s *Service) Poll(ctx context.Context, rows []*pr.Pull) (gone []pr.ID, err error) {
	read, gone, err := s.github.Pulses(ctx, idsOf(rows))
	polled := make([]*pr.Pull, len(read))
	for i := range read {
		polled[i] = &read[i]
	}
	polled = underAskedNames(rows, polled)
	ciRules := func(row *pr.Pull) string { return s.registry.For(row.Ref.Repo).CIDigest(row) }
	s.store.UpdateRows(refsOf(polled), func(i int, stored *pr.Pull) *pr.Pull {
		return mergePoll(stored, polled[i], ciRules)
	})
	return gone, err
}

// Analyze scans a pull request and judges its reviews. It stores both in the row, and returns a copy with them.
func (s *Service) Analyze(ctx context.Context, row *pr.Pull) *pr.Pull {
	found := s.InspectRow(ctx, row.Brief)
	p := s.JudgeRow(ctx, row)
	p.Hidden = found.Hidden
	p.Risks = found.Risks
	p.Reading = found.Reading
	return p
}

// InspectRow scans a pull request and lists what it can run, and stores both in its row. A listing
// says enough for it.
func (s *Service) InspectRow(ctx context.Context, b pr.Brief) analysis.Inspection {
	found := s.analysis.Inspect(ctx, b)
	s.updateRow(b.Ref, func(stored *pr.Pull) *pr.Pull { return mergeScan(stored, b, found) })
	return found
}

// JudgeRow works out whether each review still speaks of the head, and stores that in the row.
func (s *Service) JudgeRow(ctx context.Context, row *pr.Pull) *pr.Pull {
	judged := s.analysis.JudgeReviews(ctx, row)
	s.updateRow(row.Ref, func(stored *pr.Pull) *pr.Pull {
		if stored == nil || !s.analysis.NeedsJudging(stored) {
			return stored
		}
		return mergeFreshness(stored, judged)
	})
	s.judgePlainReview(ctx, judged)
	return judged
}

func (s *Service) updateRow(ref pr.Ref, merge func(stored *pr.Pull) *pr.Pull) {
	s.store.UpdateRows([]pr.Ref{ref}, func(_ int, stored *pr.Pull) *pr.Pull { return merge(stored) })
}

func refsOf(rows []*pr.Pull) []pr.Ref {
	refs := make([]pr.Ref, len(rows))
	for i, row := range rows {
		refs[i] = row.Ref
	}
	return refs
}

func idsOf(rows []*pr.Pull) []pr.ID {
	ids := make([]pr.ID, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	return ids
}

// underAskedNames gives each reply the name of the row that it answers. After a repository is renamed
// or transferred, lists hold the old name until they are read again, and GitHub still answers to it.
func underAskedNames(asked, read []*pr.Pull) []*pr.Pull {
	var named []*pr.Pull
	for _, row := range asked {
		at := slices.IndexFunc(read, func(reply *pr.Pull) bool { return reply.ID == row.ID })
		if at < 0 {
			continue
		}
		reply := *read[at]
		if reply.Ref.Key() != row.Ref.Key() {
			reply.Ref = row.Ref
		}
		named = append(named, &reply)
	}
	return named
}
