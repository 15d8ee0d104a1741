package fakehub

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// post is anything that someone wrote on a pull request.
type post struct {
	pull             *Pull
	id, kind, author string
	body             string
	setBody          func(string)
}

// posts lists the description, then the comments, the reviews and the threads' comments.
func (p *Pull) posts() []post {
	posts := []post{{p, p.id, "PullRequest", p.Author, p.Body, func(body string) { p.Body = body }}}
	for _, event := range p.events {
		if event["__typename"] == "IssueComment" {
			author, _ := event["author"].(object)["login"].(string)
			set := func(body string) { event["body"] = body }
			posts = append(posts, post{p, event["id"].(string), "IssueComment", author, event["body"].(string), set})
		}
	}
	for _, r := range p.reviews {
		posts = append(posts, post{p, r.id, "PullRequestReview", r.author, r.body, func(body string) { r.body = body }})
	}
	for _, thread := range p.threads {
		for _, c := range thread.comments {
			set := func(body string) { c.body = body }
			posts = append(posts, post{p, c.id, "PullRequestReviewComment", c.review.author, c.body, set})
		}
	}
	return posts
}

func (h *Hub) post(id string) (post, bool) {
	for _, pull := range h.pulls {
		for _, found := range pull.posts() {
			if found.id == id {
				return found, true
			}
		}
	}
	return post{}, false
}

func (p *Pull) postWith(text string) post {
	for _, found := range p.posts() {
		if strings.Contains(found.body, text) {
			return found
		}
	}
	panic("fakehub: no post says " + text)
}

// Edit gives a new body to the first post that holds a text, as its author would in the browser.
func (p *Pull) Edit(text, body string) *Pull {
	p.postWith(text).edit(body)
	return p
}

func (found post) edit(body string) {
	p := found.pull
	found.setBody(body)
	p.updated = p.repo.hub.now()
	if p.editedAt == nil {
		p.editedAt = map[string]time.Time{}
	}
	p.editedAt[found.id] = p.updated
}

// editable tells when a post was edited, and the same of its last comment if it is a review.
func (p *Pull) editable(id string) object {
	var comments []object
	for _, thread := range p.threads {
		for _, c := range thread.comments {
			if c.review.id == id {
				comments = append(comments, p.editable(c.id))
			}
		}
	}
	shape := object{"comments": nodes(comments[max(len(comments)-1, 0):]...)}
	if at, ok := p.editedAt[id]; ok {
		shape["lastEditedAt"] = at
	}
	return shape
}

// React adds reactions, such as THUMBS_UP, to the first post that holds a text.
func (p *Pull) React(text, content string, logins ...string) *Pull {
	for _, login := range logins {
		p.repo.hub.react(p.postWith(text).id, reaction{content, login}, true)
	}
	return p
}

type reaction struct{ content, login string }

func (h *Hub) react(id string, r reaction, present bool) {
	if h.reactions == nil {
		h.reactions = map[string][]reaction{}
	}
	h.reactions[id] = slices.DeleteFunc(h.reactions[id], func(other reaction) bool { return other == r })
	if present {
		h.reactions[id] = append(h.reactions[id], r)
	}
}

// reactable is the part of a post's shape that tells of its reactions.
func (h *Hub) reactable(id string) object {
	contents := []string{"THUMBS_UP", "THUMBS_DOWN", "LAUGH", "HOORAY", "CONFUSED", "HEART", "ROCKET", "EYES"}
	return object{"reactionGroups": each(contents, func(content string) object {
		count := 0
		for _, r := range h.reactions[id] {
			if r.content == content {
				count++
			}
		}
		isMine := slices.Contains(h.reactions[id], reaction{content, h.Viewer})
		return object{"content": content, "viewerHasReacted": isMine, "reactors": object{"totalCount": count}}
	})}
}

