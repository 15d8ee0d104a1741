// Package conventions holds each repository's bots and commands as data.
package conventions

import (
	_ "embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
)

// Convention is how the repositories that match Repo do things. Users write the same form in their config.
type Convention struct {
	Repo            string    `yaml:"repo"`
	SignOff         *SignOff  `yaml:"signoff"`
	MergedLabel     string    `yaml:"merged_label"`
	ReleaseBranches []string  `yaml:"release_branches"`
	LogPatterns     []string  `yaml:"log_patterns"`
	Actions         []Action  `yaml:"actions"`
	Bots            []BotRule `yaml:"bots"`
}

// SignOff is the trailer that commits must carry.
type SignOff struct {
	Trailer string `yaml:"trailer"`
	On      Extent `yaml:"on"`
}

// Extent is which commits need a sign-off.
type Extent string

// The extents.
const (
	EachCommit Extent = "each"
	AnyCommit  Extent = "any"
)

// Kind is what an action achieves.
type Kind string

// The kinds of action.
const (
	Rerun   Kind = "rerun"
	Start   Kind = "start"
	Approve Kind = "approve"
	Merge   Kind = "merge"
)

// Who is whom a bot listens to.
type Who string

// The audiences.
const (
	Anyone         Who = "any"
	Author         Who = "author"
	Writers        Who = "write"
	AuthorOrWriter Who = "author_or_write"
	Allowlist      Who = "allowlist"
)

// Action is a comment to post, a label to add or, with neither, a call to GitHub's API.
type Action struct {
	Kind    Kind   `yaml:"kind"`
	Name    string `yaml:"name"`
	Check   string `yaml:"check"`
	Comment string `yaml:"comment"`
	Label   string `yaml:"label"`
	Gate    bool   `yaml:"gate"`
	Join    string `yaml:"join"`
	Max     int    `yaml:"max"`
	Who     Who    `yaml:"who"`
}

// Show is how much of a bot's talk stays open.
type Show string

// The amounts.
const (
	ShowAll    Show = "all"
	ShowLatest Show = "latest"
	Fold       Show = "fold"
)

// BotRule classifies the comments that match both its login and its body.
type BotRule struct {
	Login string `yaml:"login"`
	Body  string `yaml:"body"`
	Show  Show   `yaml:"show"`
}

// Mistake is an invalid value, with its path within the convention.
type Mistake struct{ Path, Problem string }

// Check finds the first invalid value.
func (c Convention) Check() *Mistake {
	var found *Mistake
	flag := func(wrong bool, place, problem string) {
		if wrong && found == nil {
			found = &Mistake{place, problem}
		}
	}
	pattern := func(place, text string) {
		_, err := regexp.Compile(text)
		flag(err != nil, place, fmt.Sprintf("%v; fix the regular expression", err))
	}
	_, err := path.Match(c.Repo, "")
	flag(err != nil || strings.Count(c.Repo, "/") != 1, ".repo", "repo must be owner/name, with * for any part")
	flag(c.SignOff != nil && !slices.Contains([]Extent{"", EachCommit, AnyCommit}, c.SignOff.On), ".signoff.on", "on must be each or any")
	for i, text := range c.LogPatterns {
		pattern(fmt.Sprintf(".log_patterns[%d]", i), text)
	}
	for i, action := range c.Actions {
		place := fmt.Sprintf(".actions[%d]", i)
		pattern(place+".check", action.Check)
		flag(!slices.Contains([]Kind{Rerun, Start, Approve, Merge}, action.Kind), place+".kind", "kind must be rerun, start, approve or merge")
		flag(!slices.Contains([]Who{"", Anyone, Author, Writers, AuthorOrWriter, Allowlist}, action.Who), place+".who", "who must be any, author, write, author_or_write or allowlist")
		flag(action.Comment != "" && action.Label != "", place+".label", "give a comment or a label, not both")
		flag(action.Kind == Start && action.ByAPI(), place+".kind", "a start needs a comment or a label")
		flag(action.Kind == Approve && action.Comment == "", place+".kind", "an approve needs a comment")
		flag(action.Gate && (action.Kind != Start || action.Label == ""), place+".gate", "gate is for a start with a label")
		flag(action.Max < 0, place+".max", "max must be 0 (no limit) or more")
	}
	for i, bot := range c.Bots {
		place := fmt.Sprintf(".bots[%d]", i)
		pattern(place+".body", bot.Body)
		flag(!slices.Contains([]Show{ShowAll, ShowLatest, Fold}, bot.Show), place+".show", "show must be all, latest or fold")
		flag(bot.Login == "" && bot.Body == "", place, "a rule needs a login or a body")
	}
	return found
}

//go:embed presets.yaml
var presetsFile []byte

var presets = sync.OnceValue(func() []Convention {
	var file struct {
		Conventions []Convention `yaml:"conventions"`
	}
	if err := yaml.UnmarshalWithOptions(presetsFile, &file, yaml.Strict()); err != nil {
		panic(fmt.Sprintf("presets.yaml: %v", err))
	}
	return file.Conventions
})

// Book looks up the conventions of a repository. The zero value knows the presets alone.
type Book struct {
	mu    sync.Mutex
	own   []Convention
	rules map[string]*Rules
}

// Use puts the user's conventions, already checked, ahead of the presets.
func (b *Book) Use(own []Convention) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.own, b.rules = own, nil
}

// For merges every convention that matches the repository; the earlier one wins.
func (b *Book) For(repo string) *Rules {
	b.mu.Lock()
	defer b.mu.Unlock()
	repo = strings.ToLower(repo)
	if rules := b.rules[repo]; rules != nil {
		return rules
	}
	rules := &Rules{}
	for _, convention := range slices.Concat(b.own, presets()) {
		if matches, _ := path.Match(strings.ToLower(convention.Repo), repo); matches {
			rules.add(convention)
		}
	}
	if b.rules == nil {
		b.rules = map[string]*Rules{}
	}
	b.rules[repo] = rules
	return rules
}
