package safetext

import (
	"html"
	"regexp"
	"strings"
)

var entity = regexp.MustCompile(`&(amp;)*#?[0-9A-Za-z]+;?`)

// Markdown makes source safe to hand to a renderer, which would turn &#27; into a real escape.
func Markdown(source string) string {
	return entity.ReplaceAllStringFunc(Block(source), func(written string) string {
		meant := html.UnescapeString("&" + strings.ReplaceAll(written[1:], "amp;", ""))
		if safe := Code(meant); safe != meant {
			return strings.ReplaceAll(safe, "<", `\<`)
		}
		return written
	})
}
