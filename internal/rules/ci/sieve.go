package ci

import "encoding/binary"

// sieve tells, in one pass over a line, that it holds none of many words. That is true of nearly
// every line of a log, and spares it a search for each word. It knows a word by a hash of its
// first four bytes, so it may let through a line that has none, but never stops one that has.
type sieve [1 << 16]bool

func newSieve(words []string) *sieve {
	var s sieve
	for _, word := range words {
		s[sieveSlot(binary.BigEndian.Uint32([]byte(word)))] = true
	}
	return &s
}

func sieveSlot(fourBytes uint32) uint16 {
	const goldenRatio = 0x9E3779B1
	return uint16(fourBytes * goldenRatio >> 16)
}

func (s *sieve) lets(line string) bool {
	var window uint32
	for i := range len(line) {
		window = window<<8 | uint32(line[i])
		if s[sieveSlot(window)] {
			return true
		}
	}
	return false
}
