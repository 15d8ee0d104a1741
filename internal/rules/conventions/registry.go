package conventions

import (
	_ "embed"
	"fmt"
	"net/mail"
	"path"
	"slices"
	"strings"
	"sync"

	"revq/internal/rules/risk"

	"github.com/goccy/go-yaml"
)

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

// Registry looks up the conventions of a repository. The zero value knows the presets alone.
type Registry struct {
	mu     sync.Mutex
	own    []Convention
	rules  map[string]*Rules
	signer mail.Address
}

// Use puts the user's conventions, already checked, ahead of the presets.
func (b *Registry) Use(own []Convention) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.own = own
	b.rules = nil
}

// SignAs sets how the user signs off.
func (b *Registry) SignAs(signer mail.Address) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.signer = signer
}

// Signer is how the user signs off. Either part is empty if they have not said.
func (b *Registry) Signer() mail.Address {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.signer
}

// For merges every convention that matches the repository; the earlier one wins.
func (b *Registry) For(repo string) *Rules {
	b.mu.Lock()
	defer b.mu.Unlock()
	repo = strings.ToLower(repo)
	if rules := b.rules[repo]; rules != nil {
		return rules
	}
	rules := &Rules{}
	var risks []risk.Rule
	for _, convention := range slices.Concat(b.own, presets()) {
		if matches, _ := path.Match(strings.ToLower(convention.Repo), repo); matches {
			rules.add(convention)
			risks = append(risks, convention.Risks...)
		}
	}
	rules.Risks = risk.NewRules(risks...)
	if b.rules == nil {
		b.rules = map[string]*Rules{}
	}
	b.rules[repo] = rules
	return rules
}
