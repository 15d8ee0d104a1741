package list

import (
	"cmp"
	"slices"
	"time"

	"revq/internal/rules/pr"
)

// order keeps a tab's rows where they are while the user works through them, although an approval
// changes what they are sorted by. A row is sorted as it was when it got its place, so a new row
// still goes where it belongs among the others.
type order struct {
	working  bool               // the user has done something here since it was last sorted
	held     bool               // every row gets a place, and not only those that the user has acted on
	placed   map[pr.ID]*pr.Pull // each row as it was then
	departed pr.ID              // a row that has left the list, and is shown for as long as it is selected
}

func (t *tab) startWork() {
	if !t.order.working {
		t.order.working = true
		t.hold()
	}
}

// hold gives every row a place, but first lets a listing that is due or under way end in its true order.
func (t *tab) hold() {
	if t.storedAt == nil {
		t.storedAt = new(t.view.SyncedAt)
	}
	isListed := !t.view.Loading && !t.view.SyncedAt.Equal(*t.storedAt)
	if t.order.working && isListed {
		t.order.held = true
	}
	if !t.order.held {
		return
	}
	for _, row := range t.view.Rows {
		t.place(row)
	}
}

func (t *tab) place(row *pr.Pull) {
	if !t.query.Sort.CanPlace(row) || t.order.placed[row.ID] != nil {
		return
	}
	if t.order.placed == nil {
		t.order.placed = map[pr.ID]*pr.Pull{}
	}
	t.order.placed[row.ID] = row
}

func (t *tab) placeSelected() {
	if row := t.selected(); row != nil {
		t.place(row)
	}
}

// arrange sorts the rows by their places.
func (t *tab) arrange() {
	type entry struct {
		row, asPlaced *pr.Pull
		haystack      string
	}
	entries := make([]entry, len(t.view.Rows))
	for i, row := range t.view.Rows {
		entries[i] = entry{row: row, asPlaced: cmp.Or(t.order.placed[row.ID], row), haystack: t.haystacks[i]}
	}
	compare := t.query.Sort.Compare(time.Now())
	slices.SortFunc(entries, func(a, b entry) int { return compare(a.asPlaced, b.asPlaced) })
	t.view.Rows = make([]*pr.Pull, len(entries))
	for i, e := range entries {
		t.view.Rows[i] = e.row
		t.haystacks[i] = e.haystack
	}
}

// resort gives a tab its true order, until the user next does something in it.
func (s *Screen) resort(t *tab) {
	was := t.selected()
	t.order = order{}
	t.arrange()
	s.applyFilter(t)
	t.follow(was)
}

func (t *tab) indexOf(id pr.ID) int {
	return slices.IndexFunc(t.shown, func(row *pr.Pull) bool { return row.ID == id })
}

func (t *tab) follow(row *pr.Pull) {
	if row == nil || !t.settled {
		return
	}
	if at := t.indexOf(row.ID); at >= 0 {
		t.pager.Follow(at)
	}
}

// keepDeparted puts the selected row back if it has left the list. A step down then leads to the
// next row whether it comes before or after the news, and no key lands on a row that slid under it.
func (t *tab) keepDeparted(selected *pr.Pull, following []*pr.Pull) {
	if !t.order.working || selected == nil || len(t.shown) == 0 || t.indexOf(selected.ID) >= 0 {
		return
	}
	follows := make(map[pr.ID]bool, len(following))
	for _, row := range following {
		follows[row.ID] = true
	}
	at := slices.IndexFunc(t.shown, func(row *pr.Pull) bool { return follows[row.ID] })
	if at < 0 {
		at = len(t.shown)
	}
	t.shown = slices.Insert(slices.Clone(t.shown), at, selected)
	t.pager.Count = len(t.shown)
	t.order.departed = selected.ID
}

// dropDeparted lets that row go once the cursor has left it.
func (t *tab) dropDeparted() {
	selected := t.selected()
	if t.order.departed == "" || selected.ID == t.order.departed {
		return
	}
	at := t.indexOf(t.order.departed)
	t.shown = slices.Delete(slices.Clone(t.shown), at, at+1)
	t.pager.Count = len(t.shown)
	t.pager.Cursor.Item = t.indexOf(selected.ID)
	t.order.departed = ""
}
