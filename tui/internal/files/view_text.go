package files

import (
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// textView shows a file's patch, hunk by hunk.
type textView struct {
	fileNumbering
	patch string

	// These are set by parse.
	isParsed    bool
	hunks       []diff.Hunk
	parseErr    error
	hasMixedEOL bool
	plain       []*section // the hunks as they are, kept since one key can rebuild every file

	lowered string // the patch, for a search; empty if it is long

	content      *string // the whole new side, once more context has been asked for
	extraContext int     // lines, beyond the usual
	keepSpace    bool    // show changes of whitespace, even if the user hides them

	folds       *fileFolds // nil if it has none
	isCondensed bool       // they are in effect
}

// parse reads the patch, once.
func (v *textView) parse() {
	if v.isParsed {
		return
	}
	v.isParsed = true
	v.hunks, v.parseErr = diff.Parse(v.patch)
	hasCRLF := strings.Contains(v.patch, "\r\n") || strings.HasSuffix(v.patch, "\r")
	v.plain = hunkSections(v.hunks)
	v.hasMixedEOL = hasCRLF && slices.ContainsFunc(v.hunks, hasBareLF)
}

func hasBareLF(hunk diff.Hunk) bool {
	return slices.ContainsFunc(hunk.Lines, func(line diff.Line) bool {
		return !line.NoEOL && !strings.HasSuffix(line.Text, "\r")
	})
}

func (v *textView) sections(hideSpace bool) []*section {
	if v.isCondensed {
		return v.folds.sections(v.content, v.extraContext)
	}
	v.parse()
	isWidened := v.content != nil && v.extraContext > 0
	hideSpace = hideSpace && !v.keepSpace
	if !isWidened && !hideSpace {
		return v.plain
	}
	hunks := v.hunks
	if isWidened {
		hunks = diff.Widen(hunks, *v.content, diff.Context+v.extraContext)
	}
	if hideSpace {
		hunks = diff.IgnoreSpace(hunks)
	}
	return hunkSections(hunks)
}

func hunkSections(hunks []diff.Hunk) []*section {
	sections := make([]*section, len(hunks))
	for i, hunk := range hunks {
		sections[i] = &section{title: hunk.Header(), lines: hunk.Lines}
	}
	return sections
}

func (v *textView) remarks(shown []*section) []remark {
	if len(v.hunks) > 0 && len(shown) == 0 {
		return []remark{{text: "Only whitespace has changed."}}
	}
	return nil
}

func (*textView) checkSuggestion(string) error { return nil }

// newSideLines gives the texts of the lines that an anchor covers. It has none for an anchor on the old side.
func newSideLines(hunks []diff.Hunk, anchor pr.Anchor) []string {
	if anchor.Side != pr.Right {
		return nil
	}
	first, last := anchor.First(), anchor.Line
	var texts []string
	for _, hunk := range hunks {
		if hunk.NewStart > last || hunk.NewStart+len(hunk.Lines) <= first {
			continue
		}
		// A line is at least as far into its hunk as its number says.
		for _, line := range hunk.Lines[max(first-hunk.NewStart, 0):] {
			if line.New > last {
				break
			}
			if line.New > 0 && line.New >= first {
				texts = append(texts, strings.TrimSuffix(line.Text, "\r"))
			}
		}
	}
	return texts
}
