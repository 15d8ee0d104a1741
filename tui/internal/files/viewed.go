package files

import (
	"context"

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
	t.sendMark(brief, f.Path, viewed)
}

// sendMark queues the mark as a save, since saves run in the order of the keys and writes do not.
func (t *Tab) sendMark(brief pr.Brief, path string, viewed bool) {
	var send func(context.Context) error
	var err error
	t.host.Save(func(context.Context) func() {
		send, err = t.Reviews.SetViewed(brief, path, viewed)
		return nil
	})
	t.host.Write(func(ctx context.Context) func() {
		if err == nil {
			err = send(ctx)
		}
		if err == nil {
			_, _ = t.Pulls.Refresh(ctx, brief.Ref) // so that the stored copy has the mark
		}
		if err == nil || outbox.IsWaiting(err) {
			return nil
		}
		return func() {
			delete(t.viewed, path)
			t.host.Fail(err)
		}
	})
}
