package safetext

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
)

// Style is the part of a terminal's state that a stranger may set. Blinking and concealing are not in it.
type Style struct {
	Foreground, Background                     string // "0" to "255" or "#rrggbb"; "" is the default
	Bold, Faint, Italic, Underline, CrossedOut bool
	Reverse                                    bool
}

// Coloured splits one line that holds escape sequences into text and its look. Every sequence but
// a colour is dropped. The text may still hold control characters: pass it on to Pieces.
func Coloured(line string) iter.Seq2[Style, string] {
	return func(yield func(Style, string) bool) {
		var look Style
		for rest := line; rest != ""; {
			text, _, _ := strings.Cut(rest, "\x1b")
			if text != "" && !yield(look, text) {
				return
			}
			rest = rest[len(text):]
			if rest == "" {
				return
			}
			sequence := leadingSequence(rest)
			if parameters, ok := strings.CutPrefix(sequence, "\x1b["); ok && strings.HasSuffix(parameters, "m") {
				look = look.apply(strings.Split(strings.TrimSuffix(parameters, "m"), ";"))
			}
			rest = rest[len(sequence):]
		}
	}
}

// An unfinished sequence gives up only its ESC, so that it cannot swallow the text after it.
var escapeSequence = regexp.MustCompile(`^\x1b(\[[0-?]*[ -/]*[@-~]|[\]P_^X][^\x07\x1b]*(\x07|\x1b\\)|[ -/]*[0-~]|)`)

// leadingSequence gives the escape sequence that starts a text. Nearly all are colours, and a long log
// has millions, so those do without the regular expression.
func leadingSequence(text string) string {
	if strings.HasPrefix(text, "\x1b[") {
		end := len("\x1b[")
		for end < len(text) && text[end] >= '0' && text[end] <= '?' {
			end++
		}
		if end < len(text) && text[end] >= '@' && text[end] <= '~' {
			return text[:end+1]
		}
	}
	return escapeSequence.FindString(text)
}

// Uncoloured drops the escape sequences of one line.
func Uncoloured(line string) string {
	at := strings.IndexByte(line, '\x1b')
	if at < 0 {
		return line
	}
	var out strings.Builder
	out.Grow(len(line))
	for ; at >= 0; at = strings.IndexByte(line, '\x1b') {
		out.WriteString(line[:at])
		line = line[at+len(leadingSequence(line[at:])):]
	}
	out.WriteString(line)
	return out.String()
}

// apply follows the parameters of one SGR ("select graphic rendition") sequence.
func (l Style) apply(parameters []string) Style {
	for i := 0; i < len(parameters); i++ {
		switch code, _ := strconv.Atoi(parameters[i]); {
		case code == 38 || code == 48:
			colour, used := extendedColour(parameters[i+1:])
			i += used
			if code == 38 {
				l.Foreground = colour
			} else {
				l.Background = colour
			}
		case code >= 30 && code <= 39, code >= 90 && code <= 97:
			l.Foreground = basicColour(code)
		case code >= 40 && code <= 49, code >= 100 && code <= 107:
			l.Background = basicColour(code)
		default:
			l = l.attribute(code)
		}
	}
	return l
}

func (l Style) attribute(code int) Style {
	switch code {
	case 0:
		return Style{}
	case 1:
		l.Bold = true
	case 2:
		l.Faint = true
	case 22:
		l.Bold = false
		l.Faint = false
	case 3, 23:
		l.Italic = code == 3
	case 4, 24:
		l.Underline = code == 4
	case 7, 27:
		l.Reverse = code == 7
	case 9, 29:
		l.CrossedOut = code == 9
	}
	return l
}

func basicColour(code int) string {
	switch {
	case code%10 == 9:
		return ""
	case code >= 90:
		return strconv.Itoa(code%10 + 8)
	}
	return strconv.Itoa(code % 10)
}

func extendedColour(parameters []string) (colour string, used int) {
	channel := func(i int) uint8 {
		value, _ := strconv.ParseUint(parameters[i], 10, 8)
		return uint8(value)
	}
	switch {
	case len(parameters) >= 2 && parameters[0] == "5":
		return strconv.Itoa(int(channel(1))), 2
	case len(parameters) >= 4 && parameters[0] == "2":
		return fmt.Sprintf("#%02x%02x%02x", channel(1), channel(2), channel(3)), 4
	}
	return "", len(parameters)
}
