package pulls

import (
	"context"

	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/internal/store"
)

// ReadTalk reads the conversations of rows, and stores what tells whose turn it is.
func (s *Service) ReadTalk(ctx context.Context, rows []*pr.Pull) error {
	return s.github.Talks(ctx, idsOf(rows), func(details []*pr.Detail) {
		read := make([]*pr.Pull, len(details))
		for i, d := range details {
			d.Talk = turn.Digest(d, s.Login())
			s.addStoredPlainReview(&d.Pull)
			read[i] = &d.Pull
		}
		read = underAskedNames(rows, read)
		s.store.UpdateRows(refsOf(read), func(i int, stored *pr.Pull) *pr.Pull { return mergeTalk(stored, read[i]) })
	})
}

// Viewer is what judges whose turn it is. It makes no request.
func (s *Service) Viewer() turn.Viewer { return s.viewerOf(store.Everywhere) }

// Attention judges one pull request. It makes no request.
func (s *Service) Attention(p *pr.Pull) pr.Attention { return s.viewerOf(string(p.ID)).Attention(p) }

func (s *Service) viewerOf(pull string) turn.Viewer {
	viewer := turn.Viewer{
		Person: s.storedTeams().Person,
		IsBot:  func(repo, login string) bool { return s.registry.For(repo).IsBot(login) },
		Done:   map[pr.ID]turn.Mark{},
	}
	viewer.Login = s.Login()
	dones, _ := store.Dones.List(s.store, pull) // without them, rows come back rather than go missing
	for _, done := range dones {
		viewer.Done[done.Pull] = done.Mark
	}
	return viewer
}

// A review with no verdict is not among a row's Reviews. It is judged as they are, on a copy of the
// row that has no other, and only once someone has pushed since.

func withOnlyPlainReview(p *pr.Pull) (only *pr.Pull, isDue bool) {
	review := p.Talk.PlainReview
	if review == nil || !review.NeedsFreshness() || p.Talk.Head != p.Head {
		return nil, false
	}
	return &pr.Pull{Brief: p.Brief, Reviews: []pr.Review{*review}}, true
}

func (s *Service) addStoredPlainReview(p *pr.Pull) {
	if only, isDue := withOnlyPlainReview(p); isDue {
		p.Talk.PlainReview = &s.analysis.WithStored(only).Reviews[0]
	}
}

func (s *Service) judgePlainReview(ctx context.Context, p *pr.Pull) {
	only, isDue := withOnlyPlainReview(p)
	if !isDue {
		return
	}
	p.Talk.PlainReview = &s.analysis.JudgeReviews(ctx, only).Reviews[0]
	s.updateRow(p.Ref, func(stored *pr.Pull) *pr.Pull { return mergePlainReview(stored, p) })
}
