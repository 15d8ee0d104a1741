package local

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// editRequest is what to open an editor on.
type editRequest struct {
	path     string
	line     int  // 0 for none
	mustWait bool // the file is removed once the editor's command has returned
}

// lineForm is how an editor is told of a line.
type lineForm uint8

const (
	noLine     lineForm = iota // an unknown editor might take any such argument for a file
	plusLine                   // +7 FILE
	pathColon                  // FILE:7
	gotoFlag                   // --goto FILE:7
	lineFlag                   // --line 7 FILE
	joinedFlag                 // -n7 FILE
)

// editorFamily is some editors that take the same arguments.
type editorFamily struct {
	names string
	form  lineForm
	wait  string // the flag without which its command returns while the window is open
}

var editorFamilies = []editorFamily{
	{"vi vim nvim view vimx nvi vis vile elvis lvim editor sensible-editor", plusLine, ""},
	{"emacs emacsclient xemacs mg zile nano rnano pico micro kak joe jed ne mcedit", plusLine, ""},
	{"gvim mvim", plusLine, "-f"},
	{"gedit bbedit", plusLine, "--wait"},
	{"hx helix", pathColon, ""},
	{"subl sublime_text zed zeditor atom pulsar", pathColon, "--wait"},
	{"code code-insiders code-oss codium vscodium cursor windsurf positron", gotoFlag, "--wait"},
	{"idea pycharm charm goland clion webstorm phpstorm rubymine rider rustrover studio mate xed", lineFlag, ""},
	{"kate", lineFlag, "--block"},
	{"notepad++", joinedFlag, ""},
}

// familyOf goes by the program's name, less any folder and any ending such as .exe, 64 or -29.1.
// The program may follow a launcher, as in "env TERM=xterm vim".
func familyOf(words []string) editorFamily {
	for _, word := range words {
		name, _, _ := strings.Cut(strings.ToLower(filepath.Base(word)), ".")
		name = strings.TrimRight(name, "-0123456789")
		for _, family := range editorFamilies {
			if slices.Contains(strings.Fields(family.names), name) {
				return family
			}
		}
	}
	return editorFamily{}
}

// arguments follow the words of the editor's command.
func (r editRequest) arguments(words []string) []string {
	family := familyOf(words)
	var flags []string
	waitsAlready := family.wait == "" || slices.Contains(words, family.wait) || slices.Contains(words, "-w")
	if r.mustWait && !waitsAlready {
		flags = append(flags, family.wait)
	}
	line := strconv.Itoa(r.line)
	switch {
	case r.line == 0 || family.form == noLine:
		return append(flags, r.path)
	case family.form == pathColon:
		return append(flags, r.path+":"+line)
	case family.form == gotoFlag:
		return append(flags, "--goto", r.path+":"+line)
	case family.form == lineFlag:
		return append(flags, "--line", line, r.path)
	case family.form == joinedFlag:
		return append(flags, "-n"+line, r.path)
	}
	return append(flags, "+"+line, r.path)
}
