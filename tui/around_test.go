package tui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

const (
	ctrlN, ctrlP, ctrlBracket = "\x0e", "\x10", "\x1d"
	escape                    = "\x1b"
)

var modelSource = "def clip(x):\n    return x\n" + strings.Repeat("\n", 12) +
	"def step(x):\n    rate = 1\n    return x\n\ndef unused():\n    pass\n"

// neighbourhood is a pull request on a file that an earlier one, #1, has also changed.
type neighbourhood struct {
	repo *fakehub.Repo
	pull *fakehub.Pull
	rig  *testrig.Rig
}

func newNeighbourhood(t *testing.T, others fakehub.Files) neighbourhood {
	hub := fakehub.New("you")
	repo := hub.Repo("a/b", others)
	earlier := fakehub.Pull{Number: 1, Title: "Add the model", Author: "amy"}
	repo.Open(earlier, fakehub.Files{"model.py": modelSource}).Land("amy")
	edited := strings.NewReplacer("rate = 1", "rate = clip(2)", "def unused():\n    pass", "def warm():\n    step(0)")
	pull := repo.Open(fakehub.Pull{Number: 2, Title: "Clip the rate", Author: "bob"},
		fakehub.Files{"model.py": edited.Replace(modelSource), "notes.txt": "Run warm first.\n"})
	return neighbourhood{repo, pull, testrig.New(t, hub)}
}

func (n neighbourhood) open(t *testing.T) driver {
	return drive(t, n.rig, &pr.Ref{Repo: "a/b", Number: 2}).shows(t, "opened this")
}

func (n neighbourhood) openDiff(t *testing.T) driver {
	return n.open(t).types("d").shows(t, "def step")
}

func (d driver) finds(text string) driver { return d.types("/" + text + "\r") }

func (d driver) opensFile(t *testing.T, typed string) driver {
	t.Helper()
	return d.types(ctrlP).shows(t, `Any file at .* \d+ of \d+`).types(typed + "\r")
}

func (d driver) hides(t *testing.T, text string) driver {
	t.Helper()
	if strings.Contains(ansi.Strip(d.frame), text) {
		t.Errorf("%q is in:\n%s", text, ansi.Strip(d.frame))
	}
	return d
}

func TestAnyFileIsReadSearchedAndLinked(t *testing.T) {
	n := newNeighbourhood(t, fakehub.Files{"lib/util.py": "a = 1\nneedle\nb = 3\nneedle\n", "lib/util.py.bak": ""})
	d := n.openDiff(t).opensFile(t, "util.py").shows(t, `▌ +1 +a = 1`)
	d.finds("needle").shows(t, `▌ +2 +needle`).types("n").shows(t, `▌ +4 +needle`)
	d.types("N").shows(t, "Match 1 of 2")
	link, err := d.types("Vj").link()
	testrig.Must(t, err)
	if !strings.HasSuffix(link.URL(), string(n.pull.Head.ID)+"/lib/util.py#L2-L3") {
		t.Errorf("the link is %s", link.URL())
	}
	d.types("c").shows(t, "only for reading").types(escape+escape).shows(t, "def step")
}

func TestAFileThatCannotBeShownSaysWhy(t *testing.T) {
	n := newNeighbourhood(t, fakehub.Files{
		"odd.bin": "\x00\x01\x02", "even.bin": "\x00\x01", "huge.txt": strings.Repeat("a", 10_000_001), "empty.txt": "",
		"wide.txt": "\xff\xfeh\x00i\x00!\x00", "hidden.py": "a\u202eb\x1b[2J\n",
	})
	d := n.openDiff(t)
	for file, want := range map[string]string{
		"odd.bin": "binary file of 3 B", "even.bin": "binary file of 2 B", "huge.txt": "at most 10.0 MB",
		"empty.txt": "is empty", "wide.txt": "hi!", "hidden.py": `a.U\+202E.b.*\[2J`,
	} {
		d.opensFile(t, file).shows(t, want).types(escape)
	}
	for _, request := range n.rig.Network.Take() {
		if strings.HasSuffix(request.Name, string(diff.BlobID(n.pull.File("huge.txt")))) {
			t.Error("the huge file was downloaded")
		}
	}
}

func TestTheViewersHelpHasOnlyItsOwnKeys(t *testing.T) {
	d := newNeighbourhood(t, nil).openDiff(t).opensFile(t, "notes").shows(t, "1/1")
	d.types("?").shows(t, "last commit").hides(t, "next hunk")
}

func TestAMatchFarAlongALineIsShown(t *testing.T) {
	n := newNeighbourhood(t, fakehub.Files{"packed.js": strings.Repeat("a;", 5000) + "needle()\n"})
	n.openDiff(t).opensFile(t, "packed").shows(t, "kB more").finds("needle").shows(t, `kB before.*needle\(\)`)
}