// authoringOperations answers the queries and mutations of an author's edits, and of the editor.
var authoringOperations = map[string]func(*Hub, variables) (object, *refusal){
	"Post":               (*Hub).answerPost,
	"SavedReplies":       (*Hub).answerSavedReplies,
	"MentionableTeams":   (*Hub).answerTeams,
	"Mentionable":        inRepo((*Repo).mentionable),
	"RecentNumbers":      inRepo((*Repo).recentNumbers),
	"Numbered":           inRepo((*Repo).numberedPull),
	"Branches":           inRepo((*Repo).branchPage),
	"EditPull":           onPost("EditPull", "pullRequestId", editPull),
	"EditIssueComment":   onPost("EditIssueComment", "id", editBody),
	"EditReview":         onPost("EditReview", "pullRequestReviewId", editBody),
	"DeleteIssueComment": onPost("DeleteIssueComment", "id", deleteIssueComment),
	"DismissReview":      onPost("DismissReview", "pullRequestReviewId", dismissReview),
	"AddReaction":        onPost("AddReaction", "subjectId", setReaction(true)),
	"RemoveReaction":     onPost("RemoveReaction", "subjectId", setReaction(false)),
}

func (h *Hub) authoring(operation string, v variables) (object, *refusal) {
	return authoringOperations[operation](h, v)
}

func (h *Hub) answerPost(v variables) (object, *refusal) {
	found, ok := h.post(v.ID)
	if !ok {
		return nil, errNotFound
	}
	node := h.reactable(found.id).with(found.pull.editable(found.id)).with(object{
		"__typename": found.kind, "body": found.body,
		"author": actor(found.author), "viewerDidAuthor": found.author == h.Viewer,
	})
	if found.kind == "PullRequest" {
		node["title"] = found.pull.Title
	}
	return object{"node": node}, nil
}

func (h *Hub) answerSavedReplies(variables) (object, *refusal) {
	replies := each(slices.Sorted(maps.Keys(h.SavedReplies)), func(title string) object {
		return object{"title": title, "body": h.SavedReplies[title]}
	})
	return object{"me": object{"savedReplies": nodes(replies...)}}, nil
}

func (h *Hub) answerTeams(v variables) (object, *refusal) {
	var teams []object
	for _, name := range h.mentioned(v.Owner+"/", v.Text) {
		if strings.HasPrefix(name, v.Owner+"/") {
			teams = append(teams, object{"combinedSlug": name})
		}
	}
	return object{"repositoryOwner": object{"teams": nodes(teams...)}}, nil
}

