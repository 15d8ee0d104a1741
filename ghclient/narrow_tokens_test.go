package ghclient

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
)

func answering(t *testing.T, reply string) *Client {
	return clientOf(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) }, nil)
}

func lacksScope(field, scope string) string {
	const reply = `{"errors":[{"type":"INSUFFICIENT_SCOPES",` +
		`"message":"The '%s' field requires one of the following scopes: ['%s'], but your token has only: ['repo']"}]}`
	return fmt.Sprintf(reply, field, scope)
}

func TestARefusedFieldIsNotDroppedFromOtherDocuments(t *testing.T) {
	c := answering(t, lacksScope("nodes", "read:org"))
	if _, err := c.MentionableTeams(t.Context(), "a/b", ""); !Is(err, Forbidden) {
		t.Errorf("got %v", err)
	}
	if !strings.Contains(document("query Stack", c.missing), "entries") {
		t.Errorf("stacks are no longer asked for, for want of %v", c.missing)
	}
}

func TestTheAdviceNamesTheScopeThatIsLacking(t *testing.T) {
	_, err := answering(t, lacksScope("savedReplies", "read:user")).SavedReplies(t.Context())
	if err == nil || !strings.HasSuffix(err.Error(), "`gh auth refresh -s repo,read:org,read:user`") {
		t.Errorf("got %v", err)
	}
}

func TestClosersThatCannotBeReadAreNotNone(t *testing.T) {
	const reply = `{"data":{"repository":{"pullRequest":{"closingIssuesReferences":{"totalCount":1,"nodes":[%s]}}}}%s}`
	for want, body := range map[string]string{
		"does not say":   fmt.Sprintf(reply, `{"number":7}`, ""),
		"not accessible": fmt.Sprintf(reply, "null", `,"errors":[{"type":"FORBIDDEN","message":"Resource not accessible"}]`),
	} {
		_, _, err := answering(t, body).Closers(t.Context(), pr.Ref{Repo: "a/b", Number: 1})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheUserIsInEveryTeamAroundTheirOwn(t *testing.T) {
	const own = `[{"slug":"gpu","organization":{"login":"org"},"parent":{"slug":"kernels"}}]`
	const outer = `{"data":{"organization":{"team":{"ancestors":{"nodes":[{"combinedSlug":"org/all"}]}}}}}`
	for reply, want := range map[string][3]owners.Answer{
		outer:                          {owners.Yes, owners.Yes, owners.No},
		lacksScope("team", "read:org"): {owners.Yes, owners.Maybe, owners.Maybe},
	} {
		c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-OAuth-Scopes", "repo")
			_, _ = io.WriteString(w, either(r.Method == http.MethodGet, own, reply))
		}, nil)
		me, err := c.Memberships(t.Context())
		isIn := func(team string) owners.Answer { return me.IsAmong([]string{"@org/" + team}) }
		if got := [3]owners.Answer{isIn("kernels"), isIn("all"), isIn("docs")}; err != nil || got != want {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	}
}

func TestOnlyWhatHidesWordsLeavesTheTalkPartial(t *testing.T) {
	for field, want := range map[string]bool{
		"body": true, "originalCommit": false, "reactionGroups": false, "resolvedBy": false,
	} {
		path := []json.RawMessage{[]byte(`"reviewThreads"`), []byte(`"` + field + `"`)}
		if got := new(detailNode).lacksTalk(problems{{Path: path}}); got != want {
			t.Errorf("without %s, partial is %v", field, got)
		}
	}
}

func TestAThreadIsReadFromAServerWithNoLongIDs(t *testing.T) {
	const refusal = `{"errors":[{"message":"Field 'fullDatabaseId' doesn't exist on type 'PullRequestReviewComment'"}]}`
	const thread = `{"data":{"node":{"root":{"nodes":[{"url":"https://git.example/a/b/pull/1#discussion_r77"}]}}}}`
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, either(strings.Contains(string(sent), "fullDatabaseId"), refusal, thread))
	}, nil)
	if now, err := c.ReadThread(t.Context(), "T"); err != nil || now.Root != 77 {
		t.Errorf("got %+v and %v", now, err)
	}
}
