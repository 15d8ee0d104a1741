// Package conventions holds each repository's bots and commands as data.
package conventions

import "revq/internal/rules/risk"

// Convention is how the repositories that match Repo do things. Users write the same form in their config.
type Convention struct {
	Repo            string      `yaml:"repo"`
	SignOff         *SignOff    `yaml:"signoff"`
	MergedLabel     string      `yaml:"merged_label"`
	ReleaseBranches []string    `yaml:"release_branches"`
	LogPatterns     []string    `yaml:"log_patterns"`
	Logs            []LogSource `yaml:"logs"`
	NotCI           []string    `yaml:"not_ci"`
	Actions         []Action    `yaml:"actions"`
	Bots            []BotRule   `yaml:"bots"`
	Risks           []risk.Rule `yaml:"risks"`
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

// BotRule classifies the comments that match both its login and its body. Its login, if it has one, is
// a bot's; a rule with nothing else says only that.
type BotRule struct {
	Login string `yaml:"login"`
	Body  string `yaml:"body"`
	Show  Show   `yaml:"show"`
}
