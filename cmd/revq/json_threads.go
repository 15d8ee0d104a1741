package main

import (
	"time"

	"revq/internal/rules/pr"
)

type threadJSON struct {
	ID       pr.ID               `json:"id"`
	Path     string              `json:"path"`
	Line     *int                `json:"line"`
	Resolved bool                `json:"resolved"`
	Outdated bool                `json:"outdated"`
	Bot      bool                `json:"bot"`
	Comments []threadCommentJSON `json:"comments"`
}

type threadCommentJSON struct {
	Author  string    `json:"author"`
	Body    string    `json:"body"`
	At      time.Time `json:"at"`
	Pending bool      `json:"pending"`
}

func newThreadJSON(thread pr.Thread) threadJSON {
	out := threadJSON{
		ID:       thread.ID,
		Path:     thread.Anchor.Path,
		Resolved: thread.Resolved,
		Outdated: thread.Outdated,
		Bot:      thread.IsBotsOnly(),
		Comments: each(thread.Comments, newThreadCommentJSON),
	}
	if thread.Anchor.Line > 0 {
		out.Line = &thread.Anchor.Line
	}
	return out
}

func newThreadCommentJSON(comment pr.Comment) threadCommentJSON {
	return threadCommentJSON{Author: comment.Author, Body: comment.Body, At: comment.At, Pending: comment.Pending}
}
