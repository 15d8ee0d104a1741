package condense

import (
	"cmp"
	"fmt"
	"slices"

	"revq/internal/rules/pr"
)

// Item is a line of an overview: one rule, or several folds that are told together.
type Item struct {
	Kind   Kind
	Folds  []FoldID
	Lines  int    // that they cover
	Text   string // what is claimed
	Detail string // how often, and where
	Caveat string // what the claim leaves out, and is worth a look
	IsOdd  bool   // it is an odd one out, and is not folded
}

// Overview lists what is folded: the odd ones out first, and then the largest.
func (d *Diff) Overview() []Item {
	type subject struct {
		kind     Kind
		id       FoldID
		from, to string
	}
	var items []Item
	indexes := map[subject]int{}
	for i := range d.Folds {
		fold, id := &d.Folds[i], FoldID(i+1)
		if !fold.isWorthListing() {
			continue
		}
		about := subject{kind: fold.Kind}
		switch fold.Kind {
		case Substitution, Repeat:
			about.id = id
		case Copy:
			about.from = fold.From.Path
		case Moved:
			about.from = fold.From.Path
			about.to = fold.At.Path
		}
		if _, isListed := indexes[about]; !isListed {
			indexes[about] = len(items)
			items = append(items, Item{Kind: fold.Kind, IsOdd: fold.OddAmong > 0})
		}
		item := &items[indexes[about]]
		item.Folds = append(item.Folds, id)
		item.Lines += fold.Lines
	}
	for i := range items {
		d.describe(&items[i])
	}
	slices.SortStableFunc(items, func(a, b Item) int {
		if a.IsOdd != b.IsOdd {
			return boolOrder(a.IsOdd)
		}
		return cmp.Compare(b.Lines, a.Lines)
	})
	return items
}

// boolOrder sorts true first.
func boolOrder(isFirst bool) int {
	if isFirst {
		return -1
	}
	return 1
}

// isWorthListing is true of every substitution, since its lines may be counted under another that they share.
func (f *Fold) isWorthListing() bool { return f.Lines > 0 || f.Kind == Substitution || f.OddAmong > 0 }

func (d *Diff) describe(item *Item) {
	first := d.Fold(item.Folds[0])
	switch item.Kind {
	case Substitution:
		item.Text = first.Rule.String()
		item.Detail = pr.PluralWithCommas(first.Places, "line") + " in " + pr.PluralWithCommas(first.Files, "file")
		if first.Skipped.Count > 0 {
			item.Caveat = first.Skipped.String()
		} else if first.Rule.hasLikePlaces() {
			item.Detail += ", " + first.Skipped.String()
		}
	case Repeat:
		item.Text = cmp.Or(first.Text, "a blank line")
		item.Detail = fmt.Sprintf("%s, %s in %s", pr.PluralWithCommas(first.Length, "line"),
			pr.PluralWithCommas(first.Places, "time"), pr.PluralWithCommas(first.Files, "file"))
	case Copy:
		item.Text = first.From.Path + " → " + nameBeside(first.From.Path, d.filesOf(item))
		if first.IsSourceEdited {
			item.Caveat = "against the original as it was in the base"
		}
	case Moved:
		item.Text = first.From.Path + " → " + nameBeside(first.From.Path, first.At.Path)
		if first.From.Path == first.At.Path {
			item.Text = "within " + first.At.Path
		}
		d.describeBlocks(item)
	case Indented:
		item.Text = "in " + d.filesOf(item)
		d.describeBlocks(item)
	case Layout:
		item.Text = "the same tokens, spaced differently, in " + d.filesOf(item)
	case Read:
		item.Text = "what you viewed before of " + d.filesOf(item)
	case Generated:
		item.Text = d.filesOf(item)
	}
	if item.IsOdd {
		item.Caveat = fmt.Sprintf("in only %d of the %d files", first.Files, first.OddAmong)
		item.Detail = "not folded"
	}
}

func (d *Diff) describeBlocks(item *Item) {
	edits := 0
	for _, id := range item.Folds {
		edits += d.Fold(id).Edits
	}
	if len(item.Folds) > 1 {
		item.Detail = pr.PluralWithCommas(len(item.Folds), "block")
	}
	if edits > 0 {
		item.Caveat = pr.PluralWithCommas(edits, "edit") + " inside"
	}
}

// filesOf names the file that an item's folds are in, or counts them.
func (d *Diff) filesOf(item *Item) string {
	paths := map[string]bool{}
	for _, id := range item.Folds {
		paths[d.Fold(id).At.Path] = true
	}
	if len(paths) == 1 {
		return d.Fold(item.Folds[0]).At.Path
	}
	return pr.PluralWithCommas(len(paths), "file")
}
