// Package owners reads CODEOWNERS as GitHub does, and says which changed files are the user's and
// whose approval is missing.
package owners

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hmarr/codeowners"
)

// Locations are where GitHub looks. It uses the first file that it finds.
var Locations = []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"}

// LargestFile is the size past which GitHub ignores the file.
const LargestFile = 3 << 20

// mostProblems is how many bad lines are named. The rest are counted.
const mostProblems = 20

// Every path is tried against every line, so both the lines and the tries are bounded.
const (
	mostRules = 50_000
	mostWork  = 100_000_000 // for one change, counting one for each line that a path is held against
	matchWork = 100         // more, if it takes the line's whole pattern to tell
)

// File is a CODEOWNERS file. The zero value gives nothing to anyone.
type File struct {
	Problems []string // the lines that were skipped, and why
	rules    []rule
	isCut    bool // it has more than mostRules, and the last lines are those that decide
}

type rule struct {
	codeowners.Rule
	owners  []string
	literal string // every path that matches holds this, which is far quicker to test
}

// Parse reads the file at a path. The library gives up on a file at its first bad line, so it is
// given one line at a time.
func Parse(path, text string) *File {
	file := &File{}
	number, skipped := 0, 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if len(file.rules)+skipped == mostRules {
			return &File{isCut: true}
		}
		parsed, err := parseLine(line)
		if err == nil {
			file.rules = append(file.rules, parsed)
			continue
		}
		skipped++
		if skipped <= mostProblems {
			file.Problems = append(file.Problems, fmt.Sprintf("line %d of %s is skipped: %v", number, path, err))
		}
	}
	if skipped > mostProblems {
		file.Problems = append(file.Problems, fmt.Sprintf("%d more lines of %s are skipped", skipped-mostProblems, path))
	}
	return file
}

var (
	patternOfLine = regexp.MustCompile(`^(\\.|[^\s#])*`)
	// unsupported is the syntax of gitignore that CODEOWNERS lacks.
	unsupported = regexp.MustCompile(`^!|^\\#|(^|[^\\])\[`)
	team        = regexp.MustCompile(`^@([\w-]+/[\w.-]+)$`)

	ownerMatchers = append([]codeowners.OwnerMatcher{codeowners.OwnerMatchFunc(matchTeam)},
		codeowners.DefaultOwnerMatchers...)
)

// matchTeam allows a dot in a team's name, which the library's own matcher does not.
func matchTeam(text string) (codeowners.Owner, error) {
	if match := team.FindStringSubmatch(text); match != nil {
		return codeowners.Owner{Value: match[1], Type: codeowners.TeamOwner}, nil
	}
	return codeowners.Owner{}, codeowners.ErrNoMatch
}

func parseLine(line string) (rule, error) {
	pattern := patternOfLine.FindString(line)
	if unsupported.MatchString(pattern) {
		return rule{}, errors.New(`GitHub allows no !, [ ] or \# in a pattern`)
	}
	rest := line[len(pattern):]
	pattern = spellOut(pattern)
	if pattern == "/" { // the library cannot match it, and to GitHub it is no file
		pattern = "//"
	}
	rules, err := codeowners.ParseFile(strings.NewReader(pattern+rest), codeowners.WithOwnerMatchers(ownerMatchers))
	switch {
	case err != nil:
		return rule{}, errors.Unwrap(err) // without the library's own line number
	case len(rules) == 0:
		return rule{}, errors.New("it is too long")
	}
	parsed := rule{Rule: rules[0], literal: longestLiteral(pattern)}
	for _, owner := range parsed.Owners {
		parsed.owners = append(parsed.owners, owner.String())
	}
	return parsed, nil
}

var unusual = regexp.MustCompile(`[^\w*?./@\\() -]`)

// spellOut writes in plain letters the characters that GitHub takes in a pattern and the library does
// not, such as Chinese ones. Patterns and paths are spelt alike, so they still match.
func spellOut(text string) string {
	return unusual.ReplaceAllStringFunc(text, func(character string) string { return fmt.Sprintf("+%x+", character) })
}

func longestLiteral(pattern string) (longest string) {
	for part := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return strings.ContainsRune(`*?\/`, r) }) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

// IsEmpty reports whether the file has no line that counts.
func (f *File) IsEmpty() bool { return len(f.rules) == 0 && !f.isCut }

// ownersOf gives those of the last line that matches: @login, @org/team or an e-mail address.
func (f *File) ownersOf(path string) (owners []string, work int) {
	path = spellOut(path)
	for i := range slices.Backward(f.rules) {
		rule := &f.rules[i]
		work++
		if !strings.Contains(path, rule.literal) {
			continue
		}
		work += matchWork
		if matches, _ := rule.Match(path); matches { // it never fails
			return rule.owners, work
		}
	}
	return nil, work
}
