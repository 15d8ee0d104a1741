package landing

import (
	"cmp"
	"context"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// MergeUnattended merges under the guards of an approval, with flags where the UI would ask. Before
// anything is sent, show is given the plan.
func (s *Service) MergeUnattended(
	ctx context.Context, ref pr.Ref, head diff.OID, allowHidden bool, options MergeOptions, show func(Plan),
) (plan Plan, did []string, err error) {
	d, err := s.pulls.Refresh(ctx, ref)
	if err != nil {
		return plan, nil, err
	}
	seen, err := s.marks.Seen(d.ID)
	if head != "" {
		seen = pr.Revision{Head: head}
	}
	if err = cmp.Or(err, d.CheckUnchanged(seen)); err != nil {
		return plan, nil, err
	}
	plan, err = s.Merge(ctx, d, options)
	if err != nil {
		return plan, nil, err
	}
	show(plan)
	if !allowHidden {
		err = plan.Scan.Guard()
	}
	for _, layer := range plan.Below {
		err = cmp.Or(err, layer.guard(allowHidden))
	}
	if err == nil {
		did, err = s.Run(ctx, plan)
	}
	return plan, did, err
}

// RerunUnattended starts what has never run only if it is named, and if there is nothing in it that
// a person should see first. Before anything is sent, show is given the plan.
func (s *Service) RerunUnattended(
	ctx context.Context, d *pr.Detail, chosen []ci.Key, show func(Plan),
) (plan Plan, did []string, err error) {
	if len(chosen) == 0 {
		plan, err = s.Rerun(ctx, d, nil)
	} else {
		plan, err = s.RerunOrStart(ctx, d, chosen)
	}
	if err != nil {
		return plan, nil, err
	}
	show(plan)
	if plan.NeedsForce {
		err = pr.Refuse("this would run code that changes a workflow or may hide Unicode; "+
			"open %s and start it from there", d.Ref)
	}
	if err == nil {
		did, err = s.Run(ctx, plan)
	}
	return plan, did, err
}
