package risk

import (
	_ "embed"
	"errors"
	"fmt"
	"hash/fnv"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-yaml"
)

// Rule says which files are of a kind. Users write the same form under `risks` in a convention.
type Rule struct {
	Kind    Kind     `yaml:"kind"`
	Paths   []string `yaml:"paths"` // globs, in any letter case; one with no slash matches in every folder
	Except  []string `yaml:"except"`
	Content Content  `yaml:"content"`
	When    string   `yaml:"when"` // a changed line must match this
	Why     string   `yaml:"why"`
	Signs   []Sign   `yaml:"signs"`
}

// Content narrows a rule by what a file holds.
type Content string

// The kinds of content. A file in Git LFS is opaque.
const (
	AnyContent Content = ""
	Text       Content = "text"
	Opaque     Content = "binary"
	Program    Content = "program" // opaque and executable
	Submodule  Content = "submodule"
)

// Sign is a line that is worth naming.
type Sign struct {
	Added   string `yaml:"added"`
	Removed string `yaml:"removed"`
	Unless  string `yaml:"unless"`
	// New leaves out a line that only replaces another with the same note.
	New  bool   `yaml:"new"`
	Note string `yaml:"note"` // $1 is the pattern's first group
}

// Check finds the first invalid value, and gives the key that holds it.
func (r Rule) Check() (key string, err error) {
	switch {
	case !slices.Contains(Kinds, r.Kind):
		return "kind", errors.New("kind must be workflow, install, dependency, pickle, agent or binary")
	case len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, isBadGlob):
		return "paths", errors.New("paths must be a list of globs, such as ['*.cmake', 'ci/**']")
	case slices.ContainsFunc(r.Except, isBadGlob):
		return "except", errors.New("except must be a list of globs, such as ['*.md']")
	case !slices.Contains([]Content{AnyContent, Text, Opaque, Program, Submodule}, r.Content):
		return "content", errors.New("content must be text, binary, program or submodule")
	}
	if err := checkPatterns(r.When); err != nil {
		return "when", err
	}
	for i, sign := range r.Signs {
		if err := sign.check(); err != nil {
			return fmt.Sprintf("signs[%d]", i), err
		}
	}
	return "", nil
}

func (s Sign) check() error {
	hasOnePattern := (s.Added == "") != (s.Removed == "")
	if !hasOnePattern || s.Note == "" {
		return errors.New("a sign needs a note, and either added or removed")
	}
	return checkPatterns(s.Added, s.Removed, s.Unless)
}

func checkPatterns(patterns ...string) error {
	for _, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("%w; fix the regular expression", err)
		}
	}
	return nil
}

func isBadGlob(glob string) bool { return glob == "" || !doublestar.ValidatePattern(glob) }

//go:embed rules.yaml
var rulesFile []byte

var builtIn = sync.OnceValue(func() []rule {
	var file struct {
		Rules []Rule `yaml:"rules"`
	}
	if err := yaml.UnmarshalWithOptions(rulesFile, &file, yaml.Strict()); err != nil {
		panic(fmt.Sprintf("rules.yaml: %v", err))
	}
	return compile(file.Rules)
})

// Rules are the built-in rules and any more, ready to apply.
type Rules struct {
	digest string
	all    func() []rule // compiled on first use, which most starts of revq never come to
}

// NewRules adds rules, already checked, to the built-in ones.
func NewRules(more ...Rule) *Rules {
	hash := fnv.New64a()
	hash.Write(rulesFile)
	hash.Write(fmt.Appendf(nil, "%#v", more))
	return &Rules{
		digest: fmt.Sprintf("%x", hash.Sum64()),
		all:    sync.OnceValue(func() []rule { return slices.Concat(compile(more), builtIn()) }),
	}
}

// Digest changes with the rules, so that a stored Report can be told to be out of date.
func (r *Rules) Digest() string { return r.digest }

type rule struct {
	Rule
	paths, except globs
	when          *regexp.Regexp
	signs         []sign
}

type sign struct {
	Sign
	pattern, unless *regexp.Regexp
}

func compile(rules []Rule) []rule {
	compiled := make([]rule, len(rules))
	for i, r := range rules {
		compiled[i] = rule{Rule: r, paths: newGlobs(r.Paths), except: newGlobs(r.Except), when: optional(r.When)}
		for _, s := range r.Signs {
			ready := sign{Sign: s, pattern: regexp.MustCompile(s.Added + s.Removed), unless: optional(s.Unless)}
			compiled[i].signs = append(compiled[i].signs, ready)
		}
	}
	return compiled
}

func optional(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	return regexp.MustCompile(pattern)
}

// globs match paths in lower case, since macOS and Windows find SETUP.PY when asked for setup.py.
type globs struct {
	names, paths []string
}

func newGlobs(patterns []string) (g globs) {
	for _, pattern := range patterns {
		pattern = strings.ToLower(pattern)
		if strings.HasSuffix(pattern, "/") {
			pattern += "**"
		}
		if strings.Contains(pattern, "/") {
			g.paths = append(g.paths, strings.TrimPrefix(pattern, "/"))
		} else {
			g.names = append(g.names, pattern)
		}
	}
	return g
}

func (g globs) match(file string) bool {
	return matchesAny(g.names, path.Base(file)) || matchesAny(g.paths, file)
}

func matchesAny(patterns []string, text string) bool {
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, text) }
	return slices.ContainsFunc(patterns, matches)
}

// passThrough reports whether a glob names this folder on the way to its files.
func (g globs) passThrough(folder string) bool {
	for _, pattern := range g.paths {
		for parent := path.Dir(pattern); path.Dir(parent) != parent; parent = path.Dir(parent) {
			if path.Base(parent) != "**" && doublestar.MatchUnvalidated(parent, folder) {
				return true
			}
		}
	}
	return false
}
