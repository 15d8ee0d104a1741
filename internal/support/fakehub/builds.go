package fakehub

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// CIOrigin is where the Hub's Jenkins and Buildkite are. Only its RoundTrip reaches them.
const CIOrigin = "https://ci.example"

// Build is a commit status's build outside GitHub.
type Build struct {
	path  string            // that the status links to
	pages map[string]string // by path
}

// JenkinsBuild is a build of a job, with its console.
func JenkinsBuild(job string, number int, console string) *Build {
	path := fmt.Sprintf("/job/%s/%d", job, number)
	return &Build{path + "/display/redirect", map[string]string{path + "/consoleText": console}}
}

// BuildkiteBuild is a build of a pipeline. Of its jobs, it uses the name, the state and the log.
func BuildkiteBuild(org, pipeline string, number int, jobs ...Job) *Build {
	path := fmt.Sprintf("/%s/%s/builds/%d", org, pipeline, number)
	pages := map[string]string{path: "<!DOCTYPE html>"}
	var records []object
	for i, job := range jobs {
		id := fmt.Sprintf("00000000-0000-4000-8000-%012d", i)
		passed := job.State == "SUCCESS"
		records = append(records, object{"id": id, "name": job.Name, "type": "script", "state": "finished", "passed": passed})
		pages[fmt.Sprintf("/organizations/%s/pipelines/%s/builds/%d/jobs/%s/download", org, pipeline, number, id)] = job.Log
	}
	list, _ := json.Marshal(object{"records": records})
	pages[path+"/data/jobs"] = string(list)
	return &Build{path, pages}
}

// link is where a job is on the web.
func (j *Job) link() string {
	if j.Build != nil {
		return CIOrigin + j.Build.path
	}
	return fmt.Sprint(CIOrigin, "/jobs/", j.id)
}

func isForCI(r *http.Request) bool { return strings.HasPrefix(r.URL.String(), CIOrigin+"/") }

func (h *Hub) serveCI(w http.ResponseWriter, r *http.Request) {
	for _, commit := range h.byID {
		for _, job := range commit.jobs {
			if job.Build == nil {
				continue
			}
			if page, ok := job.Build.pages[r.URL.Path]; ok {
				w.Header().Set("Content-Type", "text/plain")
				_, _ = io.WriteString(w, page)
				return
			}
		}
	}
	http.NotFound(w, r)
}

// RunOnMain reports a job on the main branch.
func (r *Repo) RunOnMain(job Job) {
	main := r.branches["main"]
	job.id = r.hub.number()
	job.run = main.runID(job.Workflow)
	job.at = r.hub.now()
	main.jobs = append(main.jobs, &job)
}

func (c *call) jobsOnMain() []*Job {
	isOther := func(job *Job) bool { return fmt.Sprint(job.id) != c.PathValue("id") }
	return slices.DeleteFunc(c.repo.branches["main"].latestJobs(), isOther)
}
