package ci

import (
	"cmp"
	"path"
	"strconv"
	"strings"
)

// Place is a line of a source file, by the path that the file had on the runner.
type Place struct {
	Path string
	Line int
}

func (p Place) String() string { return p.Path + ":" + strconv.Itoa(p.Line) }

// placePattern matches Python's File "a.py", line 1, and a.cc:1 and a.cc(1).
var placePattern = lazyPattern(`File "([^"]+)", line (\d+)|` +
	`(?:^|[\s"'(\[\]=])((?:[A-Za-z]:)?[\w@+~./\\-]*(?:\w\.[A-Za-z]\w*|Makefile|Dockerfile))(?::(\d+)|\((\d+)[,)])`)

// PlaceIn finds the first place that a line of a log names.
func PlaceIn(line string) (Place, bool) {
	match := placePattern().FindStringSubmatch(plainLine(line))
	if match == nil {
		return Place{}, false
	}
	number, err := strconv.Atoi(cmp.Or(match[2], match[4], match[5]))
	return Place{cmp.Or(match[1], match[3]), number}, err == nil && number > 0
}

func (p Place) isInLibrary() bool {
	slashed := strings.ToLower(p.slashed())
	return strings.Contains(slashed, "-packages/") || strings.Contains(slashed, "/lib/python") ||
		strings.HasPrefix(slashed, "<")
}

func (p Place) slashed() string { return path.Clean(strings.ReplaceAll(p.Path, `\`, "/")) }

// MatchPaths finds the files of a repository that the place may be in. One path must end with the whole
// of the other, since a runner has the repository in some folder and may be in any folder of it.
// The longest such end wins, and only a tie gives several.
func (p Place) MatchPaths(paths []string) []string {
	logged := "/" + strings.TrimPrefix(p.slashed(), "/")
	for strings.HasPrefix(logged, "/../") {
		logged = logged[len("/.."):]
	}
	var best []string
	longest := 0
	for _, candidate := range paths {
		rooted := "/" + candidate
		if rooted == logged {
			return []string{candidate}
		}
		if !strings.HasSuffix(logged, rooted) && !strings.HasSuffix(rooted, logged) {
			continue
		}
		switch shared := min(len(rooted), len(logged)); {
		case shared > longest:
			longest = shared
			best = []string{candidate}
		case shared == longest:
			best = append(best, candidate)
		}
	}
	return best
}
