package review

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/rules/pr"
	"revq/internal/store"
)

// completionList is what a repository offers for a bare @ or #.
type completionList struct {
	ReadAt time.Time
	Items  []pr.Completion
}

var (
	completionTable = store.Table[completionList]{Name: "completions"}
	savedReplyTable = store.Table[[]pr.SavedReply]{Name: "saved replies"}
)

const completionLife = 10 * time.Minute

func completionKey(repo, sign string) string { return strings.ToLower(repo) + sign }

// StoredCompletions lists the people in a pull request, then all else that is stored for its repository.
// It makes no request.
func (s *Service) StoredCompletions(ref pr.Ref) (known []pr.Completion) {
	if d := s.pulls.Snapshot(ref).Detail; d != nil {
		known = d.Completions(s.pulls.Login())
	}
	for _, sign := range []string{"@", "#"} {
		list, _ := completionTable.Get(s.store, completionKey(ref.Repo, sign))
		known = append(known, list.Items...)
	}
	return known
}

// FindCompletions asks GitHub what a word may stand for. For a bare @ or # it gives the likeliest, and stores them.
func (s *Service) FindCompletions(ctx context.Context, repo, word string) ([]pr.Completion, error) {
	if len(word) > 1 {
		return s.askCompletions(ctx, repo, word)
	}
	key := completionKey(repo, word)
	if list, ok := completionTable.Get(s.store, key); ok && time.Since(list.ReadAt).Abs() < completionLife {
		return list.Items, nil
	}
	items, err := s.askCompletions(ctx, repo, word)
	if err == nil {
		completionTable.Put(s.store, key, completionList{ReadAt: time.Now(), Items: items})
	}
	return items, err
}

func (s *Service) askCompletions(ctx context.Context, repo, word string) ([]pr.Completion, error) {
	if name, isMention := strings.CutPrefix(word, "@"); isMention {
		users, err := s.github.MentionableUsers(ctx, repo, name)
		if err != nil {
			return nil, err
		}
		slug := name[strings.IndexByte(name, '/')+1:]
		teams, _ := s.github.MentionableTeams(ctx, repo, slug) // many tokens may not read teams
		return slices.Concat(users, teams), nil
	}
	if word == "#" {
		return s.github.RecentNumbers(ctx, repo)
	}
	number, err := strconv.ParseInt(word[1:], 10, 32)
	if err != nil {
		return nil, nil //nolint:nilerr // nothing has so large a number
	}
	return s.github.Numbered(ctx, pr.Ref{Repo: repo, Number: int(number)})
}

// SavedReplies reads the user's saved replies, and makes do with the stored ones while GitHub cannot be reached.
func (s *Service) SavedReplies(ctx context.Context) ([]pr.SavedReply, error) {
	const key = "mine"
	replies, err := s.github.SavedReplies(ctx)
	if err == nil {
		savedReplyTable.Put(s.store, key, replies)
		return replies, nil
	}
	if stored, ok := savedReplyTable.Get(s.store, key); ok && ghclient.IsTransient(err) {
		return stored, nil
	}
	return nil, err
}
