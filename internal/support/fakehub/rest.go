package fakehub

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"revq/internal/rules/diff"
)

// RoundTrip answers a request with no network at all.
func (h *Hub) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, request)
	response := recorder.Result()
	response.Request = request
	return response, request.Context().Err()
}

// call is one REST request.
type call struct {
	*http.Request
	http.ResponseWriter
	hub  *Hub
	repo *Repo
	pull *Pull
	body struct {
		Body, Event, SHA, State      string
		CommitID                     diff.OID `json:"commit_id"`
		ExpectedHead                 diff.OID `json:"expected_head_sha"`
		Teams                        []string `json:"team_reviewers"`
		Reviewers, Assignees, Labels []string
		Comments                     []struct {
			Place
			Start int `json:"start_line"`
		}
	}
}

var routes = map[string]func(*call) *refusal{
	"GET compare/{range...}":                    (*call).compare,
	"GET pulls":                                 (*call).listPulls,
	"GET pulls/{number}/files":                  (*call).files,
	"GET git/trees/{id}":                        (*call).tree,
	"GET git/blobs/{id}":                        (*call).blob,
	"GET commits/{id}/{what}":                   (*call).history,
	"GET check-runs/{id}/annotations":           (*call).annotations,
	"GET actions/jobs/{id}/logs":                (*call).log,
	"GET labels":                                func(c *call) *refusal { return send(c, each(c.repo.Labels, named)) },
	"GET assignees":                             func(c *call) *refusal { return send(c, each(c.repo.Collaborators, actor)) },
	"POST pulls/{number}/reviews":               (*call).review,
	"POST pulls/{number}/comments/{id}/replies": (*call).reply,
	"POST issues/{number}/comments":             (*call).comment,
	"POST actions/{what}/{id}/{action}":         (*call).run,
	"PUT pulls/{number}/merge":                  (*call).merge,
	"PUT pulls/{number}/merge-async":            (*call).mergeAsync,
	"GET pulls/{number}/merge-async/{uuid}":     (*call).asyncMerge,
	"PUT pulls/{number}/update-branch":          (*call).updateBranch,
	"PATCH pulls/{number}":                      (*call).setState,
	"DELETE git/refs/heads/{branch...}":         (*call).deleteBranch,
	"POST issues/{number}/{field}":              (*call).edit,
	"DELETE issues/{number}/{field}":            (*call).edit,
	"DELETE issues/{number}/labels/{label...}":  (*call).edit,
	"POST pulls/{number}/{field}":               (*call).edit,
	"DELETE pulls/{number}/{field}":             (*call).edit,
}

var router = sync.OnceValue(func() *http.ServeMux {
	mux := http.NewServeMux()
	for route, handle := range routes {
		mux.HandleFunc(strings.Replace(route, " ", " /repos/{owner}/{repo}/", 1), func(w http.ResponseWriter, r *http.Request) {
			if refused := w.(*call).route(r, handle); refused != nil {
				w.WriteHeader(refused.status)
				send(w, object{"message": refused.message})
			}
		})
	}
	return mux
})

// ServeHTTP implements http.Handler.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	if h.Pace != (Pace{}) {
		h.servePaced(w, r, body)
		return
	}
	h.serve(w, r, body)
}

func (h *Hub) serve(w http.ResponseWriter, r *http.Request, body []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if isForCI(r) {
		h.serveCI(w, r)
		return
	}
	if login, ok := h.Logins[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]; ok {
		defer func(usual string) { h.Viewer = usual }(h.Viewer)
		h.Viewer = login
	}
	w.Header().Set("Date", time.Now().Add(h.Skew).UTC().Format(http.TimeFormat))
	w.Header().Set("X-OAuth-Scopes", "read:org, repo")
	w.Header().Set("Content-Type", "application/json")
	switch c := (&call{ResponseWriter: w, hub: h}); r.URL.Path {
	case "/graphql":
		send(w, h.graphql(body))
	case "/user/teams":
		send(w, h.viewerTeams())
	case "/user":
		send(w, object{"login": h.Viewer, "id": 1})
	default:
		_ = json.Unmarshal(body, &c.body) // most requests have none
		router().ServeHTTP(c, r.Clone(r.Context()))
	}
}

// Header is the reply's; the request has a field of that name.
func (c *call) Header() http.Header { return c.ResponseWriter.Header() }

// Write is the reply's.
func (c *call) Write(p []byte) (int, error) { return c.ResponseWriter.Write(p) }

