package filetree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Filter chooses paths. The zero value keeps them all.
type Filter struct {
	text               string
	included, excluded []pattern
}

// pattern is in lower case, and is matched against paths in lower case.
type pattern struct {
	text     string
	isGlob   bool
	isRooted bool // it has a slash, and so speaks of the whole path and not of one name
}

// ParseFilter reads patterns that are parted by spaces. A path is kept if it matches any of them, and
// none of those that begin with "!". A plain word may be anywhere in the path. A glob is for any one
// name in the path or, if it has a slash, for the path or a folder from the root. Case is ignored.
func ParseFilter(text string) (Filter, error) {
	const mostPatterns, longestGlob, mostChoices = 16, 200, 3
	fields := strings.Fields(text)
	if len(fields) > mostPatterns {
		return Filter{}, fmt.Errorf("a filter has at most %d patterns", mostPatterns)
	}
	filter := Filter{text: strings.Join(fields, " ")}
	for _, field := range fields {
		written, isExcluded := strings.CutPrefix(field, "!")
		p := newPattern(written)
		switch {
		case p.isGlob && (len(p.text) > longestGlob || strings.Count(p.text, "{") > mostChoices):
			return Filter{}, fmt.Errorf("a glob has at most %d bytes and %d pairs of braces", longestGlob, mostChoices)
		case p.isGlob && !doublestar.ValidatePattern(p.text):
			return Filter{}, fmt.Errorf("%s is not a glob: close its bracket, or put \\ before it", written)
		case p.text == "":
		case isExcluded:
			filter.excluded = append(filter.excluded, p)
		default:
			filter.included = append(filter.included, p)
		}
	}
	return filter, nil
}

func newPattern(written string) pattern {
	text := strings.TrimPrefix(strings.ToLower(written), "./")
	if !strings.ContainsAny(text, "*?[{") {
		return pattern{text: text}
	}
	text = strings.TrimSuffix(text, "/")
	if !strings.Contains(text, "/") {
		return pattern{text: text, isGlob: true}
	}
	const orAnythingInIt = "/**"
	text = strings.TrimSuffix(text, orAnythingInIt) + orAnythingInIt
	return pattern{text: strings.TrimPrefix(text, "/"), isGlob: true, isRooted: true}
}

func (f Filter) String() string { return f.text }

// IsEmpty reports whether the filter has no pattern.
func (f Filter) IsEmpty() bool { return len(f.included)+len(f.excluded) == 0 }

// Keeps reports whether a path passes.
func (f Filter) Keeps(file string) bool {
	if f.IsEmpty() {
		return true
	}
	file = strings.ToLower(file)
	matches := func(p pattern) bool { return p.matches(file) }
	isIncluded := len(f.included) == 0 || slices.ContainsFunc(f.included, matches)
	return isIncluded && !slices.ContainsFunc(f.excluded, matches)
}

func (p pattern) matches(file string) bool {
	if !p.isGlob {
		return strings.Contains("/"+file, p.text)
	}
	if p.isRooted {
		return doublestar.MatchUnvalidated(p.text, file)
	}
	for name := range strings.SplitSeq(file, "/") {
		if doublestar.MatchUnvalidated(p.text, name) {
			return true
		}
	}
	return false
}
