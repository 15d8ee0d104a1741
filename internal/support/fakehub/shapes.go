package fakehub

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"revq/internal/rules/diff"
)

// object is JSON in GitHub's shape.
type object map[string]any

func (o object) with(more object) object {
	maps.Copy(o, more)
	return o
}

func each[T any](items []T, shape func(T) object) []object {
	shaped := make([]object, len(items))
	for i, item := range items {
		shaped[i] = shape(item)
	}
	return shaped
}

func nodes(items ...object) object { return object{"nodes": items, "totalCount": len(items)} }

// page is a connection's page after a cursor, which is an offset.
func page[T any](items []T, after string, size int, shape func(T) object) object {
	start, _ := strconv.Atoi(after)
	start = min(start, len(items))
	end := min(start+size, len(items))
	return object{"nodes": each(items[start:end], shape), "totalCount": len(items), "pageInfo": object{"hasNextPage": end < len(items), "endCursor": strconv.Itoa(end)}}
}

func itself(o object) object { return o }

func actor(login string) object {
	if name, isBot := strings.CutSuffix(login, "[bot]"); isBot {
		return object{"__typename": "Bot", "login": name}
	}
	if strings.Contains(login, "/") {
		return object{"__typename": "Team", "combinedSlug": login}
	}
	return object{"__typename": "User", "login": login, "databaseId": idOf(login) % 1e6}
}

func named(name string) object { return object{"name": name} }

func (c *Commit) brief() object { return object{"oid": c.ID, "committedDate": c.at} }

func (c *Commit) item() object {
	return object{"__typename": "PullRequestCommit", "createdAt": c.at, "commit": c.brief().with(object{
		"message": c.message, "parents": nodes(c.parent.brief()), "authors": nodes(object{"user": actor(c.author)}),
	})}
}

func (p *Pull) commits() (commits []*Commit) {
	for c := p.Head; c != p.base; c = c.parent {
		commits = append([]*Commit{c}, commits...)
	}
	return commits
}

func (p *Pull) url() string {
	return fmt.Sprintf("%s/%s/pull/%d", p.repo.hub.Web, p.repo.Name, p.Number)
}

func (p *Pull) brief() object {
	return object{
		"id": p.id, "number": p.Number, "url": p.url(), "title": p.Title, "state": p.state, "isDraft": p.Draft, "createdAt": p.created, "updatedAt": p.updated,
		"baseRefName": p.Base, "baseRefOid": p.base.ID, "headRefName": p.Branch, "headRefOid": p.Head.ID, "author": actor(p.Author),
		"changedFiles": len(changedPaths(p.base, p.Head)), "isCrossRepository": p.Fork,
		"repository": object{
			"nameWithOwner": p.repo.Name, "isArchived": p.repo.Archived,
			"viewerPermission": cmp.Or(p.repo.Permission, "WRITE"), "defaultBranchRef": named("main"),
		},
	}
}

func idOf(text string) int64 { return int64(crc32.ChecksumIEEE([]byte(text))) }

// runID is also the id of the run's check suite.
func (c *Commit) runID(workflow string) int64 { return idOf(string(c.ID) + workflow) }

func (j *Job) suite() object {
	return object{"databaseId": j.run, "workflowRun": object{"databaseId": j.run, "event": "pull_request", "workflow": object{"databaseId": idOf(j.Workflow), "name": j.Workflow}}}
}

func (j *Job) took() time.Duration { return time.Duration(40+idOf(j.Name)%900) * time.Second }

func (j *Job) context() object {
	url := j.link()
	if j.Workflow == "" {
		return object{"__typename": "StatusContext", "context": j.Name, "state": j.State, "createdAt": j.at, "targetUrl": url, "description": j.Log}
	}
	run := object{"__typename": "CheckRun", "databaseId": j.id, "name": j.Name, "status": "IN_PROGRESS", "startedAt": j.at, "detailsUrl": url, "checkSuite": j.suite()}
	if j.State != "PENDING" {
		run.with(object{"status": "COMPLETED", "conclusion": j.State, "startedAt": j.at.Add(-j.took()), "completedAt": j.at})
	}
	return run
}

