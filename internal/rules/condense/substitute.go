package condense

import (
	"cmp"
	"slices"

	"revq/internal/rules/diff"
)

// editedLine is a line before and after.
type editedLine struct {
	file          *file
	before, after *Line
	choices       [][]Rule // for each of its edits, the rules that would make it
	rules         []Rule   // those that were chosen, which replay
}

// usage is the lines that one rule makes.
type usage struct {
	rule  Rule
	lines []*editedLine
	files []*file
	id    FoldID
}

// foldSubstitutions covers the lines whose every edit is made on several others too. Each rule leaves one example.
func (w *work) foldSubstitutions() {
	lines, runs := w.editedLines()
	usages := chooseRules(lines)
	byRule := map[Rule]*usage{}
	for _, u := range usages {
		byRule[u.rule] = u
		u.id = w.addFold(Fold{Kind: Substitution, Rule: u.rule, Places: len(u.lines), Files: len(u.files)})
	}
	isExample := map[*editedLine]bool{}
	for _, u := range usages {
		example := u.example(isExample)
		isExample[example] = true
		w.fold(u.id).setExample(example.file, []*Line{example.after})
	}
	for _, line := range lines {
		if len(line.rules) == 0 {
			continue
		}
		if isExample[line] {
			w.keepTogether(line.before, line.after)
			continue
		}
		rarest := slices.MinFunc(line.rules, func(a, b Rule) int {
			return cmp.Compare(len(byRule[a].lines), len(byRule[b].lines))
		})
		w.coverTogether(byRule[rarest].id, line.before, line.after)
	}
	for _, u := range usages {
		s := spread{id: u.id, files: u.files}
		for _, line := range u.lines {
			s.groups = append(s.groups, line.after.Group)
		}
		w.spreads = append(w.spreads, s)
	}
	w.countSkipped(usages)
	if len(usages) > 0 {
		for _, r := range runs {
			r.interleave()
		}
	}
}

// editedLines pairs what is left of each run.
func (w *work) editedLines() (lines []*editedLine, runs []run) {
	var finder editFinder
	for _, f := range w.files {
		for r := range f.openRuns() {
			deleted, added := r.shown(diff.Delete), r.shown(diff.Add)
			if len(deleted) == 0 || len(added) == 0 {
				continue
			}
			runs = append(runs, r)
			for _, pair := range pairUp(deleted, added) {
				if isRewrapped(deleted[pair.Old:], added[pair.New:]) {
					continue
				}
				line := &editedLine{file: f, before: deleted[pair.Old], after: added[pair.New]}
				line.choices = finder.rulesFor(line.before.Text, line.after.Text)
				if len(line.choices) > 0 {
					lines = append(lines, line)
				}
			}
		}
	}
	return lines, runs
}

// isRewrapped reports whether a word has crossed the end of the first line, in either direction. With that
// line folded, the next would seem to gain or lose the word.
func isRewrapped(deleted, added []*Line) bool {
	return endsWithWordOfNext(added[0], deleted) || endsWithWordOfNext(deleted[0], added)
}

func endsWithWordOfNext(line *Line, otherSide []*Line) bool {
	word := lastWord(line.Text)
	if word == "" || len(otherSide) < 2 {
		return false
	}
	return indexTokens(otherSide[0].Text, 0, word) < 0 && indexTokens(otherSide[1].Text, 0, word) >= 0
}

// pairUp takes as many lines on each side in order, since a rename can leave little of a short line.
func pairUp(deleted, added []*Line) []diff.Pair {
	if len(deleted) != len(added) {
		return diff.PairSimilar(textsOf(deleted), textsOf(added))
	}
	pairs := make([]diff.Pair, len(deleted))
	for i := range pairs {
		pairs[i] = diff.Pair{Old: i, New: i}
	}
	return pairs
}

// chooseRules gives each line the commonest rules that replay it, and lists those that end up on enough lines.
func chooseRules(lines []*editedLine) []*usage {
	popularity := map[Rule]int{}
	for _, line := range lines {
		for _, rule := range distinct(slices.Concat(line.choices...)) {
			popularity[rule]++
		}
	}
	for _, line := range lines {
		line.choose(popularity)
	}
	usages := usagesOf(lines)
	counts := map[Rule]int{}
	byRule := map[Rule]*usage{}
	for _, u := range usages {
		counts[u.rule] = len(u.lines)
		byRule[u.rule] = u
	}
	// Dropping a rare rule frees its lines, which may make their other rules rare in turn.
	for queue := usages; len(queue) > 0; queue = queue[1:] {
		if counts[queue[0].rule] >= leastRepeats {
			continue
		}
		for _, line := range queue[0].lines {
			for _, rule := range line.rules {
				counts[rule]--
				if counts[rule] == leastRepeats-1 {
					queue = append(queue, byRule[rule])
				}
			}
			line.rules = nil
		}
	}
	return usagesOf(lines)
}

func (line *editedLine) choose(popularity map[Rule]int) {
	var chosen []Rule
	for _, rules := range line.choices {
		var best Rule
		for _, rule := range rules {
			if popularity[rule] > popularity[best] {
				best = rule
			}
		}
		if popularity[best] < leastRepeats {
			return
		}
		chosen = append(chosen, best)
	}
	chosen = distinct(chosen)
	if replaysSubstitution(line.before, line.after, chosen) {
		line.rules = chosen
	}
}

func distinct(rules []Rule) []Rule {
	kept := rules[:0]
	for _, rule := range rules {
		if !slices.Contains(kept, rule) {
			kept = append(kept, rule)
		}
	}
	return kept
}

// usagesOf lists the rules that were chosen, the commonest first.
func usagesOf(lines []*editedLine) []*usage {
	var usages []*usage
	byRule := map[Rule]*usage{}
	for _, line := range lines {
		for _, rule := range line.rules {
			u := byRule[rule]
			if u == nil {
				u = &usage{rule: rule}
				byRule[rule] = u
				usages = append(usages, u)
			}
			u.lines = append(u.lines, line)
			if len(u.files) == 0 || u.files[len(u.files)-1] != line.file {
				u.files = append(u.files, line.file)
			}
		}
	}
	slices.SortStableFunc(usages, func(a, b *usage) int { return cmp.Compare(len(b.lines), len(a.lines)) })
	return usages
}

// example prefers a line that is an example already, and then one that has no other edit.
func (u *usage) example(isExample map[*editedLine]bool) *editedLine {
	if at := slices.IndexFunc(u.lines, func(line *editedLine) bool { return isExample[line] }); at >= 0 {
		return u.lines[at]
	}
	alone := slices.IndexFunc(u.lines, func(line *editedLine) bool { return len(line.rules) == 1 })
	return u.lines[max(alone, 0)]
}
