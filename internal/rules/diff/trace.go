package diff

import "slices"

// Fate is what became of some lines between two versions of a file.
type Fate uint8

// The fates.
const (
	Untouched     Fate = iota // they, and the lines near them, are as they were
	ChangedNearby             // they are as they were, and lines near them are not
	Rewritten
	Removed
)

// Trace follows some lines from one version of a file to another.
type Trace struct {
	Fate Fate
	// Lines are the traced ones and their context, then all that replaced them. They may have gaps.
	Lines []Line
	// Omitted counts the changed lines beside them that are not in Lines.
	Omitted int
	// Elsewhere counts the changed lines in the rest of the file.
	Elsewhere int
	// Now is the line of the later version that stands in their place. It is 0 if that version is empty.
	Now int
}

// mostTracedAdditions bounds a Trace of lines within a rewrite of a whole file.
const mostTracedAdditions = 40

// TraceLines tells what became of the lines first to last. It fails if the earlier text has no such lines.
func TraceLines(before, after string, first, last int) (Trace, bool) {
	all := Align(before, after)
	start := slices.IndexFunc(all, func(line Line) bool { return line.Old == first })
	end := slices.IndexFunc(all, func(line Line) bool { return line.Old == last }) + 1
	if first < 1 || start < 0 || end <= start {
		return Trace{}, false
	}
	trace := Trace{Fate: fateOf(all, start, end), Now: standIn(all, start)}
	nearStart := max(start-Context, 0)
	nearEnd := min(end+Context, len(all))
	wholeStart, wholeEnd := widenToChanges(all, nearStart, nearEnd)
	if wholeEnd-wholeStart <= mostTracedAdditions {
		nearStart = wholeStart
		nearEnd = wholeEnd
	}
	trace.Elsewhere = countChanges(all[:wholeStart]) + countChanges(all[wholeEnd:])
	additions := 0
	for i := wholeStart; i < wholeEnd; i++ {
		isNear := i >= nearStart && i < nearEnd
		isReplacement := i >= nearEnd && all[i].Op == Add && additions < mostTracedAdditions
		switch {
		case isNear:
			trace.Lines = append(trace.Lines, all[i])
		case isReplacement:
			trace.Lines = append(trace.Lines, all[i])
			additions++
		default:
			trace.Omitted++
		}
	}
	return trace, true
}

func countChanges(lines []Line) int {
	added, deleted := Count([]Hunk{{Lines: lines}})
	return added + deleted
}

// widenToChanges moves each end of a range out of any run of changes that it cuts.
func widenToChanges(lines []Line, start, end int) (wideStart, wideEnd int) {
	for start > 0 && lines[start].Op != Keep && lines[start-1].Op != Keep {
		start--
	}
	for end < len(lines) && lines[end-1].Op != Keep && lines[end].Op != Keep {
		end++
	}
	return start, end
}

func fateOf(all []Line, start, end int) Fate {
	isChange := func(line Line) bool { return line.Op != Keep }
	survives := func(line Line) bool { return line.Op != Delete }
	wholeStart, wholeEnd := widenToChanges(all, start, end)
	switch {
	case !slices.ContainsFunc(all[wholeStart:wholeEnd], survives):
		return Removed
	case slices.ContainsFunc(all[start:end], isChange):
		return Rewritten
	case slices.ContainsFunc(all[max(start-Context, 0):min(end+Context, len(all))], isChange):
		return ChangedNearby
	}
	return Untouched
}

// standIn is the first line of the later version from an index on, or else its last.
func standIn(all []Line, index int) (number int) {
	for i, line := range all {
		number = max(number, line.New)
		if i >= index && line.New > 0 {
			break
		}
	}
	return number
}
