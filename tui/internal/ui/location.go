package ui

import (
	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

// LargestCopy is about what terminals take into the clipboard, in bytes. Past it, most drop the text silently.
const LargestCopy = 512 << 10

// Location is the code that the cursor is on, or that is selected.
type Location struct {
	pr.Permalink
	Repo  string
	Entry diff.Entry // what the commit has at that path
	Lines []string   // as they are shown; none for a file as a whole
}

// Locator is a Targeter that shows code. That gives it the ways out: the editor, a permalink,
// copies of the code and of its path, and the file and line for the user's own commands.
type Locator interface {
	// HasLocation reports whether the cursor is in a file. It is asked at each frame.
	HasLocation() bool
	// Location counts on HasLocation.
	Location() (Location, error)
}
