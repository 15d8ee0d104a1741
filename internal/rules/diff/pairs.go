package diff

import (
	"math/bits"
	"strings"
)

// Pair is the indexes of the lines that stand side by side; -1 is an empty half.
type Pair struct {
	Old, New int
	// IsEdit says that the added line is a version of the deleted one, and not merely beside it.
	IsEdit bool
}

// Pairs sets each deleted line beside the added line that took its place.
func Pairs(lines []Line) []Pair {
	pairs := make([]Pair, 0, len(lines))
	for start := 0; start < len(lines); {
		if lines[start].Op == Keep {
			pairs = append(pairs, Pair{Old: start, New: start})
			start++
			continue
		}
		middle := endOf(lines, start, Delete)
		end := endOf(lines, middle, Add)
		pairs = appendRun(pairs, lines, start, middle, end)
		start = end
	}
	return pairs
}

// endOf gives the index after a run of lines with one operation.
func endOf(lines []Line, start int, op Op) int {
	end := start
	for end < len(lines) && lines[end].Op == op {
		end++
	}
	return end
}

// appendRun pairs the deleted lines[start:middle] with the added lines[middle:end].
func appendRun(pairs []Pair, lines []Line, start, middle, end int) []Pair {
	nextOld, nextNew := start, middle
	appendUnlike := func(oldEnd, newEnd int) {
		isOneForOne := oldEnd-nextOld == 1 && newEnd-nextNew == 1
		for nextOld < oldEnd || nextNew < newEnd {
			pair := Pair{Old: -1, New: -1, IsEdit: isOneForOne}
			if nextOld < oldEnd {
				pair.Old = nextOld
				nextOld++
			}
			if nextNew < newEnd {
				pair.New = nextNew
				nextNew++
			}
			pairs = append(pairs, pair)
		}
	}
	if start < middle && middle < end {
		for _, alike := range PairSimilar(textsOf(lines[start:middle]), textsOf(lines[middle:end])) {
			appendUnlike(start+alike.Old, middle+alike.New)
			pairs = append(pairs, Pair{Old: nextOld, New: nextNew, IsEdit: true})
			nextOld++
			nextNew++
		}
	}
	appendUnlike(middle, end)
	return pairs
}

func textsOf(lines []Line) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return texts
}

// PairSimilar pairs the lines of two lists that resemble each other, in order, so that their likeness adds
// up to the most. A line is compared only with those near its own place, which keeps the cost linear.
func PairSimilar(before, after []string) []Pair {
	const nearby = 48
	sketches := make([]sketch, len(after))
	for j, text := range after {
		sketches[j] = sketchOf(text)
	}
	reach := nearby + len(after)/max(len(before), 1)
	var chains chains
	// best[j] is the best chain of the lines before[:i] and after[:j]. It grows as the window moves on.
	best := []int32{chains.empty()}
	for i, text := range before {
		centre := i * len(after) / len(before)
		first, end := max(centre-reach, 0), min(centre+reach+1, len(after))
		for len(best) <= end {
			best = append(best, best[len(best)-1])
		}
		own := sketchOf(text)
		diagonal := best[first]
		for j := first; j < end; j++ {
			above := best[j+1]
			best[j+1] = chains.better(above, best[j])
			likeness := own.likeness(&sketches[j])
			if likeness > 0 && chains[diagonal].score+likeness > chains[best[j+1]].score {
				best[j+1] = chains.extend(diagonal, i, j, likeness)
			}
			diagonal = above
		}
	}
	return chains.pairs(best[len(best)-1])
}

// link is the last pair of a chain of pairs.
type link struct {
	previous, old, new, length int32
	score                      float32
}

// chains holds links, which name each other by index.
type chains []link

func (c *chains) empty() int32 {
	*c = append(*c, link{})
	return int32(len(*c) - 1)
}

func (c *chains) extend(chain int32, oldIndex, newIndex int, likeness float32) int32 {
	last := (*c)[chain]
	*c = append(*c, link{
		previous: chain, old: int32(oldIndex), new: int32(newIndex),
		length: last.length + 1, score: last.score + likeness,
	})
	return int32(len(*c) - 1)
}

func (c chains) better(a, b int32) int32 {
	if c[b].score > c[a].score {
		return b
	}
	return a
}

func (c chains) pairs(chain int32) []Pair {
	pairs := make([]Pair, c[chain].length)
	for i := len(pairs) - 1; i >= 0; i-- {
		pairs[i] = Pair{Old: int(c[chain].old), New: int(c[chain].new), IsEdit: true}
		chain = c[chain].previous
	}
	return pairs
}

// sketch is a line without its indentation, and a hashed set of its pairs of neighbouring bytes.
type sketch struct {
	text  string
	set   [8]uint64
	count int
}

func sketchOf(line string) sketch {
	s := sketch{text: strings.TrimSpace(line)}
	var previous uint32
	for _, b := range []byte(s.text) {
		const golden = 0x9E3779B1
		bit := (previous<<8 | uint32(b)) * golden >> (32 - 9) // the top 9 bits name one of 512
		s.set[bit/64] |= 1 << (bit % 64)
		previous = uint32(b)
	}
	for _, word := range s.set {
		s.count += bits.OnesCount64(word)
	}
	return s
}

// likeness is 0 for lines that have less than half in common, and at most 1. It is squared, so that
// one close match outweighs two loose ones.
func (s *sketch) likeness(other *sketch) float32 {
	const ofBlankLines = 0.1
	if s.text == other.text {
		if s.text == "" {
			return ofBlankLines
		}
		return 1
	}
	common := 0
	for i, word := range s.set {
		common += bits.OnesCount64(word & other.set[i])
	}
	share := float32(2*common) / float32(s.count+other.count)
	if share < 0.5 {
		return 0
	}
	return 0.95 * share * share
}
