package related

import (
	"cmp"
	"slices"

	"revq/internal/rules/pr"
)

// RowStacks are the stacks among a list's rows, as far as the rows alone can tell.
type RowStacks struct {
	layers map[pr.ID][]*pr.Pull // a whole stack, bottom first, under the id of each of its layers
	above  map[pr.ID][]*pr.Pull
	below  map[pr.ID]*pr.Pull
}

// place is where a row can be found by the row above it: by its branch, or by its number.
type place struct {
	repo, branch string
	number       int
}

// StacksAmong takes time in proportion to the rows.
func StacksAmong(rows []*pr.Pull) RowStacks {
	uppers := slices.DeleteFunc(slices.Clone(rows), func(row *pr.Pull) bool {
		return row.State != pr.Open || (isTrunk(row.Base, row) && len(row.Leads.Below) == 0)
	})
	if len(uppers) == 0 {
		return RowStacks{}
	}
	slices.SortFunc(uppers, func(a, b *pr.Pull) int { return cmp.Compare(a.Ref.Number, b.Ref.Number) })
	places := placesOf(rows)
	s := RowStacks{layers: map[pr.ID][]*pr.Pull{}, above: map[pr.ID][]*pr.Pull{}, below: map[pr.ID]*pr.Pull{}}
	for _, row := range uppers {
		if lower := rowBelow(row, places); lower != nil && lower != row {
			s.above[lower.ID] = append(s.above[lower.ID], row)
			s.below[row.ID] = lower
		}
	}
	for _, row := range rows { // a ring has no bottom, and so makes no stack
		if len(s.above[row.ID]) == 0 || s.below[row.ID] != nil {
			continue
		}
		layers := appendLayers(nil, row, s.above)
		for _, layer := range layers {
			s.layers[layer.ID] = layers
		}
	}
	return s
}

// isTrunk guesses at the default branch until the row's signals name it.
func isTrunk(branch string, row *pr.Pull) bool {
	if row.DefaultBranch == "" {
		return branch == "main" || branch == "master"
	}
	return branch == row.DefaultBranch
}

func placesOf(rows []*pr.Pull) map[place]*pr.Pull {
	places := make(map[place]*pr.Pull, 2*len(rows))
	for _, row := range rows {
		if row.State != pr.Open {
			continue
		}
		places[place{repo: row.Ref.Repo, number: row.Ref.Number}] = row
		if !row.Fork && !isTrunk(row.Branch, row) {
			places[place{repo: row.Ref.Repo, branch: row.Branch}] = row
		}
	}
	return places
}

// rowBelow believes a marker only about its author's own pull requests, so that a stranger's
// description cannot move other people's rows.
func rowBelow(row *pr.Pull, places map[place]*pr.Pull) *pr.Pull {
	if lower := places[place{repo: row.Ref.Repo, branch: row.Base}]; lower != nil {
		return lower
	}
	for _, number := range slices.Backward(row.Leads.Below) {
		if lower := places[place{repo: row.Ref.Repo, number: number}]; lower != nil && lower.Author == row.Author {
			return lower
		}
	}
	return nil
}

func appendLayers(layers []*pr.Pull, row *pr.Pull, above map[pr.ID][]*pr.Pull) []*pr.Pull {
	layers = append(layers, row)
	for _, upper := range above[row.ID] {
		layers = appendLayers(layers, upper, above)
	}
	return layers
}

// Gather brings each stack's layers together, in order, where the first of them stands.
func (s RowStacks) Gather(rows []*pr.Pull) []*pr.Pull {
	if len(s.layers) == 0 {
		return rows
	}
	waiting := map[pr.ID]*pr.Pull{}
	for _, row := range rows {
		if s.layers[row.ID] != nil {
			waiting[row.ID] = row
		}
	}
	gathered := make([]*pr.Pull, 0, len(rows))
	for _, row := range rows {
		if s.layers[row.ID] == nil {
			gathered = append(gathered, row)
		}
		if waiting[row.ID] == nil {
			continue
		}
		for _, layer := range s.layers[row.ID] {
			if present := waiting[layer.ID]; present != nil {
				gathered = append(gathered, present)
				delete(waiting, layer.ID)
			}
		}
	}
	return gathered
}

// Layers lists a row's stack, bottom first. It is empty for a row that is in none.
func (s RowStacks) Layers(id pr.ID) []*pr.Pull { return s.layers[id] }

// Below is the row that one is based on, or nil.
func (s RowStacks) Below(id pr.ID) *pr.Pull { return s.below[id] }

// Above is the oldest row that is based on one, or nil.
func (s RowStacks) Above(id pr.ID) *pr.Pull {
	if len(s.above[id]) == 0 {
		return nil
	}
	return s.above[id][0]
}

// Together reports whether two rows are layers of one stack.
func (s RowStacks) Together(a, b pr.ID) bool {
	return s.layers[a] != nil && s.layers[b] != nil && s.layers[a][0] == s.layers[b][0]
}