// started lists the jobs that the rollup holds: all but those of a held workflow.
func (c *Commit) started() []*Job {
	return slices.DeleteFunc(c.latestJobs(), func(job *Job) bool { return job.State == "ACTION_REQUIRED" })
}

func (c *Commit) suites() (suites []object) {
	at := map[int64]object{}
	for _, job := range c.latestJobs() {
		if job.Workflow == "" {
			continue
		}
		if at[job.run] == nil {
			at[job.run] = job.suite().with(object{"status": "COMPLETED", "conclusion": "SUCCESS"})
			suites = append(suites, at[job.run])
		}
		switch suite := at[job.run]; {
		case job.State == "PENDING":
			suite.with(object{"status": "IN_PROGRESS", "conclusion": nil})
		case job.State != "SUCCESS" && job.State != "SKIPPED" && suite["status"] == "COMPLETED":
			suite["conclusion"] = job.State
		}
	}
	return suites
}

// counts is a commit's checks without any of them listed.
func (c *Commit) counts() object {
	commit := object{"oid": c.ID, "suiteCount": object{"totalCount": len(c.suites())}}
	jobs := c.started()
	if len(jobs) == 0 {
		return commit
	}
	byState := map[string]int{}
	state := "SUCCESS"
	for _, job := range jobs {
		byState[job.State]++
		state = min(state, job.State)
	}
	counted := each(slices.Sorted(maps.Keys(byState)), func(state string) object { return object{"state": state, "count": byState[state]} })
	commit["statusCheckRollup"] = object{"state": state, "counts": object{"totalCount": len(jobs), "checkRunCountsByState": counted}}
	return commit
}

// checks adds the suites, and a page of the rollup's contexts unless the size is 0.
func (c *Commit) checks(after string, size int) object {
	commit := c.counts().with(object{"checkSuites": nodes(c.suites()...)})
	if rollup, ok := commit["statusCheckRollup"].(object); ok && size > 0 {
		rollup["contexts"] = page(c.started(), after, size, (*Job).context)
	}
	return commit
}

func (c *Commit) ancestors(after string, size int) object {
	if c == nil {
		return nil
	}
	var all []*Commit
	for ; c != nil; c = c.parent {
		all = append(all, c)
	}
	return object{"history": page(all, after, size, (*Commit).brief)}
}

func (h *Hub) people(c *Commit) object {
	email := cmp.Or(h.Email, "1+"+c.author+"@users.noreply.github.example")
	return object{"author": object{"name": c.author, "email": email}, "committer": object{"name": "GitHub", "email": "noreply@github.example"}}
}

func (p *Pull) tip(commit object) object {
	return object{"id": p.id, "tip": nodes(object{"commit": commit})}
}

func (p *Pull) rules() object {
	rules := each(p.repo.Rules, func(kind string) object { return object{"type": kind} })
	if len(p.repo.RuleMethods) > 0 {
		rules = append(rules, object{"type": "PULL_REQUEST", "parameters": object{"allowedMergeMethods": p.repo.RuleMethods}})
	}
	return object{"baseRef": object{"refUpdateRule": object{"requiredStatusCheckContexts": p.repo.Required}, "rules": nodes(rules...)}}
}

func (p *Pull) pulse() object {
	pulse := p.brief().with(p.tip(p.Head.counts())).with(object{"mergeStateStatus": "CLEAN", "isInMergeQueue": p.queued})
	if p.Conflict {
		pulse["mergeStateStatus"] = "DIRTY"
	} else if p.blocked() || slices.Contains(p.repo.Rules, "UPDATE") {
		pulse["mergeStateStatus"] = "BLOCKED"
	}
	if p.repo.NeedsApproval {
		pulse["reviewDecision"] = map[bool]string{true: "APPROVED", false: "REVIEW_REQUIRED"}[p.approved()]
	}
	if p.AutoMerge {
		pulse["autoMergeRequest"] = object{"mergeMethod": "SQUASH", "enabledBy": actor(p.Author)}
	}
	return pulse
}

