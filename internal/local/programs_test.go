package local

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"revq/internal/rules/pr"
	"revq/internal/rules/settings"
	"revq/internal/support/testrig"
)

func useEditor(t *testing.T, script string) {
	t.Helper()
	install(t, "editor", script)
	t.Setenv("VISUAL", "editor")
}

func TestAFailedEditorIsQuotedAndLosesNothing(t *testing.T) {
	for _, c := range []struct{ script, text, says string }{
		{`printf '\033[31mno display\nto open\n' >&2; exit 4`, "draft", `"no display to open"`},
		{`seq 5000 >&2; echo last words >&2; exit 1`, "draft", `5000 last words"`},
		{`echo more >> "$1"; exit 1`, "draft\nmore", "exit status 1"},
		{`: > "$1"; exit 1`, "draft", "exit status 1"},
		{`rm "$1"`, "draft", "no such file"},
	} {
		useEditor(t, c.script)
		var shown bytes.Buffer
		text, err := EditText("draft", Streams{Err: &shown})
		testrig.Says(t, err, c.says)
		if text != c.text || len(err.Error()) > 250 || !strings.HasPrefix(shown.String(), "Waiting for your editor") {
			t.Errorf("%s: got %q and %v, showing %.50q", c.script, text, err, &shown)
		}
	}
}

func TestWhatAnEditorLeavesRunningIsNotWaitedFor(t *testing.T) {
	input, release, err := os.Pipe()
	testrig.Must(t, err)
	defer input.Close()
	defer release.Close()
	useEditor(t, `exec 3<&0; (read never <&3) >/dev/null &`)
	testrig.Must(t, Edit("file", Streams{In: input, Err: io.Discard}))
}

func TestAnUnreadableEditorCommandIsRefused(t *testing.T) {
	for _, editor := range []string{`true "open`, " "} {
		t.Setenv("VISUAL", editor)
		testrig.Says(t, Edit("file", Streams{Err: io.Discard}), "check the quotes")
	}
}

func TestACommandRunsInItsShell(t *testing.T) {
	for shell, want := range map[string]string{"": "sh ab\n", "bash": "bash ab\n"} {
		var out bytes.Buffer
		command := settings.Command{Shell: shell, Run: `echo "$0" "$REVQ_TITLE"`}
		streams := Streams{In: strings.NewReader(""), Out: &out, Err: io.Discard}
		testrig.Must(t, Run(command, pr.Brief{Title: "a\x00b"}, pr.Permalink{}, "", streams))
		if out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	}
}

func TestTmuxSaysWhyItTookNoCopy(t *testing.T) {
	install(t, "tmux", `echo "$* $(cat)" >&2; exit 1`)
	testrig.Says(t, CopyInTmux(t.Context(), "text"), "load-buffer -w - text")
}

func TestWhichLocalesAreUTF8(t *testing.T) {
	for _, c := range []struct {
		locale, system string
		want           bool
	}{
		{"en_US.UTF-8", "linux", true},
		{"de_DE.utf8@euro", "linux", true},
		{"UTF-8", "darwin", true},
		{"", "windows", true},
		{"", "linux", false},
		{"POSIX", "linux", false},
		{"ja_JP.eucJP", "linux", false},
	} {
		if got := isUTF8(c.locale, c.system); got != c.want {
			t.Errorf("%q on %s: got %v", c.locale, c.system, got)
		}
	}
}
