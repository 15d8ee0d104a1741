package related

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
)

func TestRowsAreGatheredIntoStacks(t *testing.T) {
	rows := map[int]*pr.Pull{}
	for n := 1; n <= 9; n++ {
		rows[n] = newRow(n)
	}
	rows[2].Base = "branch1"
	rows[3].Base = "branch2"
	rows[4].Fork = true
	rows[5].Base = "branch4"
	rows[7].Author = rows[6].Author
	rows[7].Leads.Below = []int{6, 99}
	rows[8].Leads.Below = []int{6} // a stranger's claim
	rows[9].Branch = "main"
	rows[9].Base = "next"

	var listed []*pr.Pull
	for _, n := range []int{5, 3, 8, 7, 1, 9, 4, 6, 2} {
		listed = append(listed, rows[n])
	}
	var got []int
	for _, row := range StacksAmong(listed).Gather(listed) {
		got = append(got, row.Ref.Number)
	}
	if want := []int{5, 1, 2, 3, 8, 6, 7, 9, 4}; !slices.Equal(got, want) {
		t.Errorf("the order is %v, want %v", got, want)
	}
}

func TestGatheringLosesNoRowAndPutsEachAfterItsBase(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		const size = 12
		var rows []*pr.Pull
		for _, n := range random.Perm(size) {
			row := newRow(n)
			row.Base = fmt.Sprint("branch", random.IntN(2*size)) // so there are forks and rings
			rows = append(rows, row)
		}
		stacks := StacksAmong(rows)
		filtered := rows[:random.IntN(size+1)]
		gathered := stacks.Gather(filtered)
		if len(gathered) != len(filtered) {
			t.Fatalf("%d rows became %d", len(filtered), len(gathered))
		}
		for _, row := range filtered {
			at := slices.Index(gathered, row)
			isBeforeItsBase := stacks.Layers(row.ID) != nil && slices.Index(gathered, stacks.Below(row.ID)) > at
			if at < 0 || isBeforeItsBase {
				t.Fatalf("#%d is at %d", row.Ref.Number, at)
			}
		}
	}
}

func TestAProofIsNotShownOnAnotherHead(t *testing.T) {
	row := newRow(1)
	marks := Marks{row.ID: {Of: row.Brief, Original: &Original{Likeness: Same}}}
	if marks.Of(row).Original == nil {
		t.Error("the mark is missing")
	}
	row.Head = "pushed"
	if marks.Of(row).Original != nil {
		t.Error("the mark outlived its head")
	}
}

func TestOnlyAWholeReplayProvesTheSameChange(t *testing.T) {
	for want, differences := range map[Likeness][]*diff.Set{
		Same:        {{}},
		NotCompared: {nil, {Cut: true}},
	} {
		for _, difference := range differences {
			if got := NewOriginal(pr.Brief{}, difference, nil).Likeness; got != want {
				t.Errorf("%+v is %q, want %q", difference, got, want)
			}
		}
	}
}