func (p *Pull) reviewShape(r *review) object {
	var comments []object
	for _, t := range p.threads {
		for _, c := range t.comments {
			if c.review == r {
				comments = append(comments, p.commentShape(t, c))
			}
		}
	}
	shape := object{"__typename": "PullRequestReview", "id": r.id, "submittedAt": r.at, "createdAt": r.at, "reviewState": r.state, "author": actor(r.author), "body": r.body, "comments": nodes(comments...)}
	shape.with(p.repo.hub.reactable(r.id))
	shape["viewerDidAuthor"] = r.author == p.repo.hub.Viewer
	shape["authorCanPushToRepository"] = !slices.Contains(p.repo.Readers, r.author)
	if p.repo.hub.byID[r.commit.ID] != nil {
		shape["reviewed"] = r.commit.brief()
	}
	return shape
}

func (p *Pull) association() string {
	if p.IsNewcomer {
		return "FIRST_TIME_CONTRIBUTOR"
	}
	return "CONTRIBUTOR"
}

func (p *Pull) signals() object {
	added, deleted, files := 0, 0, compare(p.base, p.Head)
	for _, file := range files {
		added, deleted = added+file.Added, deleted+file.Deleted
	}
	return p.pulse().with(p.rules()).with(p.tip(p.Head.checks("", 0))).with(object{
		"additions": added, "deletions": deleted, "viewerDidAuthor": p.Author == p.repo.hub.Viewer,
		"description":       p.Body,
		"authorAssociation": p.association(),
		"labels":            nodes(each(p.Labels, named)...),
		"reviewRequests":    nodes(each(p.Requested, func(login string) object { return object{"requestedReviewer": actor(login)} })...),
		"verdicts":          nodes(each(p.reviews, p.reviewShape)...),
		"history":           nodes(slices.DeleteFunc(slices.Clone(p.events), func(e object) bool { return !strings.HasSuffix(e["__typename"].(string), "Event") })...),
		"recent":            nodes(each(p.commits(), (*Commit).item)...),
	})
}

func (p *Pull) timeline(after string, size int) object {
	items := each(p.commits(), (*Commit).item)
	for _, event := range p.events {
		if at := slices.IndexFunc(p.reviews, func(r *review) bool { return r.id == event["id"] }); at >= 0 {
			event = p.reviewShape(p.reviews[at])
		}
		if event["__typename"] == "IssueComment" {
			event = p.repo.hub.reactable(event["id"].(string)).with(event)
		}
		items = append(items, event)
	}
	slices.SortStableFunc(items, func(a, b object) int { return a["createdAt"].(time.Time).Compare(b["createdAt"].(time.Time)) })
	return page(items, after, size, itself)
}

func (p *Pull) commentShape(t *Thread, c *comment) object {
	return p.repo.hub.reactable(c.id).with(object{
		"id": c.id, "body": c.body, "createdAt": c.review.at, "author": actor(c.review.author), "viewerDidAuthor": c.review.author == p.repo.hub.Viewer,
		"state": c.review.state, "path": t.Path, "originalLine": t.Line, "pullRequestReview": object{"id": c.review.id},
		"diffHunk": t.hunk(), "originalCommit": t.comments[0].review.commit.brief(),
	})
}

func (p *Pull) threadShape(t *Thread) object {
	mayResolve := p.Author == p.repo.hub.Viewer || !slices.Contains([]string{"READ", "TRIAGE"}, p.repo.Permission)
	shape := object{
		"id": t.id, "path": t.Path, "originalLine": t.Line, "originalStartLine": t.StartLine, "diffSide": t.Side, "isResolved": t.Resolved,
		"viewerCanResolve": mayResolve && !t.Resolved, "viewerCanUnresolve": mayResolve && t.Resolved,
		"comments": nodes(each(t.comments, func(c *comment) object { return p.commentShape(t, c) })...),
	}
	shift, kept := diff.Follow(t.content, p.File(t.Path), cmp.Or(t.StartLine, t.Line), t.Line)
	switch {
	case t.Line == 0:
		shape["subjectType"] = "FILE"
	case !kept:
		shape["isOutdated"] = true
	case t.StartLine > 0:
		shape["startLine"], shape["startDiffSide"] = t.StartLine+shift, t.Side
		fallthrough
	default:
		shape["line"] = t.Line + shift
	}
	return shape
}

func (p *Pull) pendingReview() *review {
	isMine := func(r *review) bool { return r.state == "PENDING" && r.author == p.repo.hub.Viewer }
	if at := slices.IndexFunc(p.reviews, isMine); at >= 0 {
		return p.reviews[at]
	}
	return nil
}

