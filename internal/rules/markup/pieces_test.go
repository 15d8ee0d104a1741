package markup

import (
	"fmt"
	"strings"
	"testing"
)

const guide = "---\ntitle: A\n---\nHead\n====\n\nOne\ntwo [ref].\n\n- a\n  - b\n- c\n\n1. x\n1. y\n\n```\n\ncode\n```\n[Ref]: https://example.com/r\n"

func TestAFileIsSplitIntoBlocksAndItems(t *testing.T) {
	var got []string
	for _, piece := range Split(guide).Pieces {
		got = append(got, fmt.Sprint(piece.First, "-", piece.Last))
	}
	if want := "1-3 4-6 7-9 10-11 12-13 14-16 17-20 21-21"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAPieceAloneKeepsItsMeaning(t *testing.T) {
	file := Split(guide)
	if front := Parse(file.Standalone(file.Pieces[0]), Options{}).Children[0]; front.Language != "yaml" {
		t.Errorf("the front matter is %+v", front)
	}
	paragraph := Parse(file.Standalone(file.Pieces[2]), Options{IsFile: true}).Children[0]
	if link := paragraph.Lines[0][1].Link; link != "https://example.com/r" {
		t.Errorf("got %+v", paragraph.Lines)
	}
}

func TestAListIsSplitIfItsItemsKeepTheirNumbers(t *testing.T) {
	if pieces := Split("9. a\n10. b\n").Pieces; len(pieces) != 2 {
		t.Errorf("got %+v", pieces)
	}
}

func TestALongTableIsAbridgedAndALongParagraphIsNot(t *testing.T) {
	var rows strings.Builder
	for i := range 30 {
		fmt.Fprintf(&rows, "| r%d |\n", i)
	}
	abridged := func(head string) string {
		before := Split(head + rows.String()).Pieces[0]
		_, after := Abridge(before, Split(head + strings.Replace(rows.String(), "r15", "new", 1)).Pieces[0])
		return after.Text
	}
	const near = "…\n| r13 |\n| r14 |\n| new |\n| r16 |\n| r17 |\n…\n"
	for _, head := range []string{"| a |\n|---|\n", "```\n"} {
		if got := abridged(head); got != head+near {
			t.Errorf("got %q", got)
		}
	}
	if got := abridged("words\n"); strings.Contains(got, "…") {
		t.Errorf("got %q", got)
	}
}

func TestALongPieceIsCutAndSaysSo(t *testing.T) {
	for _, long := range []string{strings.Repeat("a\n", 5000), strings.Repeat("word ", 50_000)} {
		file := Split(long)
		if alone := file.Standalone(file.Pieces[0]); len(alone) > len(long)/2 || !strings.Contains(alone, "is cut") {
			t.Errorf("%d of %d bytes are kept", len(alone), len(long))
		}
	}
}

func FuzzSplitLosesNothing(f *testing.F) {
	f.Add(guide)
	f.Add("\n\n> a\r\n\r\n<details>\n\n[a]: b\ntext\n\t- c")
	f.Fuzz(func(t *testing.T, markdown string) {
		var kept strings.Builder
		last := 0
		for _, piece := range Split(markdown).Pieces {
			if piece.First <= last || piece.Last < piece.First {
				t.Fatalf("%+v follows line %d", piece, last)
			}
			last = piece.Last
			kept.WriteString(piece.Text)
		}
		squeeze := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace
		if squeeze(kept.String()) != squeeze(strings.TrimPrefix(markdown, "\uFEFF")) {
			t.Fatalf("only %q is left", kept.String())
		}
	})
}

func TestOneDefinitionIsNotCopiedWithoutEnd(t *testing.T) {
	text := "[a]: https://example.com/" + strings.Repeat("x", 100_000) + "\n\n" + strings.Repeat("[a]\n\n", 200)
	file := Split(text)
	total := 0
	for _, piece := range file.Pieces {
		total += len(file.Standalone(piece))
	}
	if total > 2*len(text)+mostAddresses {
		t.Errorf("%d bytes became %d", len(text), total)
	}
}

func TestCodeIsLookedForNoDeeperThanItIsDrawn(t *testing.T) {
	for depth, want := range map[int]bool{0: true, 3: true, 30_000: false} {
		if got := EndsInCode(strings.Repeat("> ", depth) + "```"); got != want {
			t.Errorf("in %d quotes: got %v", depth, got)
		}
	}
}
