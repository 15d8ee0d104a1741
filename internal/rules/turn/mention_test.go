package turn

import (
	"strings"
	"testing"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string]bool{
		"@me can you merge this?":                    true,
		"cc @ME, thanks":                             true,
		"(@me)":                                      true,
		"ask **@me**.":                               true,
		"> a quotation\n\n@me what of it?":           true,
		"<details>\n\n@me inside\n\n</details>":      true,
		"| who |\n|---|\n| @me |":                    true,
		"`code` and @me and `code`":                  true,
		"an open ` and @me":                          true,
		"@meow @me-too @me_2 @me/team":               false,
		"write to dev@me.example":                    false,
		"https://blog.example/@me":                   false,
		"[@me](https://blog.example)":                false,
		"`@me`":                                      false,
		"``a ` @me``":                                false,
		"```py\n@me\ndef f(): ...\n```":              false,
		"~~~\n@me\n~~~":                              false,
		"text\n\n    @me":                            false,
		"> @me said so":                              false,
		"> said\n@me, in the same paragraph":         false,
		"- item\n  > @me":                            false,
		"<blockquote>\n\n@me\n\n</blockquote>":       false,
		"<code>@me</code> <pre>@me</pre>":            false,
		"<!-- cc @me -->":                            false,
		"@\u200bme, as bots write it to call nobody": false,
	} {
		if got := Mentions(text, "me"); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func BenchmarkMentions(b *testing.B) {
	const longestBody = 65_536
	for name, unit := range map[string]string{
		"prose": "Some words of a review. ", "brackets": "[a](", "quotes": ">", "stars": "*a_ ", "lists": "- ",
	} {
		text := strings.Repeat(unit, longestBody/len(unit)) + " @me"
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Mentions(text, "me")
			}
		})
	}
}
