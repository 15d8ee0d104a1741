package around

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// Scopes implements ui.Screen.
func (v *viewer) Scopes() []keys.Scope {
	return []keys.Scope{keys.Files, keys.AnyPull, keys.Reading, keys.Everywhere}
}

// BorrowsKeys implements ui.Borrower.
func (*viewer) BorrowsKeys() {}

// Hints implements ui.Screen.
func (v *viewer) Hints() []ui.Hint {
	link := ui.Hint{Action: keys.Copy, Word: "copy link"}
	switch {
	case v.err != nil:
		return ui.Hints(keys.Back, keys.Browse, keys.Refresh, keys.AnyFile)
	case v.anchor != noAnchor:
		return []ui.Hint{link, {Action: keys.CopyCode}, {Action: keys.Back, Word: "cancel"}}
	}
	return []ui.Hint{
		{Action: keys.Back}, {Action: keys.Search}, {Action: keys.NextMatch}, {Action: keys.ShowFiles, Word: "diff"},
		{Action: keys.Blame}, {Action: keys.FindName}, link, {Action: keys.OpenInEditor}, {Action: keys.AnyFile},
	}
}

// Handlers implements ui.Screen.
func (v *viewer) Handlers() ui.Handlers {
	const readOnly = "this file is only for reading; comments go on the lines of the diff"
	handlers := append(v.pager.Handlers(),
		ui.On(keys.AnyFile, func() { v.PickFile(v.detail) }),
		ui.On(keys.Refresh, v.load).OffIf(v.err == nil, "a file of a commit does not change"),
		ui.On(keys.ShowFiles, v.showInDiff).OffIf(v.change == nil, "the pull request does not change this file"),
		ui.On(keys.Comment, func() {}).OffIf(true, readOnly),
		ui.On(keys.Suggest, func() {}).OffIf(true, readOnly),
		ui.On(keys.SelectLines, v.toggleSelection).Unless(v.checkLines),
		ui.On(keys.Search, v.askToSearch).Unless(v.checkLines),
		ui.On(keys.NextMatch, func() { v.searchOn(1) }).Unless(v.checkQuery),
		ui.On(keys.PrevMatch, func() { v.searchOn(-1) }).Unless(v.checkQuery),
		ui.On(keys.Blame, v.blameLine).Unless(v.checkLines),
		ui.On(keys.FindName, v.findName).Unless(v.checkLines),
	)
	if v.anchor != noAnchor {
		return append(handlers, ui.On(keys.Back, v.toggleSelection))
	}
	return handlers
}

// HandleMouse implements ui.MouseHandler.
func (v *viewer) HandleMouse(mouse ui.Mouse) {
	mouse.Y-- // the title
	v.pager.HandleMouse(mouse)
}

func (v *viewer) checkLines() error {
	if len(v.lines) == 0 {
		return errors.New("no line is shown here")
	}
	return nil
}

func (v *viewer) toggleSelection() {
	if v.anchor == noAnchor {
		v.anchor = v.pager.Cursor.Item
	} else {
		v.anchor = noAnchor
	}
}

func (v *viewer) showInDiff() {
	v.ShowLine(v.change.Path, v.side, min(v.pager.Cursor.Item+1, len(v.lines)))
}

func (v *viewer) cursorLink() pr.Permalink {
	return linkTo(v.detail, v.link.Commit, v.link.Path, v.pager.Cursor.Item+1)
}

func (v *viewer) blameLine() {
	v.Blame(v.detail, BlameLine{Permalink: v.cursorLink(), Label: "This line"})
}

func (v *viewer) findName() {
	v.FindName(v.detail, Origin{Permalink: v.cursorLink(), Text: v.lines[v.pager.Cursor.Item], Entry: v.entry})
}

// search is what the viewer last looked for.
type search struct {
	query   string
	matches []int // nil until the file has been searched
	line    int   // of the match last shown
	offset  int   // where that line's window starts
}

func (v *viewer) checkQuery() error {
	if v.search.query == "" {
		return fmt.Errorf("nothing has been searched for; %s searches", v.host.Key(keys.Search))
	}
	return v.checkLines()
}

func (v *viewer) askToSearch() {
	dialog.Ask(v.host, "Search:", "", func(query string) {
		v.search = search{query: query}
		v.searchOn(0)
	})
}

// searchOn goes to the first match after the cursor's line, before it, or for 0 from that line on.
func (v *viewer) searchOn(direction int) {
	if v.search.matches != nil {
		v.showMatch(direction)
		return
	}
	query, lines := v.search.query, v.lines
	v.host.Go(func(context.Context) func() {
		matches := []int{}
		for i, line := range lines {
			if ui.Holds(line, query) {
				matches = append(matches, i)
			}
		}
		return func() {
			if v.search.query == query {
				v.search.matches = matches
				v.showMatch(direction)
			}
		}
	})
}

func (v *viewer) showMatch(direction int) {
	matches := v.search.matches
	if len(matches) == 0 {
		v.host.Flash("No match for '" + v.search.query + "'.")
		return
	}
	at, _ := slices.BinarySearch(matches, v.pager.Cursor.Item+max(direction, 0))
	at = (at + min(direction, 0) + len(matches)) % len(matches)
	v.search.showIn(matches[at], v.lines[matches[at]])
	v.pager.Show(matches[at])
	v.host.Flash(fmt.Sprintf("Match %d of %d.", at+1, len(matches)))
}

// showIn moves the window of a long line to its first match.
func (s *search) showIn(index int, line string) {
	const lead = 40 // bytes before the match
	offset := max(strings.Index(line, s.query), strings.Index(strings.ToLower(line), s.query))
	s.line = index
	s.offset = 0
	if len(line) > longLine {
		s.offset = max(offset-lead, 0)
	}
}
