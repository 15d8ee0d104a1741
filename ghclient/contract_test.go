//go:build contract

package ghclient

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"revq/internal/rules/ci"
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/support/demo"
)

// REVQ_SCHEMAS is the folder with the npm packages @octokit/graphql-schema and @octokit/openapi.
func schemaFile(name string) string { return filepath.Join(os.Getenv("REVQ_SCHEMAS"), name) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func graphSchema() *ast.Schema {
	document := must(parser.ParseSchemas(validator.Prelude, &ast.Source{Input: string(must(os.ReadFile(schemaFile("graphql-schema/schema.graphql"))))}))
	for _, definition := range document.Definitions { // the published schema repeats two fields
		seen := map[string]bool{}
		definition.Fields = slices.DeleteFunc(definition.Fields, func(f *ast.FieldDefinition) bool {
			repeated := seen[f.Name]
			seen[f.Name] = true
			return repeated
		})
	}
	return must(validator.ValidateSchemaDocument(document))
}

// nodeCount is GitHub's own measure of a query, which fails past 500,000. It also catches a connection with no size.
func nodeCount(t *testing.T, selections ast.SelectionSet) (count int) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.FragmentSpread:
			count += nodeCount(t, s.Definition.SelectionSet)
		case *ast.InlineFragment:
			count += nodeCount(t, s.SelectionSet)
		case *ast.Field:
			size, inner := 0, nodeCount(t, s.SelectionSet)
			for _, argument := range s.Arguments {
				if argument.Name == "first" || argument.Name == "last" || argument.Name == "ids" {
					if json.Unmarshal([]byte(argument.Value.Raw), &size) != nil {
						size = BatchSize
					}
				}
			}
			listed := slices.ContainsFunc(s.SelectionSet, func(inner ast.Selection) bool { f, ok := inner.(*ast.Field); return ok && f.Name == "nodes" })
			if listed && (size < 1 || size > 100) {
				t.Errorf("%s asks for %d nodes", s.Name, size)
			}
			count += size + max(size, 1)*inner
		}
	}
	return count
}

func TestContractOfEveryDocument(t *testing.T) {
	schema := graphSchema()
	var optional []string
	for _, lines := range definitions() {
		for _, line := range lines {
			if strings.HasSuffix(line, optionalMark) {
				optional = append(optional, regexp.MustCompile(`\w+`).FindAllString(line, -1)...)
			}
		}
	}
	for name := range definitions() {
		if strings.HasPrefix(name, "fragment") {
			continue
		}
		for _, missing := range [][]string{nil, optional} {
			parsed, problems := gqlparser.LoadQueryWithRules(schema, document(name, missing), nil)
			if problems != nil {
				t.Errorf("%s: %v", name, problems)
			} else if count := nodeCount(t, parsed.Operations[0].SelectionSet); count > 500_000 {
				t.Errorf("%s may ask for %d nodes", name, count)
			}
		}
	}
}

// auditor holds each request against the schemas, and then lets the fake answer.
type auditor struct {
	t      *testing.T
	next   http.RoundTripper
	schema *ast.Schema
	api    *openapi3.T
}

