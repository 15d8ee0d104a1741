package inbox

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// ReposReviewed lists the repositories in which the user has lately reviewed or been asked to, the busiest first.
func (s *Service) ReposReviewed(ctx context.Context) ([]string, error) {
	const most = 30
	counts := map[string]int{}
	for _, who := range []string{"review-requested:@me is:open", "reviewed-by:@me"} {
		page, err := s.github.Search(ctx, "is:pr archived:false sort:updated-desc "+who, "", pageSize)
		if err != nil {
			return nil, err
		}
		for _, brief := range page.Pulls {
			counts[brief.Ref.Repo]++
		}
	}
	busiestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	repos := slices.SortedFunc(maps.Keys(counts), busiestFirst)
	return repos[:min(len(repos), most)], nil
}