func TestACutListSaysSoAndTakesAnyPath(t *testing.T) {
	n := newNeighbourhood(t, fakehub.Files{"a/z/last.py": "listed\n", "z/last.py": "past the end\n"})
	n.repo.MostListed = 1
	d := n.openDiff(t).types(ctrlP).shows(t, "not all are listed").shows(t, "notes.txt +changed")
	d.types("z/last.py\t").shows(t, "past the end")
	d.opensFile(t, "nowhere.py").shows(t, "no such file")
}

func TestAChangedFileLeadsBackToTheDiff(t *testing.T) {
	d := newNeighbourhood(t, nil).openDiff(t).opensFile(t, "model.py").shows(t, `16 \+ +rate = clip`)
	d.finds("warm").shows(t, "Match 1").types("d").shows(t, `(?s)files viewed.*▌ +19 \+ def warm`)
}

func TestTheOutlineLeadsToEachChange(t *testing.T) {
	d := newNeighbourhood(t, nil).openDiff(t).types(ctrlN)
	d.shows(t, `(?s)~ function step.*- function unused.*\+ function warm.*1 file not in Python`).hides(t, "clip")
	d.types("j\r").shows(t, `▌ *19 +- def unused`)
	d.types(ctrlN).shows(t, "▌ - function unused").finds("added").types("\r").shows(t, `▌ +19 \+ def warm`)
}

func TestTheOutlineOfACommitStaysInIt(t *testing.T) {
	n := newNeighbourhood(t, nil)
	n.pull.Push("Add more", fakehub.Files{"more.py": "def more():\n    pass\n"})
	d := n.openDiff(t).types("<").shows(t, "2 of 2").shows(t, "def more").types(ctrlN).shows(t, "function more")
	d.hides(t, "step").types("\r").shows(t, `(?s)2 of 2.*▌.*def more`)
}

func TestAnOutlineThatCouldNotBeReadSaysSo(t *testing.T) {
	n := newNeighbourhood(t, nil)
	_, err := n.rig.Content.Changes(t.Context(), n.rig.Read("a/b", 2).Brief)
	testrig.Must(t, err)
	n.rig.Network.Break(testrig.On("Blobs", 100, testrig.Answer(403, `{"message": "Not for you"}`)))
	n.openDiff(t).types(ctrlN).shows(t, "Not read: model.py").hides(t, "No function or class")
}

func TestANameLeadsToItsDefinitionOutsideTheHunks(t *testing.T) {
	d := newNeighbourhood(t, nil).openDiff(t).finds("clip(2)").types(ctrlBracket).shows(t, "▌ +clip")
	d.types("\r").shows(t, `Defined in model.py\s+▌ +1 +def clip`).hides(t, "clip(2)")
	d.types("\r").shows(t, `(?s)model.py  at .*▌ +1 +def clip`)
	d.types(escape+escape).shows(t, `▌.*clip\(2\)`)
}

func TestADefinitionThatIsGoneComesAfterTheOneThatIsThere(t *testing.T) {
	n := newNeighbourhood(t, nil)
	widened := strings.Replace(n.pull.File("model.py"), "step(x)", "step(x, y)", 1)
	n.pull.Push("Widen", fakehub.Files{"model.py": widened})
	d := n.openDiff(t).finds("step(0)").types(ctrlBracket)
	d.shows(t, `(?s)▌ +15 \+ def step\(x, y\).*Was defined in model.py`)
}

func TestANameLeadsToAUseInTheDiffAndBack(t *testing.T) {
	d := newNeighbourhood(t, nil).openDiff(t).finds("def warm").types(ctrlBracket).shows(t, "▌ +warm")
	d.types("\r").shows(t, "1 use in").types("\r").shows(t, `(?s)files viewed.*▌.*Run warm first`)
	d.types(escape).shows(t, "▌.*def warm")
}

func TestBlameOfAnAddedLineAlsoTellsOfTheOneItReplaces(t *testing.T) {
	d := newNeighbourhood(t, nil).openDiff(t).finds("clip(2)").types("b")
	d.shows(t, `(?s)This line .* bob.*in this pull request.*Old line 16 .* amy.*#1 merged Add the model`)
	d.types("j\r").shows(t, "a/b#1 +Add the model").types(escape).shows(t, `▌.*clip\(2\)`)
	d.types("b").shows(t, "in this pull request").types("\r").shows(t, `Commit \w+ \(1 of 1\)`)
}

func TestBlameInACommitIsAsOfThatCommit(t *testing.T) {
	n := newNeighbourhood(t, nil)
	n.pull.Push("Start over", fakehub.Files{"model.py": "rate = 3\n"})
	d := n.openDiff(t).types(">").shows(t, `clip\(2\)`).finds("def step").types("b").shows(t, "#1 merged")
	d.types(escape+">").shows(t, "rate = 3").finds("clip(2)").types("b").shows(t, `(?s)This line.*Clip the rate`)
}

