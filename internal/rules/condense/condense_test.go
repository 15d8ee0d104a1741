package condense

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

func tasks(count int, field string, target func(int) string) tree {
	return many(count, "task_%02d.yaml", func(i int) string {
		return lines(fmt.Sprint("task: news_", i), fmt.Sprintf("text: '{{%s}} in %d'", field, i), "shots: 5", "target: "+target(i))
	})
}

func always(text string) func(int) string { return func(int) string { return text } }

func TestARenameLeavesItsExample(t *testing.T) {
	d := changeOf(tasks(5, "headline_text", always("label")), tasks(5, "headline", always("label"))).
		wantLeft(t, "task_00.yaml -text: '{{headline_text}} in 0'", "task_00.yaml +text: '{{headline}} in 0'")
	want := Item{
		Kind: Substitution, Folds: []FoldID{1}, Lines: 8,
		Text: "headline_text → headline", Detail: "5 lines in 5 files, none skipped",
	}
	if got := d.Overview(); fmt.Sprint(got) != fmt.Sprint([]Item{want}) {
		t.Errorf("the overview is %+v", got)
	}
}

func TestDataIsNotLeftToRead(t *testing.T) {
	added := diff.Entry{ID: "a", Mode: diff.Regular}
	set := &diff.Set{Files: []diff.File{
		{Path: "input.pb", Patch: "@@ -0,0 +1,2 @@\n+\x08\n+\x10\n", Added: 2, New: added},
		{Path: "make.py", Patch: "@@ -0,0 +1 @@\n+a = 1\n", Added: 1, New: added},
	}}
	if got := Condense(set, Sources{}).Reading; got != (diff.Reading{Changed: 1, Shown: 1}) {
		t.Errorf("got %v", got)
	}
}

func TestARuleForOneVersionCoversNoOther(t *testing.T) {
	pins := func(torch, python string) tree {
		return tree{"a.cfg": lines("cpu = "+torch, "gpu = "+torch, "rocm = "+torch, "python = "+python)}
	}
	changeOf(pins("2.11", "3.11"), pins("2.12", "3.12")).
		wantLeft(t, "a.cfg -cpu = 2.11", "a.cfg +cpu = 2.12", "a.cfg -python = 3.11", "a.cfg +python = 3.12")
}

func TestWordsThatOnlyChangeLinesAreNoRule(t *testing.T) {
	calls := func(first, second string) tree {
		return many(4, "%d.txt", func(i int) string { return lines(fmt.Sprint("call_", i, first), fmt.Sprint(second, i)) })
	}
	changeOf(calls("(", "trace, old::state "), calls("(trace,", "    state ")).wantNothingFolded(t)
}

func TestAnEditOnTwoLinesIsNoRule(t *testing.T) {
	changeOf(tasks(2, "headline_text", always("label")), tasks(2, "headline", always("label"))).wantNothingFolded(t)
}

func TestASmallRuleAmongTheFilesOfALargeOneIsNotFolded(t *testing.T) {
	target := func(i int) string {
		if i%10 == 3 {
			return "category"
		}
		return "label"
	}
	c := changeOf(tasks(40, "headline_text", always("label")), tasks(40, "headline", target))
	d := c.condense(t)
	if got := strings.Count(strings.Join(c.remaining(d), "\n"), "+target: category"); got != 4 {
		t.Errorf("%d of the 4 changes of target are shown", got)
	}
	first := d.Overview()[0]
	if !first.IsOdd || first.Text != "label → category" || first.Caveat != "in only 4 of the 40 files" {
		t.Errorf("the overview starts with %+v", first)
	}
}

func TestAmongFilesThatAllHaveOtherEditsNoRuleIsOdd(t *testing.T) {
	target := func(i int) string {
		if i%10 == 3 {
			return "category"
		}
		return "label"
	}
	head := tasks(40, "headline", target)
	for path := range head {
		head[path] += "notes: see " + path + "\n"
	}
	for _, item := range changeOf(tasks(40, "headline_text", always("label")), head).condense(t).Overview() {
		if item.IsOdd {
			t.Errorf("%s is odd", item.Text)
		}
	}
}

func TestASubstitutionCountsThePlacesThatItSkipped(t *testing.T) {
	text := func(name, last string) string {
		return lines("a = "+name+"(1)", "b = "+name+"(2)", "c = "+name+"(3)") + function("far", 9) + last + "(4)\n"
	}
	c := changeOf(tree{"a.py": text("load", "load")}, tree{"a.py": text("fast.load", "load")})
	want := Skipped{Count: 1, First: Place{"a.py", 17}}
	if got := c.condense(t).Fold(1).Skipped; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := Condense(c.set, Sources{}).Fold(1).Skipped; !got.IsPartial {
		t.Errorf("with only the patch, it says %q", got)
	}
}