func (a auditor) RoundTrip(request *http.Request) (*http.Response, error) {
	var body []byte
	if request.Body != nil {
		body = must(io.ReadAll(request.Body))
	}
	check := a.checkREST
	if request.URL.Path == "/graphql" {
		check = a.checkGraphQL
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	if err := check(request); err != nil {
		a.t.Errorf("%s %s: %v", request.Method, request.URL, err)
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	return a.next.RoundTrip(request)
}

func (a auditor) checkGraphQL(request *http.Request) error {
	var sent struct {
		Query     string
		Variables variables
	}
	decoder := json.NewDecoder(request.Body)
	decoder.UseNumber()
	if err := decoder.Decode(&sent); err != nil {
		return err
	}
	parsed, problems := gqlparser.LoadQueryWithRules(a.schema, sent.Query, nil)
	if problems != nil {
		return problems
	}
	_, err := validator.VariableValues(a.schema, parsed.Operations[0], sent.Variables)
	return err
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func (a auditor) checkREST(request *http.Request) error {
	for _, template := range a.api.Paths.InMatchingOrder() {
		item := a.api.Paths.Value(template)
		operation := item.GetOperation(request.Method)
		pattern := pathParameter.ReplaceAllString(strings.Replace(template, "/refs/{ref}", "/refs/(?P<ref>.+)", 1), `(?P<$1>[^/]+)`)
		matcher, err := regexp.Compile("^" + pattern + "$")
		if operation == nil || err != nil || !matcher.MatchString(request.URL.EscapedPath()) {
			continue
		}
		parameters := map[string]string{}
		for i, value := range matcher.FindStringSubmatch(request.URL.EscapedPath()) {
			parameters[matcher.SubexpNames()[i]] = value
		}
		for name := range request.URL.Query() {
			if operation.Parameters.GetByInAndName("query", name) == nil {
				return errors.New("no such parameter: " + name)
			}
		}
		return openapi3filter.ValidateRequest(request.Context(), &openapi3filter.RequestValidationInput{
			Request: request, PathParams: parameters, Route: &routers.Route{Spec: a.api, Path: template, PathItem: item, Method: request.Method, Operation: operation},
		})
	}
	return errors.New("no such route")
}

func TestContractOfEveryRequest(t *testing.T) {
	api := must(openapi3.NewLoader().LoadFromFile(schemaFile("openapi/generated/api.github.com.json")))
	c := New(must(Locate(demo.APIURL)), Options{Token: func() (string, error) { return "t", nil }, Transport: auditor{t, demo.New(), graphSchema(), api}})
	ctx, repo := t.Context(), "lumen-ml/trainer"
	d := must(c.Pull(ctx, pr.Ref{Repo: repo, Number: 418}))
	job, thread, ids := d.Jobs[0], d.Threads[0], []pr.ID{d.ID}
	span := pr.Draft{Kind: pr.LineDraft, Body: "b", Anchor: pr.Anchor{Path: "a", Side: pr.Right, Line: 2, StartSide: pr.Left, StartLine: 1}}
	both := func(set func(bool) error) error { return errors.Join(set(true), set(false)) }
	started := func() pr.ID { return must(c.StartReview(ctx, d.ID, d.Head)) }
	calls := map[string]func(){
		"Login":            func() { _, _ = c.Login(ctx) },
		"Health":           func() { _, _ = c.Health(ctx) },
		"Search":           func() { _, _ = c.Search(ctx, "is:pr", "", 100) },
		"FirstRows":        func() { _, _ = c.FirstRows(ctx, "is:pr") },
		"AdvancedSearch":   func() { _, _ = c.AdvancedSearch(ctx, "is:pr (author:a OR author:b)", "", 100) },
		"Rows":             func() { _ = c.Rows(ctx, ids, func([]*pr.Pull) {}) },
		"Jobs":             func() { _ = c.Jobs(ctx, []*pr.Pull{&d.Pull}, func(Checks) {}) },
		"CommitPeople":     func() { _, _, _ = c.CommitPeople(ctx, repo, d.Head) },
		"compareByCommits": func() { _, _ = c.compareByCommits(ctx, repo, "main", d.Head) },
		"pageChecks":       func() { _ = c.pageChecks(ctx, d.Ref, string(d.Head), unreadChecks()) },
		"Pull": func() {
			c.splitPulls.Store(d.Ref.Key(), true)
			_, _ = c.Pull(ctx, d.Ref)
		},
		"Talks":           func() { _ = c.Talks(ctx, ids, func([]*pr.Detail) {}) },
		"Signals":         func() { _, _ = c.Signals(ctx, ids) },
		"Pulses":          func() { _, _, _ = c.Pulses(ctx, ids) },
		"CheckRepos":      func() { _, _ = c.CheckRepos(ctx, []string{repo}) },
		"FailingOnBranch": func() { _, _ = c.FailingOnBranch(ctx, repo, "main") },
		"JobsOnBranch":    func() { _, _ = c.JobsOnBranch(ctx, repo, "main") },
		"FailingOnPulls":  func() { _, _ = c.FailingOnPulls(ctx, repo) },
		"PastStatuses":    func() { _, _ = c.PastStatuses(ctx, repo, d.Head) },
		"PastRuns":        func() { _, _, _ = c.PastRuns(ctx, repo, d.Head) },
		"Annotations":     func() { _, _ = c.Annotations(ctx, repo, ci.Job{ID: job.ID}) },
		"Log":             func() { _ = c.Log(ctx, repo, job.ID, func(io.Reader) error { return nil }) },
		"Compare":         func() { _, _ = c.Compare(ctx, repo, "release/v1", d.Head) },
		"Steps":           func() { _, _ = c.Steps(ctx, repo, d.BaseCommit, d.Head) },
		"BranchAsOf":      func() { _, _ = c.BranchAsOf(ctx, repo, "main", time.Now()) },
		"PullFiles":       func() { _, _, _ = c.PullFiles(ctx, d.Brief) },
		"Trees":           func() { _, _ = c.Trees(ctx, repo, []diff.Folder{{Commit: d.Head}}) },
		"Blobs":           func() { _, _ = c.Blobs(ctx, repo, []diff.OID{d.Head}); _, _ = c.rawBlob(ctx, repo, diff.BlobID(""), 0) },
		"Bytes":           func() { _, _ = c.Bytes(ctx, repo, map[diff.OID]int64{diff.BlobID(""): 0}) },
		"Blame":           func() { _, _ = c.Blame(ctx, repo, d.Head, "trainer/loop.py") },
		"Files":           func() { _, _ = c.Files(ctx, repo, d.Head) },
		"SmallBlobs":      func() { _, _ = c.SmallBlobs(ctx, repo, []diff.OID{d.Head}) },
		"Posted":          func() { _, _ = c.Posted(ctx, d.Ref, time.Now()) },
		"Comment":         func() { _ = c.Comment(ctx, d.Ref, "b") },
		"Review":          func() { _, _ = c.Review(ctx, d.Ref, d.Head, pr.Approved, "b", []pr.Draft{span}) },
		"DeleteReview":    func() { _ = c.DeleteReview(ctx, started()) },
		"AddToReview": func() {
			id := started()
			for _, draft := range []pr.Draft{span, {Body: "b", Anchor: pr.Anchor{Path: "a"}}, {Kind: pr.ReplyDraft, Body: "b", Target: thread.ID}} {
				_ = c.AddToReview(ctx, id, draft)
			}
			_ = c.SubmitReview(ctx, id, pr.ChangesRequested, "b")
		},
		"ReadPost": func() { _, _ = c.ReadPost(ctx, d.ID) },
		"EditPost": func() {
			for _, kind := range postKinds {
				_ = c.EditPost(ctx, pr.Post{ID: thread.Comments[0].ID, Kind: kind}, "b")
			}
		},
		"DeletePost":       func() { _ = c.DeletePost(ctx, pr.Post{ID: "gone", Kind: pr.CommentPost}) },
		"SetReaction":      func() { _ = both(func(on bool) error { return c.SetReaction(ctx, d.ID, pr.Heart, on) }) },
		"EditPull":         func() { _ = c.EditPull(ctx, "gone", pr.Edit{Title: new("a"), Body: new(""), Base: new("b")}) },
		"DismissReview":    func() { _ = c.DismissReview(ctx, "gone", "b") },
		"Branches":         func() { _, _, _ = c.Branches(ctx, repo) },
		"SavedReplies":     func() { _, _ = c.SavedReplies(ctx) },
		"MentionableUsers": func() { _, _ = c.MentionableUsers(ctx, repo, "") },
		"Memberships":      func() { _, _ = c.Memberships(ctx) },
		"outerTeams":       func() { _, _ = c.outerTeams(ctx, "org", "a") },
		"TeamsOf":          func() { _, _ = c.TeamsOf(ctx, "org", "a") },
		"MergeStack":       func() { _ = c.MergeStack(ctx, d.Brief, pr.Squash, "Title\n\nBody") },
		"EnqueueStack":     func() { _ = c.EnqueueStack(ctx, d.Brief) },
		"MentionableTeams": func() { _, _ = c.MentionableTeams(ctx, repo, "a") },
		"RecentNumbers":    func() { _, _ = c.RecentNumbers(ctx, repo) },
		"Numbered":         func() { _, _ = c.Numbered(ctx, d.Ref) },
		"EditComment":      func() { _ = c.EditComment(ctx, thread.Comments[0].ID, "b") },
		"DeleteComment":    func() { _ = c.DeleteComment(ctx, thread.Comments[0].ID) },
		"ReadThread":       func() { _, _ = c.ReadThread(ctx, thread.ID) },
		"Reply":            func() { _ = c.Reply(ctx, d.Ref, 1, "b") },
		"SetResolved":      func() { _ = both(func(on bool) error { return c.SetResolved(ctx, thread.ID, on) }) },
		"SetViewed":        func() { _ = both(func(on bool) error { return c.SetViewed(ctx, d.ID, "a", on) }) },
		"SetDraft":         func() { _ = both(func(on bool) error { return c.SetDraft(ctx, d.ID, on) }) },
		"SetOpen":          func() { _ = both(func(on bool) error { return c.SetOpen(ctx, d.Ref, on) }) },
		"SetLabel":         func() { _ = both(func(on bool) error { return c.SetLabel(ctx, d.Ref, "a/b c", on) }) },
		"SetAssignee":      func() { _ = both(func(on bool) error { return c.SetAssignee(ctx, d.Ref, "a", on) }) },
		"SetReviewer": func() {
			_ = both(func(on bool) error {
				return errors.Join(c.SetReviewer(ctx, d.Ref, "a", on), c.SetReviewer(ctx, d.Ref, "org/team", on))
			})
		},
		"Commit":    func() { _, _ = c.Commit(ctx, d, "a\n\nb", map[string]string{"a": "b"}) },
		"Signature": func() { _, _ = c.Signature(ctx) },
		"Run": func() {
			for _, action := range []RunAction{RerunFailed, RerunAll, RerunJob, ApproveRun} {
				_ = c.Run(ctx, repo, action, job.ID)
			}
		},
		"Merge":        func() { _ = c.Merge(ctx, d.Brief, pr.Squash, "a\n\nb") },
		"AutoMerge":    func() { _ = c.AutoMerge(ctx, d.Brief, pr.Rebase, "a\n\nb") },
		"MergeMessage": func() { _, _ = c.MergeMessage(ctx, d.Ref, pr.Squash) },
		"Enqueue":      func() { _ = c.Enqueue(ctx, d.Brief) },
		"OpenFor":      func() { _, _ = c.OpenFor(ctx, repo, d.Branch) },
		"DeleteBranch": func() { _ = c.DeleteBranch(ctx, repo, d.Branch) },
		"UpdateBranch": func() { _ = c.UpdateBranch(ctx, d.Brief) },
		"Stack":        func() { _, _ = c.Stack(ctx, d.Ref) },
		"Adjacent":     func() { _, _ = c.Adjacent(ctx, repo, d.Base, d.Branch) },
		"Items":        func() { _, _ = c.Items(ctx, []pr.Ref{d.Ref}) },
		"Issue":        func() { _, _ = c.Issue(ctx, d.Ref) },
		"Closers":      func() { _, _, _ = c.Closers(ctx, d.Ref) },
		"CommitPulls":  func() { _, _ = c.CommitPulls(ctx, repo, []diff.OID{d.Head}) },
		"Labels":       func() { _, _ = c.Labels(ctx, repo) },
		"People":       func() { _, _ = c.People(ctx, repo) },
	}
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		calls[name]()
	}
	calledAbove := []string{"StartReview", "SubmitReview"}
	requestless := []string{"Address", "BatchSizes", "Credential", "Delay", "Now", "Paused", "SignInAgain"}
	for method := range reflect.TypeOf(c).Methods() {
		if calls[method.Name] == nil && !slices.Contains(append(calledAbove, requestless...), method.Name) {
			t.Errorf("Client.%s is not held against the schemas; add it above", method.Name)
		}
	}
}
