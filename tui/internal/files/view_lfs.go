package files

import "revq/internal/rules/diff"

// lfsView hides the lines of a Git LFS pointer. The file's header has its size, which is all that they tell.
type lfsView struct{ noLines }

func (lfsView) remarks([]*section) []remark { return nil }

// lfsTag describes the file that a pointer stands for. It is empty if this is no pointer.
func lfsTag(source *diff.File) string {
	before, after, isPointer := source.LFS()
	if !isPointer {
		return ""
	}
	return sizeChange(source, before, after) + ", Git LFS"
}
