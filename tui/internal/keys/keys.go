// Package keys is the one table of what each key does.
package keys

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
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
	Talk         Scope = "Threads and comments"
	Files        Scope = "Files"
	Log          Scope = "A log"
	Related      Scope = "Related pull requests"
	Outbox       Scope = "Outbox"
	Confirmation Scope = "Confirmation"
	Editor       Scope = "Editor"
	Prompt       Scope = "Prompts and pickers"
)

// together lists the scopes that are live at the same time, where no key may mean two things.
var together = [][]Scope{
	{Everywhere, AnyPull, Inbox},
	{Everywhere, AnyPull, Reading, Talk, Files},
	{Everywhere, Reading, Log},
	{Everywhere, Related},
	{Everywhere, Outbox},
	{Confirmation},
	{Editor},
	{Prompt},
}

// Effect is how much a stray press of an action's key could do.
type Effect int

// The effects. The zero value is the most guarded.
const (
	// Commits confirms something, or reaches outside revq with no confirmation. No key of a paste does it.
	Commits Effect = iota
	// Quits closes a screen, and commits only on the last one.
	Quits
	// Harmless changes only the view, or asks before it does more.
	Harmless
	// Moves is Harmless, and leaves an error on the status line.
	Moves
)

// Binding is a row of the table.
type Binding struct {
	Scope  Scope
	Action Action
	Effect Effect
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

var namedKey = regexp.MustCompile(`^(ctrl\+)?(shift\+)?(up|down|left|right|home|end|pgup|pgdown|tab)$` +
	`|^(enter|esc|space|backspace|delete|insert|f\d\d?|ctrl\+[a-z@\\\]^_])$`)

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
	builtIn := slices.Concat(defaults, added)
	table := Map(slices.Concat(builtIn, commands))
	own := map[Action]bool{}
	for _, command := range commands {
		own[command.Action] = true
	}
	for _, name := range slices.Sorted(maps.Keys(remapped)) {
		at := slices.IndexFunc(builtIn, func(b Binding) bool { return b.Action == Action(name) })
		if at < 0 {
			return nil, &BindingError{Action(name), fmt.Sprintf("there is no action %q; `revq keys` lists them", name)}
		}
		table[at].Keys = remapped[name]
		own[Action(name)] = true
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
	for i := len(defaults); i < len(builtIn); i++ {
		if !own[table[i].Action] {
			table[i].Keys = table.unclaimedKeys(table[i], own)
		}
	}
	return table, table.clash(own)
}

// unclaimedKeys are those of a binding that the user has not given another meaning where it is live.
func (m Map) unclaimedKeys(binding Binding, own map[Action]bool) []string {
	claimed := map[string]bool{}
	for _, scopes := range together {
		if !slices.Contains(scopes, binding.Scope) {
			continue
		}
		for _, other := range m.In(scopes...) {
			for _, key := range other.Keys {
				claimed[key] = claimed[key] || own[other.Action]
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(binding.Keys), func(key string) bool { return claimed[key] })
}

func (b *Binding) tidy() error {
	b.Keys = slices.Clone(b.Keys)
	for i, written := range b.Keys {
		key, ok := canonical(written)
		switch {
		case !ok:
			const advice = "write one character, or a name such as enter, space, f5, ctrl+t or alt+t"
			return &BindingError{b.Action, fmt.Sprintf("%q is not a key: %s", written, advice)}
		case key == "ctrl+c", key == "ctrl+z":
			return &BindingError{b.Action, key + " always quits or suspends; choose another key"}
		case (b.Scope == Editor || b.Scope == Prompt) && (utf8.RuneCountInString(key) == 1 || key == "space"):
			return &BindingError{b.Action, fmt.Sprintf("%q could then not be typed; choose a key such as ctrl+t", key)}
		}
		b.Keys[i] = key
	}
	return nil
}

// clash finds a key with two meanings at once. Own holds the actions whose keys the user has set.
func (m Map) clash(own map[Action]bool) error {
	for _, scopes := range together {
		taken := map[string]Binding{}
		for _, binding := range m.In(scopes...) {
			for _, key := range binding.Keys {
				if other, isTaken := taken[key]; isTaken && other.Action != binding.Action {
					return clashError(key, other, binding, own)
				}
				taken[key] = binding
			}
		}
	}
	return nil
}

func clashError(key string, first, second Binding, own map[Action]bool) error {
	blamed := second.Action
	if !own[blamed] {
		blamed = first.Action
	}
	const problem = "the key %q is bound to both %s and %s; give one of them another key under keys"
	return &BindingError{blamed, fmt.Sprintf(problem, key, first.Name(), second.Name())}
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

const commandPrefix = "command-"

// Command is the action of one of the user's own commands, by its place in the config, from 0.
func Command(index int) Action { return Action(commandPrefix + strconv.Itoa(index+1)) }

// Name is what people read for the action. That of a user's command ends in the name that they gave it.
func (b Binding) Name() string {
	if strings.HasPrefix(string(b.Action), commandPrefix) {
		return string(b.Action) + " " + b.Hint
	}
	return string(b.Action)
}

// Key is the key to tell people of. An action with none is reached through the palette.
func (b Binding) Key() string {
	if len(b.Keys) == 0 {
		return ":" + b.Name()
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
			written := strings.NewReplacer(" ", "` `", "|", `\|`).Replace(b.AllKeys())
			fmt.Fprintf(&out, "| `%s` | %s | `%s` |\n", written, b.Help, b.Name())
		}
	}
	return out.String()
}
