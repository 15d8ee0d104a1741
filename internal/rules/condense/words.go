package condense

import (
	"fmt"
	"path"
	"strings"

	"revq/internal/rules/pr"
)

func (k Kind) String() string {
	switch k {
	case Substitution:
		return "replaced"
	case Repeat:
		return "repeated"
	case Copy:
		return "copied"
	case Moved:
		return "moved"
	case Indented:
		return "indented"
	case Layout:
		return "layout"
	case Read:
		return "read"
	}
	return "generated"
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// relativeTo writes a place for someone who is in a file.
func (p Place) relativeTo(file string) string {
	if p.Path == file {
		return fmt.Sprintf("line %d", p.Line)
	}
	p.Path = nameBeside(file, p.Path)
	return p.String()
}

// nameBeside leaves out the folder of a file that is in the same one as another.
func nameBeside(other, file string) string {
	if path.Dir(file) == path.Dir(other) {
		return path.Base(file)
	}
	return file
}

// Sides writes a rule's old and new text, so that what is not there, or is only space, can be seen.
func (r Rule) Sides() (before, after string) { return visible(r.Old), visible(r.New) }

func (r Rule) String() string {
	before, after := r.Sides()
	return before + " → " + after
}

var lineEndNames = strings.NewReplacer("\r\n", "<CRLF>", "\r", "<CR>", "\n", "<end of line>")

func visible(tokens string) string {
	tokens = lineEndNames.Replace(tokens)
	switch {
	case tokens == "":
		return "<nothing>"
	case tokens != strings.TrimSpace(tokens):
		return `"` + tokens + `"`
	}
	return tokens
}

func (s Shift) String() string {
	switch {
	case s.Add != "":
		return "indented by " + widthOf(s.Add)
	case s.Remove != "":
		return "outdented by " + widthOf(s.Remove)
	}
	return ""
}

func widthOf(indent string) string {
	tabs := strings.Count(indent, "\t")
	switch tabs {
	case 0:
		return fmt.Sprint(len(indent))
	case len(indent):
		return pr.PluralWithCommas(tabs, "tab")
	}
	return pr.PluralWithCommas(tabs, "tab") + " and " + pr.PluralWithCommas(len(indent)-tabs, "space")
}

func (s Skipped) String() string {
	const partly = " in the changed parts"
	scope := ""
	if s.IsPartial {
		scope = partly
	}
	switch s.Count {
	case 0:
		return "none skipped" + scope
	case 1:
		return "skips 1 like place" + scope + ", " + s.First.String()
	}
	return "skips " + pr.PluralWithCommas(s.Count, "like place") + scope + ", first " + s.First.String()
}

// Claim says what a fold holds, at one of its places. IsOld is for the place that moved lines left.
func (f *Fold) Claim(isOld bool) string {
	switch f.Kind {
	case Substitution:
		return f.Rule.String()
	case Repeat:
		return "the same change as at " + f.At.String()
	case Copy:
		if f.IsSourceEdited {
			return "the same as in the base's " + f.From.Path
		}
		return "the same as in " + f.From.Path
	case Moved:
		if isOld {
			return joinWords("moved to "+f.At.relativeTo(f.From.Path), editsIn(f.Edits))
		}
		return joinWords("moved from "+f.From.relativeTo(f.At.Path), f.Shift.String())
	case Indented:
		return "only " + f.Shift.String()
	case Layout:
		return "only the layout changes"
	case Read:
		return "as you viewed it " + f.Text
	}
	return f.Text
}

func editsIn(edits int) string {
	if edits == 0 {
		return ""
	}
	return "with " + pr.PluralWithCommas(edits, "edit")
}

// joinWords joins the parts that are not empty.
func joinWords(parts ...string) string {
	var present []string
	for _, part := range parts {
		if part != "" {
			present = append(present, part)
		}
	}
	return strings.Join(present, ", ")
}
