package markup

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark-emoji/definition"
)

const whitespace = " \t\n\f"

// text adds prose, in which any amount of white space is one space.
func (b *builder) text(text string) {
	if b.pre != nil {
		b.pending.WriteString(text)
		return
	}
	if look, _ := b.style(); look.Has(Code) && !strings.Contains(text, "\n") { // its spaces are as typed
		b.pending.WriteString(text)
		return
	}
	for text != "" {
		end := strings.IndexAny(text, whitespace)
		if end < 0 {
			b.pending.WriteString(text)
			return
		}
		b.pending.WriteString(text[:end])
		if !b.followsSpace() {
			b.pending.WriteByte(' ')
		}
		text = strings.TrimLeft(text[end:], whitespace)
	}
}

// followsSpace is also true at the start of a line.
func (b *builder) followsSpace() bool {
	if b.pending.Len() > 0 {
		return strings.HasSuffix(b.pending.String(), " ")
	}
	return len(b.line) == 0 || strings.HasSuffix(b.line[len(b.line)-1].Text, " ")
}

// write adds a run of its own, with its spaces as they are.
func (b *builder) write(text string, look Look) {
	b.endRun()
	b.pending.WriteString(text)
	b.endRunAs(look)
}

func (b *builder) asTyped(text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		b.write(strings.TrimSuffix(line, "\n"), verbatim)
		b.lineBreak()
	}
}

func (b *builder) endRun() { b.endRunAs(0) }

func (b *builder) endRunAs(extra Look) {
	if b.pending.Len() == 0 || b.pre != nil {
		return
	}
	look, link := b.style()
	run := Run{Text: b.pending.String(), Link: b.links.spend(link), Look: look | extra}
	b.pending.Reset()
	if !run.Look.Has(verbatim | Code) {
		run.Text = withEmoji(run.Text)
	}
	switch {
	case run.Look.Has(key):
		run.Text = "[" + run.Text + "]"
	case run.Look.Has(subscript | superscript):
		run = b.scripted(run)
	}
	mayRefer := link == "" && !b.IsFile && !run.Look.Has(verbatim|Code)
	if !mayRefer {
		b.appendRun(run)
		return
	}
	for _, part := range b.links.references(run) {
		b.appendRun(part)
	}
}

// Bots put a zero-width space after # and @, so that what they quote notifies nobody.
var withoutBotSpaces = strings.NewReplacer("#\u200b", "#", "@\u200b", "@")

func (b *builder) appendRun(run Run) {
	if !run.Look.Has(verbatim) && strings.Contains(run.Text, "\u200b") {
		run.Text = withoutBotSpaces.Replace(run.Text)
	}
	run.Look &^= verbatim | key | subscript | superscript
	if run.Text != "" {
		b.line = append(b.line, run)
	}
}

// endLine starts a new line, unless this one is empty.
func (b *builder) endLine() {
	b.endRun()
	if len(b.line) > 0 || b.pre != nil {
		b.lineBreak()
	}
}

// lineBreak starts a new line. Blank ones count only between others, and only once.
func (b *builder) lineBreak() {
	if b.pre != nil {
		b.pending.WriteByte('\n')
		return
	}
	b.endRun()
	line := b.links.withHosts(trimmed(b.line))
	b.line = nil
	if len(line) == 0 && (b.paragraph == nil || endsBlank(b.paragraph)) {
		return
	}
	if b.paragraph == nil {
		b.paragraph = &Block{Kind: Paragraph}
		parent := b.container()
		parent.Children = append(parent.Children, b.paragraph)
	}
	b.paragraph.Lines = append(b.paragraph.Lines, line)
}

func (b *builder) endParagraph() {
	b.endLine()
	if b.paragraph != nil && endsBlank(b.paragraph) {
		b.paragraph.Lines = b.paragraph.Lines[:len(b.paragraph.Lines)-1]
	}
	b.paragraph = nil
}

func endsBlank(paragraph *Block) bool { return len(paragraph.Lines[len(paragraph.Lines)-1]) == 0 }

// trimmed drops the spaces at a line's end.
func trimmed(line Line) Line {
	for len(line) > 0 {
		last := &line[len(line)-1]
		last.Text = strings.TrimRight(last.Text, " ")
		if last.Text != "" {
			break
		}
		line = line[:len(line)-1]
	}
	return line
}

var (
	shortCode = regexp.MustCompile(`:[a-z0-9_+-]+:`)
	emojis    = sync.OnceValue(func() definition.Emojis { return definition.Github() })
)

// withEmoji replaces short codes such as :tada:, but not the middle of std::x::y or of 1:100:2.
func withEmoji(text string) string {
	if strings.Count(text, ":") < 2 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, match := range shortCode.FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		before, _ := utf8.DecodeLastRuneInString(text[done:start])
		if isASCIIWord(before) || before == ':' {
			continue
		}
		if emoji, ok := emojis().Get(text[start+1 : end-1]); ok && emoji.IsUnicode() {
			out.WriteString(text[done:start])
			out.WriteString(string(emoji.Unicode))
			done = end
		}
	}
	return out.String() + text[done:]
}

func isASCIIWord(r rune) bool { return r < utf8.RuneSelf && isAlphanumeric(r) }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// A script is a way to write <sub> or <sup> on a terminal's one baseline.
type script struct {
	glyphs []rune // for each of scriptable
	sign   string // before any other text
}

const scriptable = "0123456789+-=()"

var (
	lowered = script{[]rune("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"), "_"}
	raised  = script{[]rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾"), "^"}
)

// scripted keeps 2<sup>10</sup> from reading as 210. Apart from a word, these tags mean small print.
func (b *builder) scripted(run Run) Run {
	const longestIndex = 24 // bytes
	isAttached := !b.followsSpace() && !strings.HasPrefix(run.Text, " ") && !b.line[len(b.line)-1].Look.Has(Small)
	if !isAttached || len(run.Text) > longestIndex || run.Look.Has(Media|Reference) {
		run.Look |= Small
		return run
	}
	form := lowered
	if run.Look.Has(superscript) {
		form = raised
	}
	run.Text = form.write(run.Text)
	return run
}

func (s script) write(text string) string {
	switch {
	case strings.Trim(text, scriptable) == "":
		return strings.Map(func(r rune) rune { return s.glyphs[strings.IndexRune(scriptable, r)] }, text)
	case strings.TrimFunc(text, isAlphanumeric) == "":
		return s.sign + text
	}
	return s.sign + "(" + text + ")"
}
