package files

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"

	"revq/internal/rules/diff"
	"revq/internal/rules/markup"
	"revq/internal/rules/pr"
)

const largestRendered = 4_000_000 // bytes, of either side

// markdownView shows a Markdown file rendered, piece by piece. Each of its lines is a whole piece, and
// is numbered as the first line of that piece that changed, so that a comment on it goes there.
type markdownView struct {
	fileNumbering
	pieces []diff.Line
	alone  []string // for each, what is rendered
	titles []string // for each that changed, the last heading before it
	text   *textView
}

func (v *markdownView) sections(bool) (sections []*section) {
	const usualContext, linesInAPiece = 1, 3
	context := usualContext + v.text.extraContext/linesInAPiece
	start, end := 0, 0
	for i, piece := range v.pieces {
		if piece.Op == diff.Keep {
			continue
		}
		if len(sections) == 0 || i-context > end+1 { // a title would take the room of one piece
			start = max(i-context, 0)
			sections = append(sections, &section{title: v.titles[i]})
		}
		end = min(i+context+1, len(v.pieces))
		sections[len(sections)-1].lines = v.pieces[start:end]
		sections[len(sections)-1].rendered = v.alone[start:end]
	}
	return sections
}

func (*markdownView) remarks(shown []*section) []remark {
	if len(shown) == 0 {
		return []remark{{text: "Only blank lines or the ends of lines have changed."}}
	}
	return []remark{{text: "Rendered: comments, tags and addresses show only in the source."}}
}

func (*markdownView) checkSuggestion(rawKey string) error {
	return pr.Refuse("a suggestion replaces lines of the source; press %s to see those first", rawKey)
}

// unreadMarkdown is a Markdown file whose two sides have yet to be fetched.
type unreadMarkdown struct {
	noLines
	source *diff.File
	text   *textView
}

func (*unreadMarkdown) remarks([]*section) []remark { return []remark{{text: "Reading the file…"}} }

func (*unreadMarkdown) fallback(err error) string { return "Not rendered: " + err.Error() + "." }

func (v *unreadMarkdown) load(ctx context.Context, read blobReader) (view, error) {
	sides, err := read.texts(ctx, v.source.Old.ID, v.source.New.ID)
	if err != nil {
		return nil, err
	}
	if max(len(sides[0]), len(sides[1])) > largestRendered {
		return nil, errors.New("the file is larger than " + diff.FormatSize(largestRendered))
	}
	hunks, err := diff.Parse(v.source.Patch)
	if err != nil {
		return nil, err
	}
	finished := compareMarkdown(markup.Split(sides[0]), markup.Split(sides[1]), patchLinesOf(hunks))
	finished.text = v.text
	return finished, nil
}

func compareMarkdown(before, after *markup.File, inPatch patchLines) *markdownView {
	v := &markdownView{pieces: diff.Align(oneLineEach(before), oneLineEach(after))}
	pieces := make([]markup.Piece, len(v.pieces))
	v.titles = make([]string, len(v.pieces))
	title := func() string { return "@@" }
	for i := range v.pieces {
		line := &v.pieces[i]
		if line.Old > 0 {
			pieces[i] = before.Pieces[line.Old-1]
			line.Old = inPatch.choose(pr.Left, pieces[i])
		}
		if line.New > 0 {
			pieces[i] = after.Pieces[line.New-1]
			line.New = inPatch.choose(pr.Right, pieces[i])
		}
		line.Text = pieces[i].Text
		if line.Op != diff.Keep {
			v.titles[i] = title()
		}
		if line.New > 0 && strings.HasPrefix(line.Text, "#") {
			title = sync.OnceValue(func() string { return "@@ " + markup.Gist(line.Text) }) // few are needed
		}
	}
	for _, pair := range diff.Pairs(v.pieces) {
		if pair.IsEdit {
			pieces[pair.Old], pieces[pair.New] = markup.Abridge(pieces[pair.Old], pieces[pair.New])
		}
	}
	for i, line := range v.pieces {
		file := after
		if line.Op == diff.Delete {
			file = before
		}
		v.alone = append(v.alone, file.Standalone(pieces[i]))
	}
	return v
}

func oneLineEach(file *markup.File) string {
	var lines strings.Builder
	for _, piece := range file.Pieces {
		lines.WriteString(strconv.Quote(piece.Text) + "\n")
	}
	return lines.String()
}

// patchLines says what happened to each line that the patch shows.
type patchLines map[lineKey]diff.Op

func patchLinesOf(hunks []diff.Hunk) patchLines {
	lines := patchLines{}
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			lines[lineKey{pr.Left, line.Old}] = line.Op
			lines[lineKey{pr.Right, line.New}] = line.Op
		}
	}
	return lines
}

// choose gives the first line of a piece that changed, or else the first that GitHub takes a comment on.
func (p patchLines) choose(side pr.Side, piece markup.Piece) int {
	chosen := piece.First
	isInPatch := false
	for number := piece.First; number <= piece.Last; number++ {
		switch op, found := p[lineKey{side, number}]; {
		case found && op != diff.Keep:
			return number
		case found && !isInPatch:
			chosen = number
			isInPatch = true
		}
	}
	return chosen
}