func TestALineDeletedSinceMyReviewIsBlamedWhereIReviewedIt(t *testing.T) {
	n := newNeighbourhood(t, nil)
	n.pull.Review("you", "APPROVED", "")
	reviewed := n.pull.Head.ID
	n.pull.Rebase(fakehub.Files{"model.py": "import a\nimport b\n" + modelSource}, nil)
	dropped := strings.Replace(n.pull.File("model.py"), "    rate = clip(2)\n", "", 1)
	n.pull.Push("Drop the rate", fakehub.Files{"model.py": dropped})
	d := n.open(t).types("s").shows(t, `- +rate = clip`).finds("clip(2)").types("b")
	d.shows(t, "This line +"+reviewed.Short()+" bob")
}

func TestKeysGoOnWhileBlameIsRead(t *testing.T) {
	n := newNeighbourhood(t, nil)
	d := n.openDiff(t).finds("def step")
	stall(t, n.rig, "Blame")
	d.types("b").shows(t, "Reading the file's history").types(escape+"j").shows(t, "▌.*rate = 1")
}

func TestABlameThatTimesOutIsNotRepeated(t *testing.T) {
	n := newNeighbourhood(t, nil)
	d := n.openDiff(t).finds("def step")
	n.rig.Network.Break(testrig.On("Blame", 1, testrig.Answer(502, "")))
	d.types("b").shows(t, "took too long")
}

func (n neighbourhood) permalink(repo, place string) string {
	return fmt.Sprintf("%s/%s/blob/%s/%s", n.rig.Hub.Web, repo, n.pull.Head.ID, place)
}

func TestAPermalinkShowsItsLinesOnceTheyAreRead(t *testing.T) {
	n := newNeighbourhood(t, fakehub.Files{"lib.py": "one\ntwo\u202e\nthree\nfour\n"})
	n.pull.Comment("amy", "See "+n.permalink("a/b", "lib.py#L2-L3")+"\n\n"+n.permalink("a/b", "lib.py#L9"))
	release := stall(t, n.rig, "Blobs")
	d := n.open(t).shows(t, "2  Reading…")
	release()
	d.shows(t, `2  two.U\+202E.*\n.*3  three`).shows(t, "the file has only 4 lines").hides(t, "four")
}

func TestPermalinksAreBounded(t *testing.T) {
	var text strings.Builder
	for number := range 99 {
		fmt.Fprintf(&text, "value_%d;\n", number+1)
	}
	n := newNeighbourhood(t, fakehub.Files{"lib.py": text.String()})
	body := "[named](" + n.permalink("a/b", "lib.py#L70") + ") " + n.permalink("a/other", "lib.py#L71")
	for _, lines := range []string{"L1-L30", "L41", "L42", "L43", "L44", "L45"} {
		body += "\n" + n.permalink("a/b", "lib.py#"+lines)
	}
	n.pull.Comment("amy", body)
	d := n.open(t).types("G").shows(t, `(?s)value_20;.*10 more lines.*value_44;`)
	d.hides(t, "value_21;").hides(t, "value_45;").hides(t, "value_70;").hides(t, "value_71;")
}

func TestAnyKeysAroundAChangeFillTheScreenExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 15))
	d := newNeighbourhood(t, fakehub.Files{"long.py": strings.Repeat("x = '分词器' ", 400)}).openDiff(t)
	pressed := []rune("jjjjkgGbbdnNV/p|<>\r\r\r" + escape + escape + ctrlN + ctrlP + ctrlBracket)
	for range 1500 {
		if r.IntN(30) == 0 {
			d.Update(tea.WindowSizeMsg{Width: 25 + r.IntN(120), Height: 6 + r.IntN(30)})
		}
		d.Update(keyFor(pressed[r.IntN(len(pressed))]))
		d.catchUp()
		lines := strings.Split(d.frame, "\n")
		isTooWide := func(line string) bool { return ansi.StringWidth(line) > d.width }
		if len(lines) != d.height || slices.ContainsFunc(lines, isTooWide) {
			t.Fatalf("at %dx%d:\n%s", d.width, d.height, ansi.Strip(d.frame))
		}
	}
}

func BenchmarkAnyFile(b *testing.B) {
	files := fakehub.Files{"long.py": strings.Repeat("total = model.layers[3].forward(batch)  # step\n", 100_000)}
	for i := range 50_000 {
		files[fmt.Sprintf("src/package_%d/module_%d/layer_norm_%d.py", i/500, i/20, i)] = "pass\n"
	}
	hub := fakehub.New("you")
	hub.Repo("a/b", files).Open(fakehub.Pull{Number: 1}, fakehub.Files{"a.py": "changed_line\n"})
	d := drive(b, testrig.New(b, hub), &pr.Ref{Repo: "a/b", Number: 1})
	d.types("d").until("changed_line")
	d.types(ctrlP).until("of 50002")
	const clearLine = "\x15"
	b.Run("type", func(b *testing.B) {
		const typed = clearLine + "lnorm_123"
		timeKeys(b, d, func(i int) { d.types(typed[i%len(typed):][:1]) })
	})
	d.types(clearLine + "long.py\r").until("1/100000")
	b.Run("scroll", func(b *testing.B) { timeKeys(b, d, func(int) { d.types("\x04") }) })
}