func TestALineThatIsRenamedOnlyInPartIsShown(t *testing.T) {
	text := func(name, second string) string {
		return lines("a = "+name+"(1)", "b = "+name+"(2)", "c = "+name+"(3)", "d = "+name+"("+second+")")
	}
	changeOf(tree{"a.py": text("load", "load")}, tree{"a.py": text("read", "load")}).
		wantLeft(t, "a.py -a = load(1)", "a.py +a = read(1)", "a.py -d = load(load)", "a.py +d = read(load)")
}

func TestSpaceIsNoSubstitution(t *testing.T) {
	for name, format := range map[string]string{"in a string": "key_%d: 'a  b'", "in front": "  key_%d: 'a b'"} {
		t.Run(name, func(t *testing.T) {
			text := func(format string) func(int) string {
				return func(i int) string { return lines("top:", fmt.Sprintf(format, i)) }
			}
			changeOf(many(4, "%d.yaml", text("key_%d: 'a b'")), many(4, "%d.yaml", text(format))).wantNothingFolded(t)
		})
	}
}

func TestAChangeOfLineEndingsIsOneRule(t *testing.T) {
	text := lines("one = 1", "two = 2", "three = 3", "four = 4")
	d := changeOf(tree{"a.py": strings.ReplaceAll(text, "\n", "\r\n")}, tree{"a.py": text}).
		wantLeft(t, "a.py -one = 1\r", "a.py +one = 1")
	if got := d.Overview()[0].Text; got != "<CRLF> → <end of line>" {
		t.Errorf("the rule reads %q", got)
	}
}

func TestARepeatedChangeIsShownOnce(t *testing.T) {
	with := func(header string) func(int) string {
		return func(i int) string { return header + function(fmt.Sprint("f", i), 2) }
	}
	const header = "import logging\nlog = logging.getLogger()\n"
	changeOf(many(3, "%d.py", with("")), many(3, "%d.py", with(header))).
		wantLeft(t, "0.py +import logging", "0.py +log = logging.getLogger()")
	changeOf(many(2, "%d.py", with("")), many(2, "%d.py", with(header))).wantNothingFolded(t)
}

func TestAnEditInsideAMovedBlockIsShownAgainstItsOrigin(t *testing.T) {
	moved := strings.Replace(indent(function("split", 12), "    "), "batch, 35", "batch, 36", 1)
	d := changeOf(
		tree{"big.py": function("load", 9) + function("split", 12) + function("save", 9)},
		tree{"big.py": function("load", 9) + function("save", 9), "new.py": "class Splitter:\n" + moved},
	).wantLeft(t,
		"new.py +class Splitter:",
		"new.py -        split_5 = transform(batch, 35)",
		"new.py +        split_5 = transform(batch, 36)",
	)
	fold := d.Fold(1)
	if from, to := fold.Claim(false), fold.Claim(true); from != "moved from big.py:14, indented by 4" ||
		to != "moved to new.py:2, with 1 edit" {
		t.Errorf("its ends say %q and %q", from, to)
	}
}

func TestAMovedLineIsNotExplainedByOneThatWasThereAlready(t *testing.T) {
	const first, second = "alpha = first(1)\nbeta = first(2)\n", "gamma = second(3)\ndelta = second(4)\n"
	changeOf(
		tree{"a.py": first + "unlock()\n" + second, "b.py": "unlock()\n"},
		tree{"a.py": "", "b.py": first + "unlock()\n" + second},
	).wantLeft(t, "a.py -unlock()")
}

func TestABlockThatIsIndentedInPlaceSaysSo(t *testing.T) {
	body := lines("loss = model(batch)", "loss.backward()", "optimizer.step()")
	d := changeOf(tree{"a.py": "start()\n" + body}, tree{"a.py": "start()\nif train:\n" + indent(body, "    ")}).
		wantLeft(t, "a.py +if train:")
	if got := d.Fold(1).Claim(false); got != "only indented by 4" {
		t.Errorf("it says %q", got)
	}
}

func TestTabsInPlaceOfSpacesAreNoMove(t *testing.T) {
	body := lines("compile --first input", "compile --second input", "compile --third input")
	changeOf(tree{"Makefile": "all:\n" + indent(body, "\t")}, tree{"Makefile": "all:\n" + indent(body, "    ")}).
		wantNothingFolded(t)
}