// mentioned lists the authors and reviewers whose names hold a text, in the repositories that begin with a prefix.
func (h *Hub) mentioned(prefix, text string) (names []string) {
	for _, p := range h.pulls {
		if strings.HasPrefix(p.repo.Name, prefix) {
			names = append(append(names, p.Author), p.Requested...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !strings.Contains(name, text) })
}

func inRepo(answer func(*Repo, variables) object) func(*Hub, variables) (object, *refusal) {
	return func(h *Hub, v variables) (object, *refusal) {
		repo := h.repo(v.Owner, v.Name)
		if repo == nil {
			return nil, errNotFound
		}
		return object{"repository": answer(repo, v)}, nil
	}
}

func (r *Repo) mentionable(v variables) object {
	isNoUser := func(name string) bool { return strings.ContainsAny(name, "/[") }
	users := slices.DeleteFunc(r.hub.mentioned(r.Name, v.Text), isNoUser)
	return object{"mentionableUsers": page(users, "", 100, actor)}
}

func (p *Pull) numberAndTitle() object { return object{"number": p.Number, "title": p.Title} }

func (r *Repo) recentNumbers(variables) object {
	newestFirst := func(a, b *Pull) int { return b.updated.Compare(a.updated) }
	recent := slices.SortedStableFunc(slices.Values(r.pulls), newestFirst)
	return object{"issues": nodes(), "pullRequests": page(recent, "", 50, (*Pull).numberAndTitle)}
}

func (r *Repo) numberedPull(v variables) object {
	if p := r.pull(v.Number); p != nil {
		return object{"issueOrPullRequest": p.numberAndTitle()}
	}
	return object{}
}

func (r *Repo) branchPage(v variables) object {
	return object{"refs": page(slices.Sorted(maps.Keys(r.branches)), v.After, 100, named)}
}

// postChange does a mutation with its input, and returns the text to record of it.
type postChange func(found post, input map[string]string) (string, *refusal)

func onPost(operation, idField string, change postChange) func(*Hub, variables) (object, *refusal) {
	return func(h *Hub, v variables) (object, *refusal) {
		input := map[string]string{}
		for name, value := range v.all["input"].(map[string]any) {
			input[name], _ = value.(string)
		}
		found, ok := h.post(input[idField])
		if !ok {
			return nil, errNotFound
		}
		text, refused := change(found, input)
		if refused != nil {
			return nil, refused
		}
		h.writes = append(h.writes, Write{Action: operation, By: h.Viewer, Number: found.pull.Number, Body: text})
		return object{"result": object{}}, nil
	}
}

func editPull(found post, input map[string]string) (string, *refusal) {
	p := found.pull
	var changed []string
	if base, ok := input["baseRefName"]; ok {
		if p.repo.branches[base] == nil {
			return "", &refusal{message: "Proposed base branch '" + base + "' was not found"}
		}
		p.Retarget(base)
		changed = append(changed, "base="+base)
	}
	if title, ok := input["title"]; ok {
		p.event("RenamedTitleEvent", p.repo.hub.Viewer, object{"previousTitle": p.Title, "currentTitle": title})
		p.Title = title
		changed = append(changed, "title="+title)
	}
	if body, ok := input["body"]; ok {
		p.Body = body
		changed = append(changed, "body="+body)
	}
	p.updated = p.repo.hub.now()
	return strings.Join(changed, " "), nil
}

func editBody(found post, input map[string]string) (string, *refusal) {
	if strings.TrimSpace(input["body"]) == "" {
		return "", &refusal{message: "Body can't be blank"}
	}
	found.edit(input["body"])
	return input["body"], nil
}

func deleteIssueComment(found post, _ map[string]string) (string, *refusal) {
	p := found.pull
	p.events = slices.DeleteFunc(p.events, func(event object) bool { return event["id"] == found.id })
	p.updated = p.repo.hub.now()
	return "", nil
}

func dismissReview(found post, input map[string]string) (string, *refusal) {
	p := found.pull
	r := p.reviews[slices.IndexFunc(p.reviews, func(r *review) bool { return r.id == found.id })]
	if r.state != "APPROVED" && r.state != "CHANGES_REQUESTED" {
		return "", &refusal{message: "Can not dismiss a " + strings.ToLower(r.state) + " pull request review"}
	}
	p.event("ReviewDismissedEvent", p.repo.hub.Viewer, object{
		"previousReviewState": r.state, "dismissalMessage": input["message"],
		"review": object{"id": r.id, "author": actor(r.author)},
	})
	r.state = "DISMISSED"
	return input["message"], nil
}

func setReaction(present bool) postChange {
	return func(found post, input map[string]string) (string, *refusal) {
		h := found.pull.repo.hub
		h.react(found.id, reaction{input["content"], h.Viewer}, present)
		return input["content"], nil
	}
}

// Advance adds a commit to a branch, and leaves the pull requests into it where they are.
func (r *Repo) Advance(branch string, change Files) {
	r.branches[branch] = r.hub.commit(r.branches[branch], change, "founder", "Move on")
}

// inputMessage is a commit's message. A dismissal's is a bare string, which onPost reads for itself.
type inputMessage struct{ Headline, Body string }

func (m *inputMessage) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return nil
	}
	type plain inputMessage
	return json.Unmarshal(data, (*plain)(m))
}
