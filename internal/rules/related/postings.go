package related

import "math/bits"

// postings say who removes each line. They are a hash table in two flat slices, since a map with a
// slice for each of 100,000 lines spends most of its time allocating, and it is built at every change.
type postings struct {
	heads   []int32 // for each bucket, its latest entry; 0 for none
	entries []posting
	shift   int
}

type posting struct {
	line   uint64
	holder int32
	next   int32 // in the same bucket
}

func newPostings(capacity int) postings {
	width := bits.Len(uint(capacity))
	return postings{heads: make([]int32, 1<<width), entries: make([]posting, 1, capacity+1), shift: 64 - width}
}

func (p *postings) bucket(line uint64) *int32 {
	const goldenRatio = 0x9e3779b97f4a7c15 // spreads every bit of the line into the top ones
	return &p.heads[(line*goldenRatio)>>p.shift]
}

func (p *postings) add(line uint64, holder int32) {
	head := p.bucket(line)
	p.entries = append(p.entries, posting{line: line, holder: holder, next: *head})
	*head = int32(len(p.entries) - 1)
}

// appendHolders stops at one more than MostHolders.
func (p *postings) appendHolders(holders []int32, line uint64) []int32 {
	for at := *p.bucket(line); at != 0 && len(holders) <= MostHolders; at = p.entries[at].next {
		if p.entries[at].line == line {
			holders = append(holders, p.entries[at].holder)
		}
	}
	return holders
}
