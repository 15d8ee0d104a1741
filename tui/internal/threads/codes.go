package threads

import (
	"context"
	"maps"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/tui/internal/ui"
)

// contextLines are shown on each side of a thread's own, if there is room.
const contextLines = 6

// codes reads and colours the code of threads, one at a time, and keeps it while the head stays.
type codes struct {
	host    ui.Host
	content Content
	brief   pr.Brief
	read    map[pr.ID]*code
	isBusy  bool
}

func (c *codes) show(brief pr.Brief) {
	if c.read == nil || !c.brief.SameCommits(brief) {
		c.read = map[pr.ID]*code{}
	}
	c.brief = brief
}

func (c *codes) forgetFailures() {
	maps.DeleteFunc(c.read, func(_ pr.ID, read *code) bool { return read.hasFailed })
}

// of is the thread's own hunk until more has been read.
func (c *codes) of(thread *pr.Thread) *code {
	if read := c.read[thread.ID]; read != nil {
		return read
	}
	var caption ui.Line
	if thread.Outdated && thread.Anchor.Line > 0 {
		caption = ui.Text(ui.Faint, "As it was. Reading what became of it…")
	}
	return newCode(caption, thread.Excerpt(), thread.Anchor, nil)
}

// request starts on a thread's code, unless that is done or another is under way. The next frame asks again.
func (c *codes) request(selected *pr.Thread) {
	if c.isBusy || c.read[selected.ID] != nil {
		return
	}
	c.isBusy = true
	reader := codeReader{content: c.content, brief: c.brief, thread: *selected}
	into := c.read
	c.host.Go(func(ctx context.Context) func() {
		read := reader.read(ctx)
		return func() {
			into[reader.thread.ID] = read
			c.isBusy = false
		}
	})
}

// codeReader works out one thread's code, off the UI's goroutine.
type codeReader struct {
	content Content
	brief   pr.Brief
	thread  pr.Thread
}

func (r codeReader) read(ctx context.Context) *code {
	thread := r.thread
	switch {
	case thread.Anchor.Line == 0:
		return &code{caption: ui.Text(ui.Faint, "On the whole file.")}
	case !thread.Outdated && (thread.Commit == r.brief.Head || thread.Anchor.Side == pr.Left):
		return r.inOwnDiff(ctx)
	}
	trace, err := r.content.TraceThread(ctx, r.brief, thread)
	var read *code
	switch {
	case err != nil && thread.Outdated:
		caption := ui.Text(ui.Warn, "? As it was. What became of it is not known: "+err.Error()+".")
		read = r.coloured(caption, thread.Excerpt(), thread.Anchor)
	case err != nil:
		read = r.inOwnDiff(ctx)
	default:
		read = r.coloured(r.caption(trace), trace.Lines, inEarlierVersion(thread.Original))
		read.isTrace = true
		read.omitted = trace.Omitted
		read.now = pr.Anchor{Path: trace.Path, Line: trace.Now}
	}
	read.hasFailed = err != nil
	return read
}

// inEarlierVersion names a thread's lines in a diff whose old side is the commit that it was made on.
func inEarlierVersion(made pr.Anchor) pr.Anchor {
	anchor := pr.Anchor{Path: made.Path, Side: pr.Left, Line: made.Line}
	if made.StartSide == made.Side {
		anchor.StartSide = pr.Left
		anchor.StartLine = made.StartLine
	}
	return anchor
}

// inOwnDiff is the thread's lines in the pull request's own diff, or in its hunk if that cannot be read.
func (r codeReader) inOwnDiff(ctx context.Context) *code {
	anchor := r.thread.Anchor
	lines := r.thread.Excerpt()
	if own, _ := r.content.Changes(ctx, r.brief); own != nil && own.File(anchor.Path) != nil {
		hunks, _ := diff.Parse(own.File(anchor.Path).Patch)
		if around := anchor.Around(hunks, contextLines); around != nil {
			lines = around
		}
	}
	return r.coloured(ui.Line{}, lines, anchor)
}

func (r codeReader) coloured(caption ui.Line, lines []diff.Line, anchor pr.Anchor) *code {
	return newCode(caption, lines, anchor, colour(anchor.Path, lines))
}

var fates = map[diff.Fate]string{
	diff.Untouched:     "Not changed",
	diff.ChangedNearby: "Changed nearby",
	diff.Rewritten:     "Changed",
	diff.Removed:       "Removed",
}

func (r codeReader) caption(trace content.Trace) ui.Line {
	fate := fates[trace.Fate]
	if trace.Path == "" {
		fate = "The file is gone from this path"
	}
	rest := " since the comment at " + r.thread.Commit.Short()
	if trace.Path != "" && trace.Path != r.thread.Original.Path {
		rest += ", and now in " + trace.Path
	}
	if trace.Fate == diff.Untouched && trace.Elsewhere > 0 {
		rest += "; " + pr.Plural(trace.Elsewhere, "line") + " changed elsewhere"
	}
	return ui.Text(ui.Bold, fate).Add(ui.Faint, rest)
}
