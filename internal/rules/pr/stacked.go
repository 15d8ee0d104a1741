package pr

import "fmt"

// StackNote says where a merge would go if the base is another open pull request's branch, and is
// empty if it is not.
func (d *Detail) StackNote() string {
	switch {
	case d.BasePull == 0:
		return ""
	case d.StackTarget != "":
		const note = "it would merge into %s only together with #%d and any layer below"
		return fmt.Sprintf(note, d.StackTarget, d.BasePull)
	}
	return fmt.Sprintf("it would merge into %s, whose own pull request #%d is still open", d.Base, d.BasePull)
}
