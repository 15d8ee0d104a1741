package related

import "revq/internal/rules/pr"

// Kind says what another pull request is to this one.
type Kind string

// The kinds.
const (
	OriginalKind Kind = "original"
	BelowKind    Kind = "below"
	AboveKind    Kind = "above"
	RivalKind    Kind = "rival"
)

// Relations are the pull requests that bear on one.
type Relations struct {
	Stack     Stack
	Originals []Original
	Rivals    []Rival
	Gaps      []string `json:",omitempty"` // what could not be read, and why
}

// Relation is one of them.
type Relation struct {
	pr.Brief
	Kind     Kind
	Likeness Likeness // of an original
	Note     string
}

// List gives them all, less the layers that have landed or been closed.
func (r Relations) List(of pr.Ref) (all []Relation) {
	for _, o := range r.Originals {
		all = append(all, Relation{Brief: o.Brief, Kind: OriginalKind, Likeness: o.Likeness, Note: o.Sentence()})
	}
	addLayers := func(kind Kind, layers []pr.Brief) {
		for _, layer := range layers {
			if layer.State == pr.Open {
				all = append(all, Relation{Brief: layer, Kind: kind})
			}
		}
	}
	addLayers(BelowKind, r.Stack.Below(of))
	addLayers(AboveKind, r.Stack.Above(of))
	addLayers(AboveKind, r.Stack.Beside)
	for _, rival := range r.Rivals {
		all = append(all, Relation{Brief: rival.Brief, Kind: RivalKind, Note: rival.Reason()})
	}
	return all
}

// Briefs lists every pull request that is in them, in whatever state.
func (r Relations) Briefs() []pr.Brief {
	var briefs []pr.Brief
	briefs = append(briefs, r.Stack.Layers...)
	briefs = append(briefs, r.Stack.Beside...)
	for _, original := range r.Originals {
		briefs = append(briefs, original.Brief)
	}
	for _, rival := range r.Rivals {
		briefs = append(briefs, rival.Brief)
	}
	return briefs
}

// Mentioned is what a pull request's text names, as far as that can be read.
type Mentioned struct {
	Items []Item
	Cut   bool // it names more than MostMentions
}

// Mark is what a row says of other pull requests, beside its stack.
type Mark struct {
	Original *Original // the likeliest
	Rivals   []Rival
	Of       pr.Brief // the row as it was when this was worked out
}

// Marks holds none for a row with nothing to say.
type Marks map[pr.ID]Mark

// Of gives a row's mark. Marks lag behind rows, and what was proved of one head says nothing of the next.
func (m Marks) Of(row *pr.Pull) Mark {
	mark := m[row.ID]
	if !mark.Of.SameCommits(row.Brief) {
		mark.Original = nil
	}
	return mark
}
