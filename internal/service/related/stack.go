package related

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sourcegraph/conc"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
)

// Stack reads, afresh, the stack that a pull request is a layer of. It is the zero Stack if there is
// none. GitHub's own comes first, then a tool's marker that the branches bear out, then the branches.
func (s *Service) Stack(ctx context.Context, d *pr.Detail) (related.Stack, error) {
	var own, byBranches, byMarker related.Stack
	var ownErr, branchErr, markerErr error
	var group conc.WaitGroup
	if !d.FromFork() { // GitHub stacks no forks
		group.Go(func() { own, ownErr = s.github.Stack(ctx, d.Ref) })
	}
	group.Go(func() { byBranches, branchErr = s.stackByBranches(ctx, &d.Pull) })
	group.Go(func() { byMarker, markerErr = s.stackByMarker(ctx, d) })
	group.Wait()
	if own.IsGitHubs() {
		return own, nil
	}
	if err := cmp.Or(ownErr, branchErr, markerErr); err != nil {
		return related.Stack{}, fmt.Errorf("the stack of %s could not be read: %w", d.Ref, err)
	}
	return related.Prefer(byBranches, byMarker), nil
}

func (s *Service) stackByBranches(ctx context.Context, row *pr.Pull) (related.Stack, error) {
	chain := related.NewChain(row.Brief, row.DefaultBranch)
	for {
		head, base, hasNext := chain.Next()
		if !hasNext {
			return chain.Stack(), nil
		}
		found, err := s.github.Adjacent(ctx, row.Ref.Repo, head, base)
		if err != nil {
			return related.Stack{}, err
		}
		chain.Extend(found)
	}
}

func (s *Service) stackByMarker(ctx context.Context, d *pr.Detail) (related.Stack, error) {
	marker, hasMarker := related.MarkerOf(d)
	if !hasMarker {
		return related.Stack{}, nil
	}
	layers, err := s.pullsNumbered(ctx, d.Ref.Repo, marker.Numbers)
	stack := related.Stack{Maker: marker.Maker, Layers: layers}
	if stack.Position(d.Ref) == 0 {
		return related.Stack{}, err
	}
	stack.Target = related.TargetOf(stack.Layers[0].Base, d.DefaultBranch)
	return stack, nil
}