func (c *call) route(r *http.Request, handle func(*call) *refusal) *refusal {
	c.Request, c.repo = r, c.hub.repo(r.PathValue("owner"), r.PathValue("repo"))
	if c.repo == nil {
		return errNotFound
	}
	number, _ := strconv.Atoi(r.PathValue("number"))
	switch c.pull = c.repo.pull(number); {
	case c.pull == nil && number != 0:
		return errNotFound
	case r.Method != http.MethodGet && c.repo.Archived:
		return &refusal{http.StatusForbidden, "Repository was archived so is read-only."}
	}
	return handle(c)
}

func send[T object | []object](w http.ResponseWriter, reply T) *refusal {
	_ = json.NewEncoder(w).Encode(reply) // the client may have gone
	return nil
}

func (c *call) did(action, body string) *refusal {
	c.hub.writes = append(c.hub.writes, Write{Action: action, By: c.hub.Viewer, Number: c.pull.Number, Body: body, Commit: c.pull.Head.ID})
	return nil
}

func (c *call) compare() *refusal {
	const fileCap = 300
	from, to, _ := strings.Cut(c.PathValue("range"), "...")
	head := c.repo.resolve(to)
	base := mergeBase(c.repo.resolve(from), head)
	if base == nil {
		return errNotFound
	}
	files := compare(base, head)
	commits := each((&Pull{Head: head, base: base}).commits(), func(c *Commit) object { return object{"sha": c.ID, "parents": []object{{"sha": c.parent.ID}}} })
	return send(c, object{"merge_base_commit": object{"sha": base.ID}, "ahead_by": len(commits), "commits": commits, "files": each(files[:min(len(files), fileCap)], fileShape)})
}

func (c *call) files() *refusal {
	const fileCap = 3000
	number, _ := strconv.Atoi(c.FormValue("page"))
	size, _ := strconv.Atoi(c.FormValue("per_page"))
	files := compare(c.pull.base, c.pull.Head)
	pages := slices.Collect(slices.Chunk(files[:min(len(files), fileCap)], size))
	c.Header().Set("Link", fmt.Sprintf(`<%s?page=%d>; rel="last"`, c.URL.Path, len(pages)))
	return send(c, each(pages[number-1], fileShape))
}

func (c *call) listPulls() *refusal {
	_, head, _ := strings.Cut(c.FormValue("head"), ":")
	open := slices.DeleteFunc(slices.Clone(c.repo.pulls), func(p *Pull) bool { return p.state != "OPEN" || p.Base != c.FormValue("base") && p.Branch != head })
	return send(c, each(open, func(p *Pull) object { return object{"number": p.Number} }))
}

func (c *call) blob() *refusal {
	_, _ = io.WriteString(c, c.hub.blobs[diff.OID(c.PathValue("id"))])
	return nil
}

func (c *call) history() *refusal {
	statuses, runs := []object{}, []object{}
	for _, job := range c.repo.resolve(c.PathValue("id")).jobs {
		if shape := job.context(); job.Workflow == "" {
			statuses = append(statuses, object{"id": job.id, "context": job.Name, "state": job.State, "created_at": job.at, "target_url": shape["targetUrl"]})
		} else {
			runs = append(runs, object{
				"id": job.id, "name": job.Name, "status": job.State, "started_at": shape["startedAt"], "completed_at": job.at.Add(time.Duration(job.id % 1e6)),
				"check_suite": object{"id": job.run}, "output": object{"annotations_count": len(job.annotations())},
			})
		}
	}
	if c.PathValue("what") == "statuses" {
		return send(c, statuses)
	}
	return send(c, object{"check_runs": runs})
}

func (j *Job) annotations() []object {
	if j.Annotation == nil {
		return []object{}
	}
	return []object{{"path": j.Annotation.Path, "end_line": j.Annotation.Line, "message": j.Annotation.Body, "annotation_level": "failure"}}
}

// jobs finds the job with the id in the path, or the jobs of the run with it.
func (c *call) jobs() (jobs []*Job) {
	id, _ := strconv.ParseInt(c.PathValue("id"), 10, 64)
	for _, p := range c.repo.pulls {
		for _, job := range p.Head.latestJobs() {
			if job.id == id || job.run == id {
				c.pull, jobs = p, append(jobs, job)
			}
		}
	}
	return jobs
}

func (c *call) annotations() *refusal { return send(c, c.jobs()[0].annotations()) }