func TestALineThatPassesAFoldedOneIsShown(t *testing.T) {
	c := changeOf(
		tree{"a.cc": lines("use(a,b);", "check(x);")},
		tree{"a.cc": lines(" check(y);", "use(a, b);")},
	)
	left := c.condense(t).Remaining(c.set).Files[0].Patch
	if want := "@@ -1,2 +1,2 @@\n+ check(y);\n use(a, b);\n-check(x);\n"; left != want {
		t.Errorf("left to read:\n%swant:\n%s", left, want)
	}
}

func model(name string, heads int) string {
	return fmt.Sprintf("class %s:\n    heads = %d\n", name, heads) + indent(function("layer", 12), "    ")
}

func TestANewFileIsShownAgainstTheOneThatItCopies(t *testing.T) {
	base := tree{"models/llama/modeling.py": model("Llama", 32), "models/other.py": function("other", 14)}
	head := tree{"models/alpaca/modeling.py": model("Alpaca", 32), "models/vicuna/modeling.py": model("Alpaca", 48)}
	for path, text := range base {
		head[path] = text
	}
	c := changeOf(base, head)
	d := c.wantLeft(t,
		"models/alpaca/modeling.py -class Llama:", "models/alpaca/modeling.py +class Alpaca:",
		"models/vicuna/modeling.py -    heads = 32", "models/vicuna/modeling.py +    heads = 48",
	)
	if got := d.Remaining(c.set).Files[0].Git(); !strings.Contains(got, "\ncopy from models/llama/modeling.py\n") {
		t.Errorf("git's format is\n%s", got)
	}
}

func TestOfNewFilesThatAreAlikeOneIsRead(t *testing.T) {
	d := changeOf(tree{}, many(3, "%d.py", always(model("Llama", 32)))).condense(t)
	if d.Files["0.py"] != nil || d.Shown*3 != d.Changed {
		t.Errorf("%s: %+v", d, d.Overview())
	}
}

func TestCandidatesStayWithinTheirLimits(t *testing.T) {
	text := func(i int) string { return function(fmt.Sprint("f", 1000+i), 6) }
	base := many(400, "old/model_%d.py", text)
	head := many(60, "new/model_%d.py", func(i int) string { return text(i) + "done()\n" })
	for path, text := range base {
		head[path] = text
	}
	c := changeOf(base, head)
	fetched := map[diff.OID]bool{}
	for path, candidates := range c.sources.Candidates {
		if len(candidates) > mostCandidatesEach || candidates[0].Path != strings.Replace(path, "new", "old", 1) {
			t.Errorf("%s has the candidates %v", path, candidates)
		}
		for _, candidate := range candidates {
			fetched[candidate.ID] = true
		}
	}
	if len(c.sources.Candidates) != 60 || len(fetched) > mostCandidates {
		t.Errorf("%d files have %d candidates", len(c.sources.Candidates), len(fetched))
	}
}

func TestOnlyTheBasesHeaderMakesAFileGenerated(t *testing.T) {
	const header = "# This file is automatically generated.\n"
	body := function("long", 30)
	changeOf(
		tree{"made.py": header + body, "own.py": body},
		tree{"made.py": header + body + "more()\n", "own.py": header + body, "new.py": header},
	).wantLeft(t, "new.py +"+strings.TrimSpace(header), "own.py +"+strings.TrimSpace(header))
}

func TestAViewedFileShowsWhatHasChangedSince(t *testing.T) {
	old := function("load", 20)
	viewed := strings.Replace(old, "batch, 7)", "batch, 8)", 1) + function("save", 9)
	rebased := func(text string) string { return strings.Replace(text, "batch, 70)", "batch, 71)", 1) }
	for name, c := range map[string]struct {
		base, head string
		want       []string
	}{
		"an edit":    {old, viewed + "more()\n", []string{"a.py +more()"}},
		"a rebase":   {rebased(old), rebased(viewed), nil},
		"a deletion": {old, strings.Replace(viewed, "    load_9 = transform(batch, 63)\n", "", 1), []string{"a.py -    load_9 = transform(batch, 63)"}},
		"a revert": {old, old + function("save", 9), []string{
			"a.py -    load_1 = transform(batch, 8)", "a.py +    load_1 = transform(batch, 7)",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := tree{"a.py": c.base}, tree{"a.py": c.head}
			change := changeOf(base, head)
			change.view("a.py", base, head, old, viewed)
			change.wantLeft(t, c.want...)
		})
	}
}

