package fakehub

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Stack makes a stack of GitHub's own, bottom first.
func (r *Repo) Stack(layers ...*Pull) {
	for _, p := range layers {
		p.stack = layers
	}
}

type issue struct {
	title, author, body string
	created             time.Time
}

// Issue adds an open issue. A pull request closes it by saying so in its description.
func (r *Repo) Issue(number int, author, title, body string) {
	if r.issues == nil {
		r.issues = map[int]issue{}
	}
	r.issues[number] = issue{title: title, author: author, body: body, created: r.hub.now()}
}

// Branch makes a branch that has moved on from main by one change.
func (r *Repo) Branch(name string, change Files) {
	r.branches[name] = r.hub.commit(r.branches["main"], change, "founder", "Prepare "+name)
}

// MarkMerged ends a pull request as merged, and leaves its base where it is.
func (p *Pull) MarkMerged(by string) *Pull {
	p.state = "MERGED"
	p.event("MergedEvent", by, object{"mergeRefName": p.Base, "subjectCommit": p.Head.brief()})
	return p
}

// relatedQuery answers the queries of related.graphql.
func (h *Hub) relatedQuery(operation string, v variables) (data object, isAnswered bool) {
	if operation == "Items" {
		return v.aliases(func(n string) object {
			repo := h.repo(v.all["owner_"+n].(string), v.all["name_"+n].(string))
			if repo == nil {
				return nil
			}
			return object{"item": repo.item(int(v.all["number_"+n].(float64)))}
		}), true
	}
	repo := h.repo(v.Owner, v.Name)
	if repo == nil {
		return nil, false
	}
	switch p := repo.pull(v.Number); {
	case operation == "Adjacent":
		data = object{
			"below": repo.openPulls(func(p *Pull) bool { return p.Branch == v.all["base"] }),
			"above": repo.openPulls(func(p *Pull) bool { return p.Base == v.Branch }),
		}
	case operation == "CommitPulls":
		data = v.aliases(func(n string) object { return repo.commitPulls(v.all["at_"+n].(string)) })
	case operation == "Issue":
		data = object{"issue": repo.issueShape(v.Number)}
	case operation == "Stack" && p != nil:
		data = object{"pullRequest": object{"id": p.id, "stack": p.stackShape()}}
	case operation == "Closers" && p != nil:
		data = object{"pullRequest": object{"closingIssuesReferences": p.closingIssues()}}
	default:
		return nil, false
	}
	return object{"repository": data}, true
}

func (r *Repo) item(number int) object {
	if p := r.pull(number); p != nil {
		return p.brief().with(object{"__typename": "PullRequest"})
	}
	return r.issueShape(number)
}

func (r *Repo) issueShape(number int) object {
	found, exists := r.issues[number]
	if !exists {
		return nil
	}
	return object{
		"__typename": "Issue", "id": fmt.Sprint("I_", number), "number": number, "issueState": "OPEN",
		"state": "OPEN", "body": found.body, "comments": nodes(),
		"title": found.title, "author": actor(found.author), "createdAt": found.created,
		"url":        fmt.Sprintf("%s/%s/issues/%d", r.hub.Web, r.Name, number),
		"repository": object{"nameWithOwner": r.Name},
	}
}

func (r *Repo) openPulls(isWanted func(*Pull) bool) object {
	var found []object
	for _, p := range r.pulls {
		if p.state == "OPEN" && isWanted(p) {
			found = append(found, p.brief())
		}
	}
	return nodes(found...)
}

func (r *Repo) commitPulls(prefix string) object {
	hasID := func(c *Commit) bool { return strings.HasPrefix(string(c.ID), prefix) }
	for _, p := range r.pulls {
		if slices.ContainsFunc(p.commits(), hasID) {
			return object{"associatedPullRequests": nodes(p.brief())}
		}
	}
	return nil
}

func (p *Pull) stackShape() object {
	if p.stack == nil {
		return nil
	}
	var entries []object
	for i, layer := range p.stack {
		entries = append(entries, object{"position": i + 1, "pullRequest": layer.brief()})
	}
	return object{"baseRefName": p.stack[0].Base, "size": len(entries), "entries": nodes(entries...)}
}

var closingWords = regexp.MustCompile(`(?i)\b(?:closes|fixes) #(\d+)`)

func (p *Pull) closes(number int) bool {
	matches := closingWords.FindAllStringSubmatch(p.Body, -1)
	return slices.ContainsFunc(matches, func(match []string) bool { return match[1] == fmt.Sprint(number) })
}

func (p *Pull) closingIssues() object {
	var found []object
	for number := range p.repo.issues {
		if p.closes(number) {
			closers := p.repo.openPulls(func(other *Pull) bool { return other.closes(number) })
			found = append(found, p.repo.item(number).with(object{"closedByPullRequestsReferences": closers}))
		}
	}
	return nodes(found...)
}
