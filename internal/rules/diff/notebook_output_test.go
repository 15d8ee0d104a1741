package diff

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type object = map[string]any

func withOutputs(outputs ...object) string {
	text, _ := json.MarshalIndent(object{"cells": []object{{"cell_type": "code", "outputs": outputs}}}, "", " ")
	return string(text)
}

func printed(lines ...string) object { return object{"output_type": "stream", "text": lines} }

func outputsOf(t *testing.T, before, after string) []Output {
	t.Helper()
	change, err := Notebook(before, after)
	if err != nil || len(change.Cells) != 1 {
		t.Fatalf("got %+v, %v", change, err)
	}
	return change.Cells[0].Outputs
}

func TestAnOutputShowsWhatChanged(t *testing.T) {
	table := func(html string) object {
		return object{"data": object{"text/plain": "<Table>", "text/html": html}}
	}
	failure := object{"output_type": "error", "ename": "KeyError", "evalue": "'lr'"}
	for want, c := range map[string]struct{ before, after []object }{
		"text changed| 2| 3| 4|-0.91|+0.42": {
			[]object{printed("1\n", "2\n", "3\n", "4\n", "0.91\n")}, []object{printed("1\n", "2\n", "3\n", "4\n", "0.42\n")},
		},
		"text changed| <F at 0x7f00bb>|-a|+b": {
			[]object{printed("<F at 0x7f00aa>\na")}, []object{printed("<F at 0x7f00bb>\nb")},
		},
		"text added|+100%|+red":                    {nil, []object{printed("10%\r100%\n", "\x1b[31mred\x1b[0m")}},
		"text added|+new":                          {[]object{table("a")}, []object{printed("new"), table("a")}},
		"text removed|-gone":                       {[]object{printed("gone")}, nil},
		"text/html changed|-<td>1|+<td>2":          {[]object{table("<td>1")}, []object{table("<td>2")}},
		"was text, now error|-0.9|+KeyError: 'lr'": {[]object{printed("0.9")}, []object{failure}},
	} {
		got := ""
		for _, output := range outputsOf(t, withOutputs(c.before...), withOutputs(c.after...)) {
			got += output.Title
			for _, line := range slices.Concat(output.Hunks...) {
				got += "|" + string(line.Op) + line.Text
			}
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func epochs(count int, loss string) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf("epoch %d loss %s\n", i, loss)
	}
	return lines
}

func TestTheLinesOfAnOutputPointIntoTheFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		lines := epochs(1+random.IntN(60), "1")
		before := withOutputs(printed(lines...))
		for range 1 + random.IntN(4) {
			lines[random.IntN(len(lines))] = fmt.Sprintln("lost", random.Int())
		}
		after := withOutputs(printed(lines...))
		oldFile, newFile := strings.Split(before, "\n"), strings.Split(after, "\n")
		added := 0
		for _, line := range slices.Concat(outputsOf(t, before, after)[0].Hunks...) {
			isInOld := line.Op == Add || strings.Contains(oldFile[line.Old-1], line.Text)
			isInNew := line.Op == Delete || strings.Contains(newFile[line.New-1], line.Text)
			if !isInOld || !isInNew {
				t.Fatalf("%+v is not that line of\n%s", line, after)
			}
			if line.Op == Add {
				added++
			}
		}
		if added != strings.Count(after, "lost") {
			t.Fatalf("%d added lines are shown of\n%s", added, after)
		}
	}
}

func TestALongOutputShowsBothSidesAndSaysThatItIsCut(t *testing.T) {
	output := outputsOf(t, withOutputs(printed(epochs(999, "1")...)), withOutputs(printed(epochs(999, "2")...)))[0]
	added, deleted := Count([]Hunk{{Lines: slices.Concat(output.Hunks...)}})
	if !output.IsCut || added != mostShownLines/2 || deleted != mostShownLines/2 {
		t.Errorf("+%d -%d, cut: %v", added, deleted, output.IsCut)
	}
}

func TestTheLastLineOfALongOutputIsFound(t *testing.T) {
	log := epochs(3*mostComparedLines, "1")
	output := outputsOf(t, withOutputs(printed(log...)), withOutputs(printed(append(log, "diverged\n")...)))[0]
	if lines := slices.Concat(output.Hunks...); output.IsCut || lines[len(lines)-1].Text != "diverged" {
		t.Errorf("got %+v", output)
	}
}

func TestANotebookThatLeavesLFSIsAllNew(t *testing.T) {
	if outputs := outputsOf(t, pointer, withOutputs(printed("a"))); outputs[0].Title != "text added" {
		t.Errorf("got %+v", outputs)
	}
	if _, err := Notebook(withOutputs(), pointer); err == nil || !strings.Contains(err.Error(), "LFS") {
		t.Errorf("got %v", err)
	}
}
