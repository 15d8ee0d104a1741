package diff

import "strings"

// Revert rebuilds a file's old text from its new text and its hunks.
func Revert(after string, hunks []Hunk) string {
	lines := splitLines(after)
	var before strings.Builder
	done := 0
	for _, hunk := range hunks {
		for ; done < min(hunk.NewStart-1, len(lines)); done++ {
			before.WriteString(lines[done])
		}
		for _, line := range hunk.Lines {
			if line.Op != Add {
				before.WriteString(line.raw())
			}
			done = max(done, line.New)
		}
	}
	for ; done < len(lines); done++ {
		before.WriteString(lines[done])
	}
	return before.String()
}