func (c *call) log() *refusal {
	jobs := append(c.jobs(), c.jobsOnMain()...)
	if len(jobs) == 0 || jobs[0].State == "PENDING" {
		return errNotFound
	}
	for line := range strings.Lines("##[group]Run " + jobs[0].Name + "\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" + jobs[0].Log) {
		_, _ = io.WriteString(c, jobs[0].at.Format("2006-01-02T15:04:05.0000000Z ")+line)
	}
	return nil
}

func (c *call) run() *refusal {
	var names []string
	jobs := c.jobs()
	if c.PathValue("action") == "approve" && len(jobs) > 0 && !c.pull.Fork {
		return &refusal{http.StatusForbidden, "This run is not from a fork pull request"}
	}
	for _, job := range jobs {
		if job.State != "SUCCESS" || c.PathValue("action") == "rerun" {
			names = append(names, job.Name)
			c.pull.Run(Job{Workflow: job.Workflow, Name: job.Name, State: "PENDING"})
			if c.repo.OnRun != nil {
				c.repo.OnRun(c.pull, job)
			}
		}
	}
	if len(names) == 0 {
		return &refusal{http.StatusForbidden, "This workflow run cannot be retried"}
	}
	return c.did(c.PathValue("action"), strings.Join(names, ", "))
}

func (c *call) review() *refusal {
	switch p := c.pull; {
	case p.pendingReview() != nil:
		return &refusal{http.StatusUnprocessableEntity, "User can only have one pending review per pull request"}
	case p.Author == c.hub.Viewer && c.body.Event != "COMMENT":
		return &refusal{http.StatusUnprocessableEntity, "Can not approve your own pull request"}
	}
	r := c.pull.startReview(c.hub.Viewer)
	r.commit = c.hub.byID[c.body.CommitID]
	for _, comment := range c.body.Comments {
		comment.StartLine = comment.Start
		c.pull.addThread(r, comment.Place)
	}
	c.hub.submit(c.pull, r, c.body.Event, c.body.Body)
	return send(c, object{"node_id": r.id})
}

func (c *call) comment() *refusal {
	c.pull.Comment(c.hub.Viewer, c.body.Body)
	if c.repo.OnComment != nil {
		c.repo.OnComment(c.pull, c.body.Body)
	}
	return c.did("comment", c.body.Body)
}

func (c *call) merge() *refusal {
	p := c.pull
	if c.body.SHA != "" && c.body.SHA != string(p.Head.ID) {
		return &refusal{http.StatusConflict, "Head branch was modified. Review and try the merge again."}
	}
	p.state = "MERGED" // like an admin's, it passes any protection
	p.event("MergedEvent", c.hub.Viewer, object{"mergeRefName": p.Base, "subjectCommit": p.Head.brief()})
	return c.did("merge", "")
}

func (c *call) updateBranch() *refusal {
	if c.body.ExpectedHead != "" && c.body.ExpectedHead != c.pull.Head.ID {
		return &refusal{http.StatusUnprocessableEntity, "expected head sha didn't match current head ref."}
	}
	c.pull.Push("Merge the base", nil)
	c.WriteHeader(http.StatusAccepted)
	return c.did("update-branch", "")
}

func (c *call) setState() *refusal {
	c.pull.state = strings.ToUpper(c.body.State)
	c.pull.event(map[string]string{"open": "ReopenedEvent", "closed": "ClosedEvent"}[c.body.State], c.hub.Viewer, object{})
	return c.did(c.body.State, "")
}

func (c *call) deleteBranch() *refusal {
	c.pull = c.repo.pulls[slices.IndexFunc(c.repo.pulls, func(p *Pull) bool { return p.Branch == c.PathValue("branch") })]
	c.pull.event("HeadRefDeletedEvent", c.hub.Viewer, object{"headRefName": c.pull.Branch})
	return c.did("delete-branch", c.pull.Branch)
}

func (c *call) edit() *refusal {
	p := c.pull
	list, values := &p.Labels, append(c.body.Labels, c.PathValue("label"))
	switch c.PathValue("field") {
	case "assignees":
		list, values = &p.Assignees, c.body.Assignees
	case "requested_reviewers":
		list, values = &p.Requested, c.body.Reviewers
		for _, team := range c.body.Teams {
			values = append(values, c.PathValue("owner")+"/"+team)
		}
	}
	values = without(values, "")
	for _, value := range values {
		*list = without(*list, value)
		if c.Method == http.MethodPost {
			*list = append(*list, value)
		}
	}
	p.updated = c.hub.now()
	return c.did(c.Method+" "+c.PathValue("field"), strings.Join(values, ", "))
}
