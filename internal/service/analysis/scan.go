package analysis

import (
	"context"
	"errors"
	"fmt"

	"revq/internal/rules/changes"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/internal/store"
)

// scanTable holds the scan of the files only, since a title can change while the commits stay.
var scanTable = store.Table[pr.Scan]{Name: "scan"}

// Scan looks for hidden Unicode. What could not be read makes it partial.
func (s *Service) Scan(ctx context.Context, b pr.Brief) pr.Scan {
	return s.scanFiles(ctx, b).WithNames(b)
}

func (s *Service) scanFiles(ctx context.Context, b pr.Brief) pr.Scan {
	scan, ok := scanTable.Get(s.store, content.Key(b))
	if ok {
		return scan
	}
	set, err := s.content.AddedLines(ctx, b)
	switch {
	case errors.Is(err, context.Canceled):
		return pr.Scan{}
	case set == nil:
		scan = pr.Scan{Status: pr.Partial, Gaps: []string{fmt.Sprint("the diff could not be read: ", err)}}
	default:
		scan = pr.ScanFiles(set)
	}
	scan.Retry = isTemporary(err)
	if !scan.Retry {
		scanTable.Put(s.store, content.Key(b), scan)
	}
	return scan
}

// isTemporary reports whether there was a failure that another try might not meet.
func isTemporary(err error) bool { return err != nil && !errors.As(err, new(changes.UnknowableError)) }

func (s *Service) addStoredScan(p *pr.Pull) {
	scan, isStored := scanTable.Get(s.store, content.Key(p.Brief))
	if isStored || !p.Hidden.Retry { // a failed scan is not stored, so only p knows why it failed
		p.Hidden = scan.WithNames(p.Brief)
	}
}