func TestAViewedChangeThatConflictsWithTheBaseIsShownWhole(t *testing.T) {
	old := function("load", 20)
	edit := func(to string) string { return strings.Replace(old, "batch, 7)", "batch, "+to+")", 1) }
	base, head := tree{"a.py": edit("9")}, tree{"a.py": edit("8") + function("save", 9)}
	c := changeOf(base, head)
	c.view("a.py", base, head, old, head["a.py"])
	c.wantNothingFolded(t)
}

func TestNoFoldCoversAHiddenCharacter(t *testing.T) {
	c := changeOf(tasks(5, "headline_text", always("label")), tasks(5, "head\u202eline", always("label")))
	c.wantNothingFolded(t)

	source := model("Llama", 32) + "access = 'user\u202e'\n"
	changeOf(tree{"a.py": source}, tree{"a.py": source, "b.py": source}).wantLeft(t, "b.py +access = 'user\u202e'")
}

func TestRevealLeavesTheDiffAsItWas(t *testing.T) {
	c := changeOf(tasks(5, "headline_text", always("label")), tasks(5, "headline", always("label")))
	d := c.condense(t)
	revealed := d.Reveal(func(path string, line diff.Line) bool { return path == "task_03.yaml" && line.New == 2 })
	if !slices.Contains(c.remaining(revealed), "task_03.yaml -text: '{{headline_text}} in 3'") {
		t.Errorf("the old line is not shown with the new: %q", c.remaining(revealed))
	}
	if len(c.remaining(d)) != 2 || d.Fold(1).Lines != 8 || revealed.Fold(1).Lines != 6 {
		t.Errorf("the first diff now leaves %q", c.remaining(d))
	}
}

func TestDigestIgnoresOnlyWhereTheHunksFall(t *testing.T) {
	digest := func(path, patch string) string { return Digest(&diff.File{Path: path, OldPath: path, Patch: patch}) }
	first := digest("a.py", "@@ -1,2 +1,2 @@ def f():\n a\n-b\n+c")
	if digest("a.py", "@@ -7,2 +9,2 @@ def f():\n a\n-b\n+c\n") != first {
		t.Error("the same hunk further down has another digest")
	}
	for path, patch := range map[string]string{
		"b.py": "@@ -1,2 +1,2 @@ def f():\n a\n-b\n+c",
		"a.py": "@@ -1,2 +1,2 @@ def g():\n a\n-b\n+c",
	} {
		if digest(path, patch) == first {
			t.Errorf("%s %q has the same digest", path, patch)
		}
	}
}

func TestAShortLineBetweenTwoEditsOfABlockIsNoEdit(t *testing.T) {
	text := func(yes, no string) string {
		return function("first", 4) + lines("if fast:", "    "+yes, "else:", "    "+no) + function("second", 4)
	}
	changeOf(tree{"a.py": text("hurry()", "wait(1)")}, tree{"b.py": text("return x", "raise Slow")}).
		wantLeft(t, "b.py -    hurry()", "b.py +    return x", "b.py -    wait(1)", "b.py +    raise Slow")
}

// drawn lists the lines of a file that are behind no row.
func drawn(d *Diff, path string) (texts []string) {
	for _, block := range d.Blocks(d.Files[path], View{Context: diff.Context}) {
		for _, line := range block.Lines {
			if block.Kind == Code {
				texts = append(texts, line.Text)
			}
		}
	}
	return texts
}

func TestWhatAMovedBlockHasLeftIsDrawn(t *testing.T) {
	const guard = "if allowed:\n    log()\n"
	d := changeOf(tree{"a.py": guard + indent(update, "    ")}, tree{"a.py": guard, "b.py": update}).condense(t)
	if got := drawn(d, "a.py"); !slices.Contains(got, "if allowed:") {
		t.Errorf("above its row are only %q", got)
	}
}

func TestOneLineOfACopyHasNoRowToItself(t *testing.T) {
	source := function("layer", 40)
	edited := strings.NewReplacer("batch, 7)", "batch, 8)", "batch, 63)", "batch, 64)").Replace(source)
	d := changeOf(tree{"a.py": source}, tree{"a.py": source, "b.py": edited}).condense(t)
	if got := drawn(d, "b.py"); !slices.Contains(got, "    layer_5 = transform(batch, 35)") {
		t.Errorf("only these are drawn: %q", got)
	}
}

func TestAWrappedCallShiftsWithItsBlock(t *testing.T) {
	body := lines("output = model(", "    batch,", ")", "loss = measure(", "    output,", ")")
	changeOf(tree{"a.py": body}, tree{"a.py": "if train:\n" + indent(body, "    ")}).wantLeft(t, "a.py +if train:")
}
