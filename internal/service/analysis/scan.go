package analysis

import (
	"context"
	"errors"
	"fmt"

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/internal/service/content"
	"revq/internal/store"
)

// Inspection is what one reading of a diff finds.
type Inspection struct {
	Hidden  pr.Scan
	Risks   risk.Report
	Reading *diff.Reading // nil if the diff is cut, or could not be read
}

// inspectionTable holds the scan of the files only, since a title can change while the commits stay.
var inspectionTable = store.Table[Inspection]{Name: "inspection"}

// Scan looks for hidden Unicode. What could not be read makes it partial.
func (s *Service) Scan(ctx context.Context, b pr.Brief) pr.Scan { return s.Inspect(ctx, b).Hidden }

// Inspect scans a pull request, and lists what it can run.
func (s *Service) Inspect(ctx context.Context, b pr.Brief) Inspection {
	inspection := s.inspectFiles(ctx, b)
	inspection.Hidden = inspection.Hidden.WithNames(b)
	return inspection
}

// RiskRules say what can run in a repository.
func (s *Service) RiskRules(repo string) *risk.Rules { return s.registry.For(repo).Risks }

// NeedsInspecting reports whether a row has yet to be inspected, or was so under other rules.
func (s *Service) NeedsInspecting(p *pr.Pull) bool {
	return p.Hidden.IsDue() || p.Risks.Rules != s.RiskRules(p.Ref.Repo).Digest()
}

func (s *Service) inspectionKey(b pr.Brief) string {
	return content.Key(b) + " " + s.RiskRules(b.Ref.Repo).Digest()
}

func (s *Service) inspectFiles(ctx context.Context, b pr.Brief) Inspection {
	key := s.inspectionKey(b)
	inspection, ok := inspectionTable.Get(s.store, key)
	if ok {
		return inspection
	}
	rules := s.RiskRules(b.Ref.Repo)
	set, err := s.content.AddedLines(ctx, b)
	if set != nil && err == nil && rules.NeedsModes(set) {
		set, err = s.content.Changes(ctx, b)
	}
	switch {
	case errors.Is(err, context.Canceled):
		return Inspection{}
	case set == nil:
		gaps := []string{fmt.Sprint("the diff could not be read: ", err)}
		inspection.Hidden = pr.Scan{Status: pr.Partial, Gaps: gaps}
		inspection.Risks = risk.Report{Checked: true, Rules: rules.Digest(), Gaps: gaps}
	default:
		inspection = Inspection{Hidden: pr.ScanFiles(set), Risks: rules.Find(set), Reading: quickReading(set)}
	}
	inspection.Hidden.Retry = isTemporary(err)
	if !inspection.Hidden.Retry {
		inspectionTable.Put(s.store, key, inspection)
	}
	return inspection
}

// isTemporary reports whether there was a failure that another try might not meet.
func isTemporary(err error) bool { return err != nil && !errors.As(err, new(changes.UnknowableError)) }

func (s *Service) addStoredScan(p *pr.Pull) {
	inspection, isStored := inspectionTable.Get(s.store, s.inspectionKey(p.Brief))
	if isStored || !p.Hidden.Retry { // a failed scan is not stored, so only p knows why it failed
		p.Hidden = inspection.Hidden.WithNames(p.Brief)
		p.Risks = inspection.Risks
		p.Reading = inspection.Reading
	}
}
