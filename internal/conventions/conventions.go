// Package conventions holds each repository's bots and commands as data.
package conventions

import (
	_ "embed"
	"fmt"
	"net/mail"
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
	NotCI           []string  `yaml:"not_ci"`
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
	Kind    Kind     `yaml:"kind"`
	Name    string   `yaml:"name"`
	Check   string   `yaml:"check"`
	Comment string   `yaml:"comment"`
	Label   string   `yaml:"label"`
	Gate    bool     `yaml:"gate"`
	Join    string   `yaml:"join"`
	Max     int      `yaml:"max"`
	Who     Who      `yaml:"who"`
	Base    Branches `yaml:"base"`
	Suite   string   `yaml:"suite"`
	UseAPI  UseAPI   `yaml:"use_api"`
}

// DefaultBranch stands for the repository's default branch in Branches.
const DefaultBranch = "{default}"

// Branches is a list of patterns for a branch's name, or one by itself.
type Branches []string

// UnmarshalYAML implements yaml.InterfaceUnmarshaler.
func (b *Branches) UnmarshalYAML(decode func(any) error) error {
	var one string
	if decode(&one) == nil {
		*b = Branches{one}
		return nil
	}
	return decode((*[]string)(b))
}

// UseAPI is when GitHub's own API takes the place of a bot.
type UseAPI string

// The cases.
const (
	NeverAPI    UseAPI = ""
	WhenIgnored UseAPI = "when_ignored" // the bot would not listen to the user
	ForActions  UseAPI = "for_actions"  // the job is an Actions job
)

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
	for i, text := range c.NotCI {
		pattern(fmt.Sprintf(".not_ci[%d]", i), text)
	}
	for i, action := range c.Actions {
		place := fmt.Sprintf(".actions[%d]", i)
		pattern(place+".check", action.Check)
		flag(!slices.Contains([]Kind{Rerun, Start, Approve, Merge}, action.Kind), place+".kind", "kind must be rerun, start, approve or merge")
		flag(!slices.Contains([]Who{"", Anyone, Author, Writers, AuthorOrWriter, Allowlist}, action.Who), place+".who", "who must be any, author, write, author_or_write or allowlist")
		flag(action.Comment != "" && action.Label != "" && !action.Gate, place+".label", "give a comment or a label, not both")
		pattern(place+".suite", action.Suite)
		flag(action.Suite != "" && !action.Gate, place+".suite", "suite is for a start with a gate")
		for _, glob := range action.Base {
			_, err := path.Match(glob, "")
			flag(err != nil || glob == "", place+".base", "base must be branch names, with * for any part, or '{default}'")
		}
		flag(!slices.Contains([]UseAPI{NeverAPI, WhenIgnored, ForActions}, action.UseAPI), place+".use_api", "use_api must be when_ignored or for_actions")
		flag(action.UseAPI == ForActions && action.Kind != Rerun, place+".use_api", "for_actions is for a rerun")
		flag(action.UseAPI == WhenIgnored && action.Kind != Rerun && action.Kind != Merge, place+".use_api", "when_ignored is for a rerun or a merge")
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
	mu     sync.Mutex
	own    []Convention
	rules  map[string]*Rules
	signer mail.Address
}

// Use puts the user's conventions, already checked, ahead of the presets.
func (b *Book) Use(own []Convention) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.own, b.rules = own, nil
}

// SignAs sets how the user signs off.
func (b *Book) SignAs(signer mail.Address) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.signer = signer
}

// Signer is how the user signs off. Either part is empty if they have not said.
func (b *Book) Signer() mail.Address {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.signer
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
