package related

import (
	"context"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/internal/store"
)

var (
	// relationTable holds no originals: those are of one head, and are in proofTable.
	relationTable = store.Table[related.Relations]{Name: "relations"}
	mentionTable  = store.Table[related.Mentioned]{Name: "mentions"}
	issueTable    = store.Table[related.Discussion]{Name: "issue"}
)

// Stored gives a pull request's relations as they were last read. It makes no request.
func (s *Service) Stored(row *pr.Pull) related.Relations {
	relations, _ := relationTable.Get(s.store, row.Ref.Key())
	if stored, _ := proofTable.Get(s.store, row.Ref.Key()); stored.isCurrentFor(row) {
		relations.Originals = stored.Originals
	}
	return relations
}

// Read finds a pull request's relations afresh. Where a part cannot be read, the stored one stands
// in, and Gaps says so.
func (s *Service) Read(ctx context.Context, d *pr.Detail) related.Relations {
	var read related.Relations
	var stackErr, originalsErr, rivalsErr error
	var group conc.WaitGroup
	group.Go(func() { read.Stack, stackErr = s.Stack(ctx, d) })
	group.Go(func() { read.Originals, originalsErr = s.Originals(ctx, d) })
	group.Go(func() { read.Rivals, rivalsErr = s.rivals(ctx, d) })
	group.Wait()

	stored, _ := relationTable.Get(s.store, d.Ref.Key())
	if stackErr != nil {
		read.Stack = stored.Stack
	}
	if ghclient.IsTransient(rivalsErr) {
		read.Rivals = append(read.Rivals, stored.Rivals...)
	}
	read.Rivals = related.JoinRivals(read.Rivals, read.Stack)
	relationTable.Put(s.store, d.Ref.Key(), related.Relations{Stack: read.Stack, Rivals: read.Rivals})
	s.invalidate(d.Ref)
	for _, err := range []error{stackErr, originalsErr, rivalsErr} {
		if err != nil {
			read.Gaps = append(read.Gaps, err.Error())
		}
	}
	return read
}

// Rows gives the stored row of each pull request, or a bare one where that is missing or older.
// It makes no request.
func (s *Service) Rows(briefs []pr.Brief) map[pr.ID]*pr.Pull {
	rows := make(map[pr.ID]*pr.Pull, len(briefs))
	for _, b := range briefs {
		row := s.pulls.Row(b.Ref)
		if row == nil || row.Updated.Before(b.Updated) {
			row = &pr.Pull{Brief: b}
		}
		rows[b.ID] = row
	}
	return rows
}

// ReadSignals stores the reviews, CI and scan of pull requests, and announces each as it arrives.
// A closed one's diff is not scanned.
func (s *Service) ReadSignals(ctx context.Context, briefs []pr.Brief) error {
	ctx = ghclient.WithUrgency(ctx, ghclient.Soon)
	asked := make([]*pr.Pull, len(briefs))
	for i, b := range briefs {
		asked[i] = &pr.Pull{Brief: b}
	}
	if err := s.pulls.ReadSignals(ctx, asked); err != nil {
		return err
	}
	var open, unsettled []*pr.Pull
	for _, row := range s.Rows(briefs) {
		if row.NeedsJobs {
			unsettled = append(unsettled, row)
		}
		if row.State == pr.Open {
			open = append(open, row)
		}
	}
	err := s.pulls.ReadJobs(ctx, unsettled)
	iter.Iterator[*pr.Pull]{MaxGoroutines: 4}.ForEach(open, func(row **pr.Pull) { s.pulls.Analyze(ctx, *row) })
	return err
}

// Mentions looks up what a pull request's text names. Beside an error, it gives what was last read.
func (s *Service) Mentions(ctx context.Context, d *pr.Detail) (related.Mentioned, error) {
	refs, isCut := related.Mentions(d)
	items, err := s.github.Items(ctx, refs)
	if err != nil {
		stored, _ := mentionTable.Get(s.store, d.Ref.Key())
		return stored, fmt.Errorf("what it mentions could not be read: %w", err)
	}
	mentioned := related.Mentioned{Cut: isCut}
	for _, ref := range refs {
		item, exists := items[ref.Key()]
		// A repository that was renamed answers to two names.
		isListed := slices.ContainsFunc(mentioned.Items, func(other related.Item) bool { return other.ID == item.ID })
		if exists && !isListed && item.ID != d.ID {
			mentioned.Items = append(mentioned.Items, item)
		}
	}
	mentionTable.Put(s.store, d.Ref.Key(), mentioned)
	return mentioned, nil
}

// Issue reads an issue. Beside an error, it gives what was last read, if anything.
func (s *Service) Issue(ctx context.Context, ref pr.Ref) (related.Discussion, error) {
	issue, err := s.github.Issue(ctx, ref)
	if err != nil {
		stored, _ := issueTable.Get(s.store, ref.Key())
		return stored, err
	}
	issueTable.Put(s.store, ref.Key(), issue)
	return issue, nil
}

// pullsNumbered keeps the order of the numbers, and drops those that name no pull request.
func (s *Service) pullsNumbered(ctx context.Context, repo string, numbers []int) (pulls []pr.Brief, err error) {
	refs := make([]pr.Ref, len(numbers))
	for i, number := range numbers {
		refs[i] = pr.Ref{Repo: repo, Number: number}
	}
	items, err := s.github.Items(ctx, refs)
	for _, ref := range refs {
		if item, exists := items[ref.Key()]; exists && !item.IsIssue {
			pulls = append(pulls, item.Brief)
		}
	}
	return pulls, err
}
