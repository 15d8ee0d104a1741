package condense

import (
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// countSkipped looks, in the files of each substitution, for the places where it was not made.
func (w *work) countSkipped(usages []*usage) {
	const mostRulesInAFile = 64 // each one reads the whole file
	heads := map[*file]*headText{}
	for _, u := range usages {
		if !u.rule.hasLikePlaces() {
			continue
		}
		skipped := &w.fold(u.id).Skipped
		for _, f := range u.files {
			if heads[f] == nil {
				heads[f] = w.headOf(f)
			}
			head := heads[f]
			head.searches++
			skipped.IsPartial = skipped.IsPartial || head.numbers != nil || head.searches > mostRulesInAFile
			if head.searches <= mostRulesInAFile {
				head.addSkipped(skipped, f.Path, u.rule)
			}
		}
	}
}

// hasLikePlaces is false for a rule such as that of a closing bracket, whose other places are nothing like its own.
func (r Rule) hasLikePlaces() bool { return countLetters(r.Old) > 0 }

// headText is as much as is known of a file's new side.
type headText struct {
	text     string
	numbers  []int // of its lines, if they are only those of the patch
	searches int
}

func (w *work) headOf(f *file) *headText {
	if after, ok := w.head(f); ok {
		return &headText{text: after}
	}
	var text strings.Builder
	var numbers []int
	for line := range f.lines() {
		if line.Op != diff.Delete {
			text.WriteString(line.Text)
			text.WriteByte('\n')
			numbers = append(numbers, line.New)
		}
	}
	return &headText{text: text.String(), numbers: numbers}
}

// addSkipped counts the places that have a rule's old text, other than as a part of its new text.
func (h *headText) addSkipped(skipped *Skipped, path string, rule Rule) {
	var inNew []int
	for at := indexTokens(rule.New, 0, rule.Old); at >= 0; at = indexTokens(rule.New, at+1, rule.Old) {
		inNew = append(inNew, at)
	}
	for at := indexTokens(h.text, 0, rule.Old); at >= 0; at = indexTokens(h.text, at+len(rule.Old), rule.Old) {
		isMade := slices.ContainsFunc(inNew, func(offset int) bool {
			return offset <= at && hasTokensAt(h.text, at-offset, rule.New)
		})
		if isMade {
			continue
		}
		if skipped.Count == 0 {
			skipped.First = Place{path, h.lineAt(at)}
		}
		skipped.Count++
	}
}

func (h *headText) lineAt(offset int) int { return h.numberOf(strings.Count(h.text[:offset], "\n")) }

// numberOf gives the number in the file of one of the text's lines.
func (h *headText) numberOf(index int) int {
	if h.numbers != nil {
		return h.numbers[index]
	}
	return index + 1
}
