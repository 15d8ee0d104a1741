package fakehub

import (
	"revq/internal/rules/diff"
)

// Land merges a pull request by moving its base to its head.
func (p *Pull) Land(by string) *Pull {
	p.repo.branches[p.Base] = p.Head
	return p.MarkMerged(by)
}

// blame gives each line a range of its own.
func (c *Commit) blame(path string) object {
	if c == nil {
		return nil
	}
	ranges := []object{}
	for i, origin := range c.origins(path) {
		ranges = append(ranges, object{"startingLine": i + 1, "endingLine": i + 1, "commit": object{
			"oid": origin.ID, "message": origin.message, "authoredDate": origin.at,
			"author": object{"name": origin.author, "user": object{"login": origin.author}},
		}})
	}
	return object{"blame": object{"ranges": ranges}}
}

// origins has the commit that last changed each line of a file.
func (c *Commit) origins(path string) (origins []*Commit) {
	var before string
	var inherited []*Commit
	if c.parent != nil {
		before = c.parent.files[path]
		inherited = c.parent.origins(path)
	}
	for _, line := range diff.Align(before, c.files[path]) {
		switch line.Op {
		case diff.Add:
			origins = append(origins, c)
		case diff.Keep:
			origins = append(origins, inherited[line.Old-1])
		}
	}
	return origins
}
