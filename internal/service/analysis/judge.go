package analysis

import (
	"context"
	"errors"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/store"
)

var freshnessTable = store.Table[pr.FreshnessResult]{Name: "judgement"}

// NeedsJudging reports whether JudgeReviews has anything to do.
func (s *Service) NeedsJudging(p *pr.Pull) bool {
	return slices.ContainsFunc(p.Reviews, func(review pr.Review) bool {
		return review.NeedsFreshness() || s.needsRecord(review)
	})
}

// JudgeReviews returns a copy of the row that says whether each review still speaks of the head.
func (s *Service) JudgeReviews(ctx context.Context, row *pr.Pull) *pr.Pull {
	p := s.WithStored(row)
	for i, review := range p.Reviews {
		switch {
		case review.NeedsFreshness():
			p.Reviews[i].FreshnessResult = s.judge(ctx, p.Brief, review.Of)
		case s.needsRecord(review):
			p.Reviews[i].Recorded = s.record(ctx, p.Brief, review) == nil
		}
	}
	return p
}

func (s *Service) judge(ctx context.Context, b pr.Brief, from pr.Revision) pr.FreshnessResult {
	since, err := s.Since(ctx, b, from)
	var result pr.FreshnessResult
	switch {
	case errors.Is(err, context.Canceled):
		return pr.FreshnessResult{Freshness: pr.Unknown}
	case since == nil:
		result = pr.FreshnessResult{Freshness: pr.Unknown, Reason: err.Error(), Retry: isTemporary(err)}
	case len(since.Files) > 0:
		result.Freshness = pr.Changed
		for _, file := range since.Files {
			result.ChangedFiles = append(result.ChangedFiles, file.Path)
		}
	case from.Head == b.Head:
		result.Freshness = pr.Current
	default:
		result.Freshness = pr.Rebased
	}
	if !result.Retry {
		freshnessTable.Put(s.store, sinceKey(b, from), result)
	}
	return result
}

func (s *Service) addStoredFreshness(p *pr.Pull) {
	p.Reviews = slices.Clone(p.Reviews)
	for i := range p.Reviews {
		review := &p.Reviews[i]
		of, isRecorded := s.recorded(p.ID, *review)
		review.Recorded = isRecorded
		if isRecorded && of != review.Of {
			review.Of = of
			*review = review.WithHead(p.Head)
		}
		if !review.NeedsFreshness() {
			continue
		}
		if result, ok := freshnessTable.Get(s.store, sinceKey(p.Brief, review.Of)); ok {
			review.FreshnessResult = result
		}
	}
}

func (s *Service) isMine(review pr.Review) bool {
	return strings.EqualFold(review.Author, s.store.Login())
}
