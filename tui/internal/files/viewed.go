package files

import (
	"context"
	"errors"

	"revq/internal/outbox"
	"revq/internal/pr"
)

func (t *Tab) toggleViewed(f *file) {
	if t.whole.File(f.Path) == nil || !f.sameNew {
		t.host.Fail(pr.Refuse("this is not the pull request's present version of %s, so it cannot be marked", f.Path))
		return
	}
	viewed, brief, index := !t.isViewed(f), t.detail.Brief, int(t.here().file)
	t.viewed[f.Path], f.folded = viewed, viewed
	if t.layOut(); viewed {
		t.showFile(min(index+1, len(t.files)-1))
	}
	t.host.Write(func(ctx context.Context) func() {
		err := t.Reviews.SetViewed(ctx, brief, f.Path, viewed)
		if err == nil {
			_, _ = t.Pulls.Refresh(ctx, brief.Ref) // so that the stored copy has the mark
		}
		return func() {
			if err != nil && !errors.As(err, new(*outbox.Waiting)) {
				delete(t.viewed, f.Path)
				t.host.Fail(err)
			}
		}
	})
}
