package diff

import "github.com/dustin/go-humanize"

// Reading is how long a diff is, in added and removed lines.
type Reading struct {
	Changed int
	Shown   int // what is left to read
	// IsRough says that only the patches were looked at. Copies, layout and what was viewed may spare more.
	IsRough bool
}

func (r Reading) String() string {
	lines := " lines"
	if r.Changed == 1 {
		lines = " line"
	}
	return humanize.Comma(int64(r.Shown)) + " of " + humanize.Comma(int64(r.Changed)) + lines + " to read"
}
