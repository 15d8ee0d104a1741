package files_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
	"revq/tui/internal/files"
	"revq/tui/internal/keys"
	"revq/tui/internal/uitest"
)

// steps is a function whose lines are all unlike each other.
func steps(name string, count int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "def %s(batch):\n", name)
	for step := range count {
		fmt.Fprintf(&text, "    %s_step_%d = transform(batch, %d)\n", name, step, step*step)
	}
	return text.String()
}

func withChange(base, head fakehub.Files) func(*Scene) {
	return func(s *Scene) {
		s.Pull.Rebase(base, nil)
		s.Pull.Push("Change", head)
	}
}

func task(number int, field string) string {
	return fmt.Sprintf("task: news_%d\ntext: %s\nshots: 5\n", number, field)
}

// withRename renames a field in six files.
func withRename(s *Scene) {
	base, head := fakehub.Files{}, fakehub.Files{}
	for number := range 6 {
		path := fmt.Sprintf("tasks/%d.yaml", number)
		base[path] = task(number, "headline_text")
		head[path] = task(number, "headline")
	}
	withChange(base, head)(s)
}

// withMove moves a function from big.py to small.py, and edits its 13th line on the way.
var withMove = withChange(
	fakehub.Files{"big.py": steps("load", 5) + steps("clean", 30)},
	fakehub.Files{"big.py": steps("load", 5), "small.py": strings.Replace(steps("clean", 30), " 121)", " 122)", 1)},
)

var withCopy = withChange(
	fakehub.Files{"models/llama.py": steps("forward", 60)},
	fakehub.Files{"models/alpaca.py": strings.Replace(steps("forward", 60), " 900)", " 48)", 1)},
)

func TestARenameOpensFoldedAndAKeyShowsEverything(t *testing.T) {
	r := openFiles(t, withRename)
	r.IsOn("5 of 15 lines to read")
	r.Shows("headline_text → headline  6 lines in 6 files, none skipped")
	r.Hides("news_3")
	r.Press(keys.Condense)
	r.Shows("news_3")
	r.Hides("lines to read")
	r.Press(keys.Condense)
	r.Hides("news_3")
}

func TestWithNothingToFoldThereIsNoOverview(t *testing.T) {
	r := openFiles(t)
	r.Hides("to read")
	r.refuses(t, keys.Condense, "nothing here is mechanical")
}

func TestARuleLeadsToItsExample(t *testing.T) {
	r := openFiles(t, withRename)
	r.Press(keys.Down, keys.Open)
	r.IsOn("text: headline")
}

func TestASearchOpensTheFoldThatHoldsItsText(t *testing.T) {
	r := openFiles(t, withMove)
	r.Hides("clean_step_25")
	r.goTo("clean_step_25")
	r.IsOn("clean_step_25")
}

func TestAMovedBlockOpensShutsAndLeadsToItsOtherEnd(t *testing.T) {
	r := openFiles(t, withMove)
	r.refuses(t, keys.OtherEnd, "put the cursor on a moved block")
	r.Press(keys.Down, keys.Open)
	r.IsOn("31 lines moved from big.py:7")
	r.Press(keys.OtherEnd)
	r.IsOn("31 lines moved to small.py:1, with 1 edit")
	r.Press(keys.Open)
	r.Shows("clean_step_2 ")
	r.Press(keys.Open)
	r.Hides("clean_step_2 ")
}

func TestAnEditInAMovedBlockTakesCommentsOnItsOwnLines(t *testing.T) {
	for name, view := range map[string][]keys.Action{"unified": nil, "side by side": {keys.SideBySide}} {
		t.Run(name, func(t *testing.T) {
			r := openFiles(t, withMove)
			r.Press(view...)
			r.Shows("batch, 121)")
			r.goTo("batch, 122)")
			r.Press(keys.Comment)
			r.Shows("Comment on small.py:13")
		})
	}
}

