// Package related holds the rules for a pull request among others: the stack that it is a layer of,
// the original that it backports, its rivals, and what its text mentions.
//
// What a title, a description or a comment says is only a lead. That two pull requests make the same
// change is never read from their words; it is proved by a replay.
package related

import (
	"regexp"
	"slices"

	"revq/internal/rules/pr"
)

// MostLayers is the height of GitHub's tallest stack, and of the tallest that is read.
const MostLayers = 100

// Maker is what holds a stack together.
type Maker string

// The makers.
const (
	GitHub   Maker = "GitHub"
	Branches Maker = "branches" // each layer's base is the head of the one below
	Ghstack  Maker = "ghstack"
	Graphite Maker = "Graphite"
	Spr      Maker = "spr"
	Sapling  Maker = "Sapling"
)

// Stack is pull requests that land in order. The zero value is no stack.
type Stack struct {
	Maker  Maker
	Layers []pr.Brief // bottom first, with the one that was asked about; some may be merged or closed
	Beside []pr.Brief // others that are also based on the one that was asked about
	Target string     // the branch that they are all bound for
	Cut    bool       // there are more layers than these
}

// IsGitHubs reports whether GitHub itself knows the stack, and so merges a layer with those below it.
func (s Stack) IsGitHubs() bool { return s.Maker == GitHub }

// Position counts from 1 at the bottom. It is 0 for a pull request that is no layer.
func (s Stack) Position(ref pr.Ref) int {
	return 1 + slices.IndexFunc(s.Layers, func(layer pr.Brief) bool { return layer.Ref.Key() == ref.Key() })
}

// Below lists the layers under one, bottom first, in whatever state they are.
func (s Stack) Below(ref pr.Ref) []pr.Brief {
	return slices.Clone(s.Layers[:max(s.Position(ref)-1, 0)])
}

// Above lists the layers over one, bottom first, in whatever state they are.
func (s Stack) Above(ref pr.Ref) []pr.Brief {
	position := s.Position(ref)
	if position == 0 {
		return nil
	}
	return slices.Clone(s.Layers[position:])
}

// Has reports whether a pull request is a layer, or beside one.
func (s Stack) Has(ref pr.Ref) bool {
	isBeside := slices.ContainsFunc(s.Beside, func(other pr.Brief) bool { return other.Ref.Key() == ref.Key() })
	return isBeside || s.Position(ref) > 0
}

var ghstackBase = regexp.MustCompile(`^gh/[^/]+/\d+/base$`)

// TargetOf is the branch that a stack's lowest layer is bound for. ghstack gives each layer a base of
// its own, which only stands in for the default branch.
func TargetOf(base, defaultBranch string) string {
	if ghstackBase.MatchString(base) {
		return defaultBranch
	}
	return base
}

// Prefer chooses between what the branches show and what a tool's marker says. The branches decide
// where a merge goes, so a marker that leaves one of their layers out, or reorders them, is not believed.
func Prefer(byBranches, byMarker Stack) Stack {
	if len(byMarker.Layers) < 2 {
		return byBranches
	}
	previous := 0
	for _, layer := range byBranches.Layers {
		position := byMarker.Position(layer.Ref)
		if position <= previous {
			return byBranches
		}
		previous = position
	}
	byMarker.Beside = slices.DeleteFunc(slices.Clone(byBranches.Beside), func(other pr.Brief) bool {
		return byMarker.Position(other.Ref) > 0
	})
	return byMarker
}
