package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
	"revq/internal/service/analysis"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func inspectFile(t *testing.T, path, content string) analysis.Inspection {
	s := testrig.NewScene(t, "a/b")
	s.Pull.Push("Add", fakehub.Files{path: content})
	return s.Analysis.Inspect(t.Context(), s.Detail().Brief)
}

func TestTextWithAByteOrderMarkIsScanned(t *testing.T) {
	const text = "--extra-index-url https://wheels.example\r\ntor\u200bch\r\n"
	for name, content := range map[string]string{"UTF-16": inUTF16(text), "UTF-8": "\uFEFF" + text} {
		found := inspectFile(t, "requirements.txt", content)
		if scan := found.Hidden; scan.Status != pr.Complete || scan.Level() != hidden.Danger || scan.Findings[0].Line != 2 {
			t.Errorf("%s: %+v", name, scan)
		}
		namesIndex := func(note risk.Note) bool { return strings.Contains(note.Text, "wheels.example") }
		if places := found.Risks.Places; len(places) != 1 || !slices.ContainsFunc(places[0].Notes, namesIndex) {
			t.Errorf("%s: %+v", name, places)
		}
	}
}

func TestSourceThatOnlyStartsLikeUTF16IsNotCalledScanned(t *testing.T) {
	if scan := inspectFile(t, "run.py", inUTF16("a\x00b")).Hidden; scan.Status != pr.Partial {
		t.Errorf("got %+v", scan)
	}
}

func TestDataRaisesNoAlarmAndHidesNone(t *testing.T) {
	const padding = "\x08\x03\x08\x03\x10\x01\x9a\n"
	found := inspectFile(t, "input.dat", padding)
	if found.Hidden.Level() != hidden.None || !slices.Contains(found.Risks.Kinds, risk.Binary) {
		t.Errorf("data: %+v", found)
	}
	if scan := inspectFile(t, "env.fish", padding+"set x\u202ey\n").Hidden; scan.Level() != hidden.Danger {
		t.Errorf("padded code: %+v", scan)
	}
	if kinds := inspectFile(t, "a.pth", padding+"import os\n").Risks.Kinds; !slices.Contains(kinds, risk.Install) {
		t.Errorf("a padded .pth is only %v", kinds)
	}
}

func TestTextInUTF16IsReadSinceAReview(t *testing.T) {
	s := testrig.NewScene(t, "a/b")
	s.Pull.Push("Pin", fakehub.Files{"requirements.txt": inUTF16("torch==2.1\n")})
	reviewed := s.Detail().Revision()
	s.Pull.Push("Bump", fakehub.Files{"requirements.txt": inUTF16("torch==2.4\n")})
	set, err := s.Analysis.Since(t.Context(), s.Detail().Brief, reviewed)
	testrig.Must(t, err)
	if patch := set.Files[0].Patch; !strings.Contains(patch, "-torch==2.1\n+torch==2.4") {
		t.Errorf("got %q", patch)
	}
}