func TestACommentOnWhatAMovedLineWasGoesWhereItWas(t *testing.T) {
	r := openFiles(t, withMove)
	r.goTo("batch, 122)")
	r.Press(keys.Up)
	r.IsOn("batch, 121)")
	r.Press(keys.Comment)
	r.Shows("Comment on big.py:19 (old side)")
}

func TestASuggestionAcrossAFoldHasEveryLine(t *testing.T) {
	r := openFiles(t, withMove)
	r.goTo("batch, 122)")
	r.Press(keys.SelectLines, keys.Up, keys.Up, keys.Suggest)
	r.Shows("small.py:12-13")
	r.Shows("clean_step_10 =")
	r.Hides("batch, 121)")
}

func TestALineOfTheFileThatIsCopiedTakesNoComment(t *testing.T) {
	r := openFiles(t, withCopy)
	r.Shows("models/llama.py → alpaca.py")
	r.goTo("batch, 48)")
	r.Press(keys.Up)
	r.IsOn("batch, 900)")
	r.refuses(t, keys.Comment, "models/llama.py")
}

func TestNoFoldCoversAThread(t *testing.T) {
	r := openFiles(t, withRename, func(s *Scene) {
		s.Pull.Review("amy", "COMMENTED", "", fakehub.Place{Path: "tasks/4.yaml", Line: 2, Body: "and here?"})
	})
	r.Shows("news_4")
	r.Shows("and here?")
	r.Hides("news_3")
}

func TestOneCommitIsCondensedToo(t *testing.T) {
	r := openFiles(t, withRename)
	r.showCommit(1)
	r.Shows("2 of 12 lines to read")
}

func TestWhatChangedSinceAReviewIsCondensedToo(t *testing.T) {
	r := openFiles(t, func(s *Scene) { s.Pull.Review("me", "APPROVED", "") }, withRename)
	r.Press(keys.SinceReview)
	r.Shows("2 of 12 lines to read")
}

func TestAfterAPushAViewedFileShowsOnlyWhatChanged(t *testing.T) {
	r := openFiles(t, withFile("b.py", steps("train", 30)))
	r.goTo("train_step_3 ")
	r.Press(keys.Viewed)
	r.Pull.Push("Mend", fakehub.Files{"b.py": strings.Replace(steps("train", 30), " 400)", " 401)", 1)})
	r = openScene(t, r.Scene, r.Content)
	r.Shows("what you viewed before of b.py")
	r.Shows("batch, 400)")
	r.Shows("batch, 401)")
	r.Hides("train_step_3 ")
}

func TestWithoutItsSourceACopyIsShownWholeAndSaysWhy(t *testing.T) {
	s := NewScene(t, "a/b")
	withRename(s)
	withCopy(s)
	s.Network.Break(On("/git/trees/", 99, Answer(404, "{}")))
	r := openScene(t, s, s.Content)
	r.Shows("Less is folded than could be")
	r.Shows("forward_step_3 ")
}

func TestARefreshAsksAgainForACopysSource(t *testing.T) {
	s := NewScene(t, "a/b")
	withRename(s)
	withCopy(s)
	_, err := s.Content.Changes(t.Context(), s.Detail().Brief)
	Must(t, err)
	s.Network.Break(On("/git/trees/", 1, Answer(404, "{}")))
	r := openScene(t, s, s.Content)
	r.Shows("Less is folded than could be")
	r.tab.Show(s.Detail())
	r.Settle()
	r.Hides("Less is folded")
	r.Shows("models/llama.py → alpaca.py")
}

// beforeSources opens the tab, and stops after its first frame.
func beforeSources(t *testing.T, arrange func(*Scene)) reader {
	s := NewScene(t, "a/b")
	arrange(s)
	host := uitest.New(t)
	tab := &tabScreen{Tab: files.New(host, optionsOf(s)), width: 130, height: 40}
	host.Push(tab)
	tab.Show(s.Detail())
	for !strings.Contains(host.Text(), "forward_step_3 ") {
		host.Step()
	}
	return reader{s, host, tab}
}

