package related

import (
	"slices"

	"revq/internal/rules/pr"
)

// Adjacent is the open pull requests at the two ends of a Chain, oldest first.
type Adjacent struct {
	Below, Above []pr.Brief
	Cut          bool // there are more above
}

// Chain finds a stack of branches from one of its layers, a step at a time in both directions.
type Chain struct {
	stack         Stack
	start         pr.Ref
	defaultBranch string
	down, up      string // the branches to ask about next; "" at an end
}

// NewChain starts at one layer.
func NewChain(start pr.Brief, defaultBranch string) *Chain {
	c := &Chain{
		stack:         Stack{Maker: Branches, Layers: []pr.Brief{start}},
		start:         start.Ref,
		defaultBranch: defaultBranch,
	}
	c.down = c.link(start.Base)
	c.up = c.linkAbove(start)
	return c
}

// link refuses the default branch. A pull request that merges it into another does not make a stack
// of all the rest.
func (c *Chain) link(branch string) string {
	if branch == c.defaultBranch {
		return ""
	}
	return branch
}

// linkAbove knows that a fork's branch is not the repository's branch of that name.
func (c *Chain) linkAbove(layer pr.Brief) string {
	if layer.Fork || layer.State != pr.Open {
		return ""
	}
	return c.link(layer.Branch)
}

// Next gives the branch whose pull request would be the next layer down, and the base of the next one up.
func (c *Chain) Next() (head, base string, ok bool) {
	return c.down, c.up, !c.stack.Cut && (c.down != "" || c.up != "")
}

// Extend takes the answer to Next. Where the stack forks, it follows the oldest pull request.
func (c *Chain) Extend(found Adjacent) {
	c.down = ""
	c.up = ""
	isAtStart := c.stack.Position(c.start) == len(c.stack.Layers)
	at := slices.IndexFunc(found.Below, func(layer pr.Brief) bool { return !layer.Fork && !c.stack.Has(layer.Ref) })
	if at >= 0 {
		c.stack.Layers = slices.Insert(c.stack.Layers, 0, found.Below[at])
		c.down = c.link(found.Below[at].Base)
	}
	above := slices.DeleteFunc(slices.Clone(found.Above), func(layer pr.Brief) bool { return c.stack.Has(layer.Ref) })
	for i, layer := range above {
		if i == 0 {
			c.stack.Layers = append(c.stack.Layers, layer)
			c.up = c.linkAbove(layer)
		} else if isAtStart {
			c.stack.Beside = append(c.stack.Beside, layer)
		}
	}
	c.stack.Cut = found.Cut || len(c.stack.Layers) > MostLayers
}

// Stack is what has been found, or the zero Stack if the pull request stands alone.
func (c *Chain) Stack() Stack {
	if len(c.stack.Layers) < 2 {
		return Stack{}
	}
	stack := c.stack
	stack.Target = TargetOf(stack.Layers[0].Base, c.defaultBranch)
	return stack
}
