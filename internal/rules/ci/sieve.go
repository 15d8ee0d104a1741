package ci

import "encoding/binary"

// sieve tells, in one pass over a line, which of some lists of words it may hold one of. Nearly every
// line of a log holds none, and is spared a search for each word. A word is known by a hash of its
// first four bytes, so a list may be named in error, but is never missed.
type sieve [1 << 16]wordLists

// wordLists is a set of up to 16 lists, by their numbers.
type wordLists uint16

func (w wordLists) has(list int) bool { return w>>list&1 == 1 }

func (s *sieve) add(list int, words []string) {
	for _, word := range words {
		s[sieveSlot(binary.BigEndian.Uint32([]byte(word)))] |= 1 << list
	}
}

func sieveSlot(fourBytes uint32) uint16 {
	const goldenRatio = 0x9E3779B1
	return uint16(fourBytes * goldenRatio >> 16)
}

func (s *sieve) sift(line string) (found wordLists) {
	var window uint32
	for i := range len(line) {
		window = window<<8 | uint32(line[i])
		found |= s[sieveSlot(window)]
	}
	return found
}
