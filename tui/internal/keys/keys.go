// Package keys is the one table of what each key does.
package keys

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Action is something that a key can do.
type Action string

// Scope is where a binding applies. Its value is its heading in the help.
type Scope string

// The scopes.
const (
	Everywhere   Scope = "Everywhere"
	Inbox        Scope = "Inbox"
	AnyPull      Scope = "Any pull request"
	Reading      Scope = "An opened pull request"
	Files        Scope = "Files"
	Outbox       Scope = "Outbox"
	Confirmation Scope = "Confirmation"
	Editor       Scope = "Editor"
	Prompt       Scope = "Prompts and pickers"
)

// together lists the scopes that are live at the same time, where no key may mean two things.
var together = [][]Scope{{Everywhere, AnyPull, Inbox}, {Everywhere, AnyPull, Reading, Files}, {Everywhere, Outbox}, {Confirmation}, {Editor}, {Prompt}}

// Binding is a row of the table.
type Binding struct {
	Scope  Scope
	Action Action
	Keys   []string
	Hint   string
	Help   string
}

// Press is an action that was asked for. Index is which of its keys did.
type Press struct {
	Action Action
	Index  int
}

// Map is the table, with the user's changes.
type Map []Binding

// BindingError is a binding that cannot work. Action is the user's entry that causes it.
type BindingError struct {
	Action  Action
	Problem string
}

func (m *BindingError) Error() string { return m.Problem }

var namedKey = regexp.MustCompile(`^(ctrl\+)?(shift\+)?(up|down|left|right|home|end|pgup|pgdown|tab)$|^(enter|esc|space|backspace|delete|insert|f\d\d?|ctrl\+[a-z@\\\]^_])$`)

// canonical spells a key as the terminal reports it, or fails if there is no such key.
func canonical(key string) (string, bool) {
	if prefix := "alt+"; strings.HasPrefix(strings.ToLower(key), prefix) && len(key) > len(prefix) {
		rest, ok := canonical(key[len(prefix):])
		return prefix + rest, ok
	}
	if utf8.RuneCountInString(key) == 1 {
		return strings.Replace(key, " ", "space", 1), true
	}
	key = strings.ToLower(key)
	return key, namedKey.MatchString(key)
}

// New applies the user's keys, which replace all of an action's own, and adds their commands.
func New(remapped map[string][]string, commands []Binding) (Map, error) {
	table := Map(slices.Concat(defaults, commands))
	own := map[Action]bool{}
	for _, command := range commands {
		own[command.Action] = true
	}
	for _, name := range slices.Sorted(maps.Keys(remapped)) {
		at := slices.IndexFunc(defaults, func(b Binding) bool { return b.Action == Action(name) })
		if at < 0 {
			return nil, &BindingError{Action(name), fmt.Sprintf("there is no action %q; `revq keys` lists them", name)}
		}
		table[at].Keys, own[Action(name)] = remapped[name], true
	}
	for i := range table {
		if binding := &table[i]; own[binding.Action] {
			if err := binding.tidy(); err != nil {
				return nil, err
			}
		}
	}
	if len(own) == 0 {
		return table, nil
	}
	return table, table.clash(own)
}

func (b *Binding) tidy() error {
	b.Keys = slices.Clone(b.Keys)
	for i, written := range b.Keys {
		key, ok := canonical(written)
		switch {
		case !ok:
			return &BindingError{b.Action, fmt.Sprintf("%q is not a key: write one character, or a name such as enter, space, f5, ctrl+t or alt+t", written)}
		case key == "ctrl+c", key == "ctrl+z":
			return &BindingError{b.Action, key + " always quits or suspends; choose another key"}
		case (b.Scope == Editor || b.Scope == Prompt) && (utf8.RuneCountInString(key) == 1 || key == "space"):
			return &BindingError{b.Action, fmt.Sprintf("%q could then not be typed; choose a key such as ctrl+t", key)}
		}
		b.Keys[i] = key
	}
	return nil
}

func (m Map) clash(own map[Action]bool) error {
	for _, scopes := range together {
		taken := map[string]Action{}
		for _, binding := range m.In(scopes...) {
			for _, key := range binding.Keys {
				if other, clashes := taken[key]; clashes && other != binding.Action {
					blamed := binding.Action
					if !own[blamed] {
						blamed = other
					}
					return &BindingError{blamed, fmt.Sprintf("the key %q is bound to both %s and %s; give one of them another key under keys", key, other, binding.Action)}
				}
				taken[key] = binding.Action
			}
		}
	}
	return nil
}

// In lists the bindings of these scopes.
func (m Map) In(scopes ...Scope) Map {
	return slices.DeleteFunc(slices.Clone(m), func(b Binding) bool { return !slices.Contains(scopes, b.Scope) })
}

// Lookup finds what a key does.
func (m Map) Lookup(key string, scopes ...Scope) (Press, bool) {
	if key == " " {
		key = "space"
	}
	for _, binding := range m {
		if at := slices.Index(binding.Keys, key); at >= 0 && slices.Contains(scopes, binding.Scope) {
			return Press{binding.Action, at}, true
		}
	}
	return Press{}, false
}

// Of finds an action's binding.
func (m Map) Of(action Action) Binding {
	return m[slices.IndexFunc(m, func(b Binding) bool { return b.Action == action })]
}

// Key is the key to tell people of. An action with none is reached through the palette.
func (b Binding) Key() string {
	if len(b.Keys) == 0 {
		return ":" + string(b.Action)
	}
	return b.Keys[0]
}

// AllKeys writes every key of the binding.
func (b Binding) AllKeys() string {
	if b.Action == GoToTab && len(b.Keys) > 2 {
		return b.Keys[0] + "-" + b.Keys[len(b.Keys)-1]
	}
	return strings.Join(b.Keys, " ")
}

// Scopes lists the scopes in the table's order.
func (m Map) Scopes() (scopes []Scope) {
	for _, binding := range m {
		if !slices.Contains(scopes, binding.Scope) {
			scopes = append(scopes, binding.Scope)
		}
	}
	return scopes
}

// Markdown writes the table as a reference.
func (m Map) Markdown() string {
	var out strings.Builder
	for _, scope := range m.Scopes() {
		fmt.Fprintf(&out, "\n## %s\n\n| keys | does | action |\n|---|---|---|\n", scope)
		for _, b := range m.In(scope) {
			fmt.Fprintf(&out, "| `%s` | %s | `%s` |\n", strings.NewReplacer(" ", "` `", "|", `\|`).Replace(b.AllKeys()), b.Help, b.Action)
		}
	}
	return out.String()
}