func TestTheFirstFrameDoesNotWaitForACopysSource(t *testing.T) {
	r := beforeSources(t, withCopy)
	if first := r.Text(); strings.Contains(first, "llama") {
		t.Errorf("the first frame names the source:\n%s", first)
	}
	r.Settle()
	r.Shows("llama")
	r.Hides("forward_step_3 ")
}

func TestNoRowMovesUnderTheCursorWhenASourceArrives(t *testing.T) {
	r := beforeSources(t, withCopy)
	r.PressAhead(slices.Repeat([]keys.Action{keys.Down}, 14)...)
	fromCursor := func() (row int, lines []string) {
		lines = strings.Split(r.Text(), "\n")
		row = slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "▌") })
		return row, lines[row : row+10]
	}
	row, lines := fromCursor()
	r.Settle()
	if rowNow, linesNow := fromCursor(); rowNow != row || !slices.Equal(lines, linesNow) {
		t.Errorf("row %d was\n%s\nand the screen is now\n%s", row, strings.Join(lines, "\n"), r.Text())
	}
}

func TestComingBackToAFoldsRowLeavesItShut(t *testing.T) {
	r := openFiles(t, withMove)
	r.Press(keys.Down, keys.Open)
	r = openScene(t, r.Scene, r.Content)
	r.IsOn("31 lines moved from big.py:7")
	r.Hides("clean_step_2 ")
}

func TestARuleThatIsCountedUnderAnotherGivesNoCount(t *testing.T) {
	base, head := fakehub.Files{}, fakehub.Files{}
	for number := range 4 {
		path := fmt.Sprintf("%d.py", number)
		base[path] = fmt.Sprintf("x = load(%d, fast)\n", number)
		head[path] = fmt.Sprintf("x = read(%d, slow)\n", number)
	}
	r := openFiles(t, withChange(base, head))
	r.Shows("6 folded")
	r.Shows("fast → slow")
	r.Hides("0 folded")
}

func TestAt80ColumnsARuleAndWhatItSkipsAreWhole(t *testing.T) {
	const before, after = "maximum_position_embeddings_for_rope", "maximum_position_embeddings_for_alibi"
	base, head := fakehub.Files{}, fakehub.Files{}
	for number := range 4 {
		path := fmt.Sprintf("src/models/attention/layers/rotary_%d.py", number)
		base[path] = fmt.Sprintf("a_%d = %s\nb = %s\n", number, before, before)
		head[path] = fmt.Sprintf("a_%d = %s\nb = %s\n", number, after, before)
	}
	r := openFiles(t, withChange(base, head))
	r.tab.width = 80
	r.Press(keys.Down)
	overview, _, _ := strings.Cut(r.Text(), "@@")
	for _, want := range []string{before, after, "skips 4 like places", "src/models/attention/layers/rotary_0.py:2"} {
		if !strings.Contains(overview, want) {
			t.Errorf("%q is not in\n%s", want, overview)
		}
	}
}

func TestCodeThatIsCopiedAcrossAFoldHasEveryLine(t *testing.T) {
	edited := strings.NewReplacer(" 4)", " 5)", " 900)", " 901)").Replace(steps("forward", 60))
	r := openFiles(t, withChange(fakehub.Files{"llama.py": steps("forward", 60)}, fakehub.Files{"alpaca.py": edited}))
	r.goTo("batch, 5)")
	r.Press(keys.SelectLines)
	r.Press(slices.Repeat([]keys.Action{keys.Down}, 9)...)
	r.isAt(t, r.Detail().Head, "alpaca.py#L4-L32", strings.Split(edited, "\n")[3:32]...)
}

func TestAViewedMarkLeavesAnEarlierCommitToRead(t *testing.T) {
	r := openFiles(t, withRename, withFile("tasks/0.yaml", "task: gone\n"))
	r.goTo("task: gone")
	r.Press(keys.Viewed)
	r.showCommit(1)
	r.Shows("2 of 12 lines to read")
}
