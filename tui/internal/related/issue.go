package related

import (
	"context"
	"fmt"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/tui/internal/keys"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Issues is where an issue comes from.
type Issues interface {
	Issue(context.Context, pr.Ref) (related.Discussion, error)
}

// issuePage is an issue, to be read only.
type issuePage struct {
	host      ui.Host
	issues    Issues
	browse    func(url string)
	ref       pr.Ref
	issue     related.Discussion
	err       error
	isLoading bool
	lines     []ui.Line
	pager     ui.Pager // no cursor is shown, so its cursor stands for the top line
}

// NewIssue makes a screen of an issue and its latest comments, and starts to read them.
func NewIssue(host ui.Host, issues Issues, ref pr.Ref, browse func(url string)) ui.Screen {
	page := &issuePage{host: host, issues: issues, browse: browse, ref: ref}
	page.load()
	return page
}

func (p *issuePage) load() {
	p.isLoading = true
	read := func(ctx context.Context) (related.Discussion, error) { return p.issues.Issue(ctx, p.ref) }
	ui.Load(p.host, read, func(issue related.Discussion, err error) {
		p.issue = issue
		p.err = err
		p.isLoading = false
	})
}

func (p *issuePage) Scopes() []keys.Scope { return []keys.Scope{keys.Related, keys.Everywhere} }
func (p *issuePage) Hints() []ui.Hint {
	return ui.Hints(keys.Down, keys.Up, keys.BrowseRelated, keys.Back)
}
func (p *issuePage) HandleMouse(mouse ui.Mouse) { p.pager.Move(mouse.Wheel) }

func (p *issuePage) Handlers() ui.Handlers {
	browse := ui.On(keys.BrowseRelated, func() { p.browse(p.issue.URL) })
	return append(p.pager.Handlers(),
		ui.On(keys.Refresh, p.load),
		browse.OffIf(p.issue.URL == "", "the issue has not been read"),
	)
}

func (p *issuePage) Layout(width, height int) {
	p.lines = nil
	if p.err != nil {
		p.lines = ui.Text(ui.Warn, "! This is a stored copy: "+p.err.Error()).Wrap(width - 2)
	}
	for i, post := range p.issue.Posts {
		if i == 1 && p.issue.Skipped > 0 {
			const cut = "… %s, which %s shows in the browser"
			text := fmt.Sprintf(cut, pr.Plural(p.issue.Skipped, "earlier comment"), p.host.Key(keys.BrowseRelated))
			p.lines = append(p.lines, ui.Line{}, ui.Text(ui.Warn, text))
		}
		p.lines = append(p.lines, ui.Line{}, ui.Text(ui.Bold, post.Author).Add(ui.Faint, " · "+present.Ago(post.At)))
		body := present.Document(p.host, ui.Document{Text: post.Body, Open: true, URL: p.issue.URL}, width-4).Lines
		if len(body) == 0 {
			body = []ui.Line{ui.Text(ui.Faint, "No text.")}
		}
		p.lines = append(p.lines, ui.Prefix(ui.Text(ui.Border, "│ "), body)...)
	}
	p.pager.Count = max(len(p.lines)-(height-titleRows), 0) + 1
	p.pager.Layout(height - titleRows)
}

func (p *issuePage) Draw(width, height int) []ui.Line {
	title := ui.Text(ui.Title, "Issue "+p.ref.String())
	var body []ui.Line
	switch {
	case len(p.issue.Posts) > 0:
		title = ui.JoinWith("  ", title, present.State(p.issue.Brief), ui.Text(ui.Bold, ui.Steady(p.issue.Title)))
		body = ui.Prefix(ui.Space(1), p.lines[p.pager.Cursor.Item:])
	case p.isLoading:
		body = ui.Notice(ui.Faint, "Loading…", "", width, height-titleRows)
	default:
		retry := p.host.Key(keys.Refresh) + " tries again."
		body = ui.Notice(ui.Bad, "This could not be read: "+p.err.Error()+".", retry, width, height-titleRows)
	}
	return ui.Fill(append([]ui.Line{ui.Rule(title, width)}, body...), height)
}
