package related

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/internal/service/content"
	"revq/internal/store"
)

var footprintTable = store.Table[related.Footprint]{Name: "footprint"}

var errRivalsCut = errors.New("it closes so many issues, or they have so many fixes, that the list of rivals is cut")

// footprints gives those of the rows whose diffs are stored, by content.Key. Each diff is read once.
func (s *Service) footprints(rows []*pr.Pull) map[string]related.Footprint {
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = content.Key(row.Brief)
	}
	found := footprintTable.GetAll(s.store, keys)
	made := map[string]related.Footprint{}
	for i, row := range rows {
		if _, isStored := found[keys[i]]; isStored {
			continue
		}
		if change, isRead := s.content.StoredListing(row.Brief); isRead {
			made[keys[i]] = related.FootprintOf(change)
		}
	}
	if len(made) > 0 {
		footprintTable.PutAll(s.store, made)
	}
	maps.Copy(found, made)
	return found
}

// hasDiff is true of an open row that has been scanned, which is what stores its diff.
func hasDiff(row *pr.Pull) bool { return row.State == pr.Open && row.Hidden.Status != pr.Unscanned }

// rivals asks GitHub who closes the same issues, and the stored diffs who replaces the same lines.
func (s *Service) rivals(ctx context.Context, d *pr.Detail) (rivals []related.Rival, err error) {
	if d.State != pr.Open {
		return nil, nil
	}
	issues, isCut, issuesErr := s.github.Closers(ctx, d.Ref)
	byLines, linesErr := s.rivalsByLines(ctx, d)
	rivals = slices.Concat(related.RivalsClosing(d.Brief, issues), byLines)
	if err := cmp.Or(issuesErr, linesErr); err != nil {
		return rivals, fmt.Errorf("its rivals could not all be read: %w", err)
	}
	if isCut {
		return rivals, errRivalsCut
	}
	return rivals, nil
}

func (s *Service) rivalsByLines(ctx context.Context, d *pr.Detail) ([]related.Rival, error) {
	if change, err := s.content.AddedLines(ctx, d.Brief); change == nil {
		return nil, err
	}
	own := related.Contender{Row: &d.Pull, Footprint: s.footprints([]*pr.Pull{&d.Pull})[content.Key(d.Brief)]}
	if len(own.Footprint.Lines) == 0 {
		return nil, nil
	}
	rows := slices.DeleteFunc(s.store.RowsOf(d.Ref.Repo), func(row *pr.Pull) bool { return !hasDiff(row) })
	footprints := s.footprints(rows)
	contenders := make([]related.Contender, len(rows))
	for i, row := range rows {
		contenders[i] = related.Contender{Row: row, Footprint: footprints[content.Key(row.Brief)]}
	}
	return s.stillOpen(ctx, related.NewIndex(contenders).ByLines(own))
}

// stillOpen asks about rivals that were found among stored rows, which may be old.
func (s *Service) stillOpen(ctx context.Context, stored []related.Rival) ([]related.Rival, error) {
	refs := make([]pr.Ref, len(stored))
	for i, rival := range stored {
		refs[i] = rival.Ref
	}
	items, err := s.github.Items(ctx, refs)
	if err != nil {
		return stored, err
	}
	var rivals []related.Rival
	for _, rival := range stored {
		if item := items[rival.Ref.Key()]; item.State == pr.Open {
			rival.Brief = item.Brief
			rivals = append(rivals, rival)
		}
	}
	return rivals, nil
}
