package dialog

import (
	"cmp"
	"context"

	"revq/tui/internal/ui"
)

// List is what a picker has read.
type List struct {
	Items   []Item
	IsCut   bool   // there are more, so a text that matches none may be chosen as it is typed
	WhyCut  string // in place of the usual words
	IfEmpty string
}

// LoadAndPick is Pick among items that must be read first. It takes typing meanwhile.
func LoadAndPick(host ui.Host, title string, load func(context.Context) (List, error), done func(int, Item)) {
	p := &picker{typed: typed{host: host}, title: title, loading: true}
	p.one = func(index int) { done(index, p.items[index]) }
	show(p)
	host.Go(func(ctx context.Context) func() {
		list, err := load(ctx)
		ranker := newRanker(list.Items)
		all := ranker.rank("")
		return func() {
			if list.IsCut {
				p.title += " (" + cmp.Or(list.WhyCut, "not all are listed; type any name") + ")"
			}
			p.open = list.IsCut
			p.ifEmpty = list.IfEmpty
			p.loading = false
			p.err = err
			p.items = list.Items
			p.ranker = ranker
			p.setMatches("", all)
			p.match()
		}
	})
}
