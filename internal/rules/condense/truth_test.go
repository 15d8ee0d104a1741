package condense

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

// The changes in this file replay as folds, and yet have a meaning.

func (c change) wantShown(t *testing.T, want ...string) {
	t.Helper()
	left := c.remaining(c.condense(t))
	for _, line := range want {
		if !slices.Contains(left, line) {
			t.Errorf("%q is hidden, and left to read is:\n%s", line, strings.Join(left, "\n"))
		}
	}
}

var (
	forward = lines("output = model(batch)", "loss = measure(output)", "loss.backward()")
	update  = lines("optimizer.step()", "optimizer.zero_grad()", "scheduler.step()")
)

func TestLinesThatLeaveOrJoinABlockAreShown(t *testing.T) {
	const loop = "for batch in data:\n"
	keys := lines("temperature: 0.7", "max_new_tokens: 256", "do_sample: true")
	for name, c := range map[string][3]string{
		"out of a loop": {"a.py", loop + indent(forward+update, "    "), loop + indent(forward, "    ") + update},
		"into a loop":   {"a.py", loop + indent(forward, "    ") + update, loop + indent(forward+update, "    ")},
		"under a key":   {"a.yaml", "eval:\n  shots: 5\n" + keys, "eval:\n  shots: 5\n" + indent(keys, "  ")},
		"into a recipe": {"Makefile", "all:\n" + update, "all:\n" + indent(update, "\t")},
		"out of a loop that is edited too": {
			"a.py", loop + indent(forward+update, "    "), "for batch in rest:\n" + indent(forward, "    ") + update,
		},
	} {
		t.Run(name, func(t *testing.T) { changeOf(tree{c[0]: c[1]}, tree{c[0]: c[2]}).wantNothingFolded(t) })
	}
}

func TestANewIfExplainsOnlyTheShiftOfItsOwnLines(t *testing.T) {
	const loop = "for batch in data:\n"
	before := loop + indent(forward, "    ") + update
	after := loop + "    if batch:\n" + indent(indent(forward, "    ")+update, "    ")
	c := changeOf(tree{"a.py": before}, tree{"a.py": after})
	c.wantShown(t, "a.py +    optimizer.step()", "a.py +    scheduler.step()")
	if d := c.condense(t); d.Changed-d.Shown != 6 {
		t.Errorf("the lines under the if do not fold: %s", d)
	}
}

func TestLinesThatLeaveALoopAsItMovesAreShown(t *testing.T) {
	const loop = "for batch in data:\n"
	changeOf(
		tree{"a.py": "start()\n" + loop + indent(forward+update, "    ")},
		tree{"a.py": "start()\n", "b.py": loop + indent(forward, "    ") + update},
	).wantShown(t, "a.py -    optimizer.step()", "b.py +optimizer.step()")
}

func TestAShiftInsideAStringIsShown(t *testing.T) {
	words := lines("Answer the question below.", "Think before you answer.", "Give only the letter.")
	for path, code := range map[string]string{
		"a.py": forward + "prompt = '''\n" + words + "'''\n" + update,
		"a.go": forward + "prompt := `\n" + words + "`\n" + update,
		"a.cc": forward + "prompt = R\"(\n" + words + ")\";\n" + update,
	} {
		t.Run(path, func(t *testing.T) {
			moved := changeOf(tree{"old_" + path: code}, tree{path: "wrap:\n" + indent(code, "    ")})
			moved.wantShown(t, path+" +    Think before you answer.")
			inPlace := changeOf(tree{path: code}, tree{path: "wrap:\n" + indent(code, "    ")})
			inPlace.wantShown(t, path+" +    Think before you answer.")
			left := inPlace.remaining(Condense(inPlace.set, Sources{}))
			if !slices.Contains(left, path+" +    Give only the letter.") {
				t.Errorf("with only the patch, left to read is %q", left)
			}
		})
	}
}

func TestADocstringShiftsWithItsFunction(t *testing.T) {
	code := "def train():\n" + indent(lines(`"""Trains.`, "", "It takes a while.", `"""`)+forward, "    ")
	changeOf(tree{"a.py": code}, tree{"a.py": "class Trainer:\n" + indent(code, "    ")}).wantLeft(t, "a.py +class Trainer:")
}

func TestARepeatAtAnotherPlaceIsShown(t *testing.T) {
	config := func(inMetadata, inDataset string, i int) string {
		return fmt.Sprintf("dataset:\n  name: set_%d\n%smetadata:\n  version: 1\n%s", i, inDataset, inMetadata)
	}
	const added = "  trusted: true\n"
	head := many(6, "%d.yaml", func(i int) string { return config(added, "", i) })
	head["4.yaml"] = config("", added, 4)
	changeOf(many(6, "%d.yaml", func(i int) string { return config("", "", i) }), head).
		wantLeft(t, "0.yaml +  trusted: true", "4.yaml +  trusted: true")
}

func TestARuleThatStraysIntoAnotherKindOfFileIsShownThere(t *testing.T) {
	base, head := tasks(8, "strict", always("label")), tasks(8, "loose", always("label"))
	base["verify.py"] = "check(mode=strict)\n"
	head["verify.py"] = "check(mode=loose)\n"
	changeOf(base, head).wantShown(t, "verify.py -check(mode=strict)", "verify.py +check(mode=loose)")
}

func TestACopySaysThatItsSourceHasChangedSince(t *testing.T) {
	d := changeOf(
		tree{"llama.py": model("Llama", 32)},
		tree{"llama.py": strings.Replace(model("Llama", 32), "batch, 35", "batch, 36", 1), "alpaca.py": model("Alpaca", 32)},
	).condense(t)
	if got := d.Fold(1).Claim(false); got != "the same as in the base's llama.py" {
		t.Errorf("its rows say %q", got)
	}
	if got := d.Overview()[0].Caveat; got != "against the original as it was in the base" {
		t.Errorf("the overview says %q", got)
	}
}

func TestACopyOfANewFileKeepsItsOwnMode(t *testing.T) {
	c := changeOf(tree{}, many(2, "%d.py", always(model("Llama", 32))))
	c.set.Files[1].New.Mode = diff.Executable
	if got := c.condense(t).Remaining(c.set).Files[1].Git(); !strings.Contains(got, "new mode 100755") {
		t.Errorf("git's format is\n%s", got)
	}
}

func TestTheFilesThatAreLeftOutAreNamed(t *testing.T) {
	base, head := tasks(4, "strict", always("label")), tasks(4, "loose", always("label"))
	base["vendor/policy.yaml"] = "mode: strict\n"
	head["vendor/policy.yaml"] = "mode: loose\n"
	c := changeOf(base, head)
	want := []string{"3 files like *.yaml", "vendor/policy.yaml"}
	if got := c.condense(t).Omitted(c.set); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
