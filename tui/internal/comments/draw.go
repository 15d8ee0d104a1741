package comments

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"revq/internal/rules/pr"
	"revq/internal/rules/turn"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// Extent is how much of a message is drawn, unless the user has opened it.
type Extent uint8

// The extents.
const (
	Quiet      Extent = iota // details are shut, and what a bot says is cut short
	AllProse                 // details are shut
	Everything               // even if it is minimised
)

// Setting is what the place of a message adds to how it is drawn.
type Setting struct {
	Extent      Extent
	FindingRows int      // that a bot's finding may take while it is Quiet; two, if this is fewer
	Marks       ui.Line  // to follow the byline
	Replaced    []string // the lines that a suggestion in it would replace, if they are at hand
}

// Comment draws a comment of a thread: its byline, and what it says.
func (b *Board) Comment(comment pr.Comment, setting Setting, width int) []ui.Line {
	m := OfComment(comment)
	if setting.Extent != Everything && b.IsMinimized(m) {
		return []ui.Line{ui.JoinWith(" · ", Minimized(m), setting.Marks).Clip(width)}
	}
	byline := present.Byline(comment)
	if comment.IsNew(b.lastVisit) {
		byline = byline.Add(ui.Title, " · new")
	}
	return append([]ui.Line{ui.JoinWith(" · ", byline, setting.Marks).Clip(width)}, b.Body(m, setting, width)...)
}

// IsMinimized reports whether a message is drawn as the one line of Minimized.
func (b *Board) IsMinimized(m *Message) bool { return m.Minimized != "" && !b.folds.opened[m.ID] }

// Minimized stands for a message that a maintainer has hidden.
func Minimized(m *Message) ui.Line {
	return ui.Text(ui.Faint, "▸ "+m.Author+" · hidden as "+m.Minimized+" · "+present.Ago(m.At))
}

// Body draws what a message says, and the reactions to it.
func (b *Board) Body(m *Message, setting Setting, width int) []ui.Line {
	if b.folds.opened[m.ID] {
		setting.Extent = Everything
	}
	lines, hasMore := b.finding(m, setting, width)
	if !hasMore {
		isOpen := setting.Extent == Everything
		doc := ui.Document{Text: m.Body, Open: isOpen, Replaced: setting.Replaced, URL: b.detail.URL}
		drawn := present.Document(b.host, doc, width)
		lines = drawn.Lines
		hasMore = drawn.HasDetails
	}
	if m.IsBot && m.Kind == pr.CommentPost && setting.Extent == Quiet {
		if start, isCut := opening(lines); isCut {
			lines = start
			hasMore = true
		}
	}
	b.folds.hasMore[m.ID] = hasMore
	if len(m.Reactions) == 0 {
		return lines
	}
	return slices.Concat(lines, reactions(m.Reactions).Wrap(width))
}

// opening is the first rows of a long text that have anything in them, and a count of the rest.
func opening(lines []ui.Line) (start []ui.Line, isCut bool) {
	const shown, longestWhole = 3, 5
	written := 0
	for _, line := range lines {
		if strings.TrimSpace(line.String()) == "" {
			continue
		}
		written++
		if written <= shown {
			start = append(start, line)
		}
	}
	rest := ui.Text(ui.Accent, "▸ ").Add(ui.Faint, pr.Plural(written-shown, "more line"))
	return append(start, rest), written > longestWhole
}

// finding draws a bot's finding in a line or two. It reports false if the message is to be drawn whole.
func (b *Board) finding(m *Message, setting Setting, width int) (lines []ui.Line, isCut bool) {
	most := max(setting.FindingRows, 2)
	if setting.Extent != Quiet || !m.isFinding() || strings.TrimSpace(m.Body) == "" {
		return nil, false
	}
	width = min(width, present.Prose)
	gist := b.Gist(m)
	lines = ui.Text(ui.Plain, gist).Wrap(width)
	if gist == b.digestOf(m).words && len(lines) <= most {
		return nil, false
	}
	more := ui.Text(ui.Faint, " ▸ more")
	last := min(len(lines), most) - 1
	rest := ui.JoinWith(" ", lines[last:]...)
	return append(lines[:last], ui.Join(rest.Clip(width-more.Width()), more)), true
}

func reactions(all pr.Reactions) ui.Line {
	var parts []ui.Line
	for _, reaction := range all {
		style := ui.Faint
		if reaction.Mine {
			style = ui.Accent
		}
		parts = append(parts, ui.Text(style, reaction.Emoji.Name()+" ("+whoReacted(reaction)+")"))
	}
	return ui.Join(ui.Text(ui.Faint, "reactions: "), ui.JoinWith("  ", parts...))
}

func whoReacted(reaction pr.Reaction) string {
	switch {
	case !reaction.Mine:
		return strconv.Itoa(reaction.Count)
	case reaction.Count == 1:
		return "you"
	}
	return fmt.Sprintf("you and %d", reaction.Count-1)
}

// DraftBody draws a draft as it would be posted.
func (b *Board) DraftBody(draft *pr.Draft, replaced []string, width int) []ui.Line {
	doc := ui.Document{Text: draft.Body, Open: true, Replaced: replaced, URL: b.detail.URL}
	return present.Document(b.host, doc, width).Lines
}

// DraftReply draws a draft in its thread.
func (b *Board) DraftReply(draft *pr.Draft, replaced []string, width int) []ui.Line {
	return append([]ui.Line{ui.Text(ui.Warn, "your draft reply")}, b.DraftBody(draft, replaced, width)...)
}

// Folded is a thread in one line.
func (b *Board) Folded(thread *pr.Thread) ui.Line {
	first := OfComment(thread.Comments[0])
	text := pr.Plural(len(thread.Comments), "comment") + " · " + first.Author + ": " + b.Gist(first)
	if state := present.ThreadState(*thread); state != "" {
		text = state + " · " + text
	}
	return ui.Text(ui.Faint, "▸ "+text)
}

// HasNews reports whether someone has written in a thread since the user last looked.
func (b *Board) HasNews(thread *pr.Thread) bool {
	return slices.ContainsFunc(thread.Comments, func(c pr.Comment) bool { return c.IsNew(b.lastVisit) })
}

// Tally counts threads by what they ask of the user.
func Tally(threads []turn.RankedThread) ui.Line {
	counts := map[turn.ThreadRank]int{}
	for _, thread := range threads {
		counts[thread.Rank]++
	}
	var parts []ui.Line
	add := func(rank turn.ThreadRank, style ui.Style, words string) {
		if counts[rank] > 0 {
			parts = append(parts, ui.Text(style, fmt.Sprint(counts[rank], " ", words)))
		}
	}
	add(turn.WaitsForMe, ui.Title, "for you")
	add(turn.OfPeople, ui.Plain, "open")
	add(turn.OfBots, ui.Plain, "from bots")
	add(turn.Resolved, ui.Faint, "resolved")
	return ui.JoinWith(" · ", parts...)
}
