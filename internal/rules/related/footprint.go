package related

import (
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

const (
	shortestLine = 12 // a shorter line, such as "return None", is everywhere

	// mostRemovedLines is the size past which a change is a sweep, which overlaps fixes that it does not make.
	mostRemovedLines = 2000
)

// Footprint is what a change replaces, as sorted hashes. Two fixes of one fault replace the same
// lines, whatever they put in their place.
type Footprint struct {
	Lines    []uint64 `json:",omitempty"` // each removed line, with its file's path
	NewFiles []uint64 `json:",omitempty"` // the paths of the source files that it adds
}

var testOrProse = regexp.MustCompile(`(?i)(^|/)(tests?|__tests__|testdata|unittests?)/` +
	`|(^|/)(test_[^/]*|conftest\.py)$|[_.-](tests?|spec)\.\w+$|\.(md|mdx|markdown)$`)

// FootprintOf needs only GitHub's listing of a change, with its patches.
func FootprintOf(change *diff.Set) Footprint {
	var f Footprint
	for i := range change.Files {
		file := &change.Files[i]
		if testOrProse.MatchString(file.Path) || file.Bulk() != "" {
			continue
		}
		if file.IsSource() && strings.HasPrefix(file.Patch, "@@ -0,0 ") {
			f.NewFiles = append(f.NewFiles, hashOf(file.Path, ""))
		}
		for _, line := range replacedLines(file.Patch) {
			f.Lines = append(f.Lines, hashOf(file.OldPath, line))
		}
	}
	slices.Sort(f.NewFiles)
	slices.Sort(f.Lines)
	f.Lines = slices.Compact(f.Lines)
	if len(f.Lines) == 0 || len(f.Lines) > mostRemovedLines {
		return Footprint{}
	}
	return f
}

// replacedLines leaves out a line that comes back as it was, which has only moved or had its ending mended.
func replacedLines(patch string) (lines []string) {
	isRemoved := map[string]bool{}
	for line := range strings.Lines(patch) {
		if line[0] == byte(diff.Delete) {
			isRemoved[strings.TrimRight(line[1:], "\r\n")] = true
		}
	}
	for line := range strings.Lines(patch) {
		if line[0] == byte(diff.Add) {
			delete(isRemoved, strings.TrimRight(line[1:], "\r\n"))
		}
	}
	for line := range isRemoved {
		if text := strings.TrimSpace(line); len(text) >= shortestLine {
			lines = append(lines, text)
		}
	}
	return lines
}

func hashOf(path, text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(path + "\x00" + text))
	return hash.Sum64()
}

// isRivalOf judges two footprints that have some lines in common. Those that each add files of their own
// are two features, which only touch the same list of features.
func (f Footprint) isRivalOf(other Footprint, common int) bool {
	isHalfOfTheSmaller := 2*common >= min(len(f.Lines), len(other.Lines))
	bothAddFiles := len(f.NewFiles) > 0 && len(other.NewFiles) > 0
	return isHalfOfTheSmaller && (!bothAddFiles || f.sharesNewFile(other))
}

func (f Footprint) sharesNewFile(other Footprint) bool {
	return slices.ContainsFunc(f.NewFiles, func(file uint64) bool {
		_, isShared := slices.BinarySearch(other.NewFiles, file)
		return isShared
	})
}