func (p *Pull) pending() object {
	r := p.pendingReview()
	if r == nil {
		return nodes()
	}
	return nodes(p.reviewShape(r).with(object{"viewerDidAuthor": true}))
}

func (p *Pull) viewedFiles(after string, size int) object {
	return page(changedPaths(p.base, p.Head), after, size, func(path string) object {
		content, marked := p.viewed[path]
		return object{"path": path, "viewerViewedState": map[bool]string{true: "VIEWED", false: "UNVIEWED"}[marked && content == p.File(path)]}
	})
}

func (p *Pull) detail(withLists bool) object {
	headRepo := p.repo.Name
	if p.Fork {
		headRepo = p.Author + headRepo[strings.IndexByte(headRepo, '/'):]
	}
	detail := p.signals().with(object{
		"body": p.Body, "viewerCanApplySuggestion": !p.Fork, "isMergeQueueEnabled": p.repo.Queue, "headRepository": object{"nameWithOwner": headRepo},
		"milestone": object{"title": p.Milestone}, "assignees": nodes(each(p.Assignees, actor)...), "pending": p.pending(),
	})
	detail.with(p.repo.hub.reactable(p.id))
	detail.with(p.layer())
	if tip := p.repo.branches[p.Base]; tip != nil {
		detail["baseTip"] = object{"target": tip.brief()}
	}
	if withLists {
		detail.with(p.tip(p.Head.checks("", 100))).with(object{
			"timeline": p.timeline("", 100), "reviewThreads": page(p.threads, "", 50, p.threadShape), "files": p.viewedFiles("", 100),
		})
	}
	return detail
}

func (p *Pull) posted(before string) object {
	mine := slices.DeleteFunc(slices.Clone(p.reviews), func(r *review) bool { return r.author != p.repo.hub.Viewer })
	comments := slices.DeleteFunc(slices.Clone(p.events), func(e object) bool { return e["__typename"] != "IssueComment" })
	if end, err := strconv.Atoi(before); err == nil {
		comments = comments[:end]
	}
	start := max(len(comments)-100, 0)
	last := nodes(each(comments[start:], func(comment object) object {
		isMine := maps.Equal(comment["author"].(object), actor(p.repo.hub.Viewer))
		return maps.Clone(comment).with(object{"viewerDidAuthor": isMine})
	})...)
	last["pageInfo"] = object{"hasPreviousPage": start > 0, "startCursor": strconv.Itoa(start)}
	return p.brief().with(object{"pending": p.pending(), "mine": nodes(each(mine, p.reviewShape)...), "comments": last})
}

func compare(from, to *Commit) (files []diff.File) {
	for _, path := range changedPaths(from, to) {
		file := diff.File{Path: path}
		if to.has(path) {
			file.New.ID = diff.BlobID(to.files[path])
		}
		file.SetContent(diff.BlobOf(from.files[path]), diff.BlobOf(to.files[path]))
		if !file.HasLinesOnGitHub() {
			file = diff.File{Path: path, New: file.New}
		}
		files = append(files, file)
	}
	return files
}

func fileShape(file diff.File) object {
	const longestPatch = 100_000 // GitHub leaves longer ones out
	shape := object{"filename": file.Path, "status": "modified", "sha": file.New.ID, "additions": file.Added, "deletions": file.Deleted}
	if !file.New.Exists() {
		shape["status"] = "removed"
	}
	if len(file.Patch) <= longestPatch {
		shape["patch"] = strings.TrimSuffix(file.Patch, "\n")
	}
	return shape
}

func (c *Commit) tree(dir string) object {
	entries := map[string]object{}
	for path, content := range c.files {
		if rest, inside := strings.CutPrefix(path, strings.TrimPrefix(dir+"/", "/")); !inside {
			continue
		} else if name, _, nested := strings.Cut(rest, "/"); nested {
			entries[name] = object{"name": name, "oid": c.ID, "mode": diff.Directory} // no two commits share a tree here
		} else {
			entries[name] = object{"name": name, "oid": diff.BlobID(content), "mode": diff.Regular}
		}
	}
	if len(entries) == 0 && dir != "" {
		return nil
	}
	return object{"entries": slices.Collect(maps.Values(entries))}
}
