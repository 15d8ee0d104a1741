package risk

import (
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

const (
	mostNotes   = 50 // for one file
	longestNote = 120
	tooMany     = "more that is not listed"
)

// addNotes adds what the signs find, each text once. Those of earlier signs come first.
func addNotes(notes []Note, signs []sign, hunks []diff.Hunk) []Note {
	for _, sign := range signs {
		for _, hunk := range hunks {
			for _, note := range sign.find(hunk) {
				switch {
				case len(notes) > mostNotes:
					return notes
				case slices.ContainsFunc(notes, func(other Note) bool { return other.Text == note.Text }):
				case len(notes) == mostNotes:
					return append(notes, Note{Text: tooMany})
				default:
					notes = append(notes, note)
				}
			}
		}
	}
	return notes
}

// sighting is a note at a depth. In YAML, the same words at another depth cover another scope.
type sighting struct {
	text   string
	indent int
}

func (s sign) find(hunk diff.Hunk) (notes []Note) {
	wanted, opposite := diff.Add, diff.Delete
	if s.Removed != "" {
		wanted, opposite = diff.Delete, diff.Add
	}
	replaced := map[sighting]int{}
	for _, line := range hunk.Lines {
		if s.New && line.Op == opposite {
			for _, seen := range s.read(line.Text) {
				replaced[seen]++
			}
		}
	}
	for _, line := range hunk.Lines {
		if line.Op != wanted {
			continue
		}
		for _, seen := range s.read(line.Text) {
			if replaced[seen] > 0 {
				replaced[seen]--
				continue
			}
			notes = append(notes, Note{Text: seen.text, Line: max(line.Old, line.New), Removed: wanted == diff.Delete})
		}
	}
	return notes
}

func (s sign) read(line string) (seen []sighting) {
	line = withoutMark(line)
	if isComment(line) {
		return nil
	}
	line = strings.TrimSuffix(line, "\r")
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	for _, match := range s.pattern.FindAllStringSubmatchIndex(line, mostNotes+1) {
		if s.unless == nil || !s.unless.MatchString(line[match[0]:match[1]]) {
			text := s.pattern.ExpandString(nil, s.Note, line, match)
			seen = append(seen, sighting{text: shorten(string(text)), indent: indent})
		}
	}
	return seen
}

// withoutMark drops a byte order mark, as the programs that read these files do.
func withoutMark(line string) string { return strings.TrimPrefix(line, "\uFEFF") }

// isComment is false of a line with an expression, which Actions expands even in a script's comment.
func isComment(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.Contains(line, "${{")
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > longestNote {
		return string(runes[:longestNote]) + "…"
	}
	return text
}
