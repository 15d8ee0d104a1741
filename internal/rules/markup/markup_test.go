package markup

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const page = "https://github.com/acme/tools/pull/7"

func TestPlainIsWhatAReaderSees(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"above<br>below\r\nnext", "above\nbelow\nnext"},
		{"<div>a</div><div>b\n  c</div><p>d<p>e", "a\nb c\nd\ne"},
		{"`a &lt; b` ``\\* ` #\u200b1`` <code>&lt;</code>", "a &lt; b \\* ` #\u200b1 <"},
		{`\&amp; &amp;lt; \$ \" \~ \a &copy; &nope;`, `&amp; &lt; $ " ~ \a © &nope;`},
		{"Vec<String> and Box<B>, <note>kept</note>", "Vec<String> and Box<B>, kept"},
		{"a <script>b</script> <!-- c --> d", "a <script>b</script> d"},
		{"<div>a <b", "a <b"},
		{"2<sup>10</sup> H<sub>2</sub>O x<sub>i</sub> e<sup>a+b</sup> <sub>12</sub>", "2¹⁰ H₂O x_i e^(a+b) 12"},
		{"<kbd>Ctrl</kbd><kbd>C</kbd>", "[Ctrl][C]"},
		{"![a *plot*](p.png) <img src='https://a.bc/d.png'>", "[image: a plot] [image: d.png]"},
		{"<video src='https://a.bc/run.mp4'></video>", "[video: run.mp4]"},
		{"<video><source src='https://a.bc/b.mp4'></video>", "[video: b.mp4]"},
		{"#&#8203;12 <code>@\u200bamy</code> a\u200bb", "#12 @amy a\u200bb"},
		{":tada::+1: `:x:` std::x::y 1:100:2 :nope:", "🎉👍 :x: std::x::y 1:100:2 :nope:"},
		{"a[^1]\n\n[^1]: b\n\n    [^2]: c d", "a[1]\nb\n[^2]: c d"},
	} {
		if got := strings.TrimSuffix(Plain(test.text), "\n"); got != test.want {
			t.Errorf("%q reads %q, not %q", test.text, got, test.want)
		}
	}
}

func TestALinkShowsItsHostWhereItsTextCouldMislead(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"[the docs](https://example.com/a)", "the docs"},
		{"[example.com/a.py](https://www.example.com/a.py)", "example.com/a.py"},
		{"https://example.com:8080/a.py", "https://example.com:8080/a.py"},
		{"[setup.py](https://github.com/a/b)", "setup.py"},
		{"[#12](https://redirect.github.com/a/b/pull/12)", "#12"},
		{"[https://github.com/a](https://evil.example/a)", "https://github.com/a (evil.example)"},
		{"<a href='//x' ></a><a href=http://evil.example>on git<b>hub.com</b></a>!", "on github.com (evil.example)!"},
		{"[a/b.py, torch.nn.Linear](https://example.com)", "a/b.py, torch.nn.Linear"},
		{"[docs.rs/a](https://github.com/a)", "docs.rs/a (github.com)"},
		{"[#12](https://evil.example)", "#12 (evil.example)"},
		{"[https://pypi.org](https://github.com/a)", "https://pypi.org (github.com)"},
		{"<https://github.com@evil.example/>", "https://github.com@evil.example/ (evil.example)"},
		{"<https://github.com:a@evil.example/>", "https://github.com:a@evil.example/ (evil.example)"},
		{"[g\u0456thub.com](https://g\u0456thub.com)", "g\u0456thub.com (xn--gthub-n2e.com)"},
	} {
		if got := strings.TrimSpace(Plain(test.text)); got != test.want {
			t.Errorf("%q reads %q, not %q", test.text, got, test.want)
		}
	}
}

func linksOf(text string, options Options) (links []string) {
	for block := range Parse(text, options).All() {
		for _, run := range slices.Concat(block.Lines...) {
			if run.Link != "" {
				links = append(links, run.Link)
			}
		}
	}
	return links
}

func TestWhereLinksLead(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"#12", "https://github.com/acme/tools/issues/12"},
		{"(a/b.js#3)", "https://github.com/a/b.js/issues/3"},
		{"@amy.", "https://github.com/amy"},
		{"@acme/core", "https://github.com/orgs/acme/teams/core"},
		{"[a](/b/c)", "https://github.com/b/c"},
		{`[a](<http://a.bc/d e\)?f&amp;g>)`, "http://a.bc/d%20e)?f&g"},
		{"www.a.bc", "http://www.a.bc"},
		{"[![b](http://a.bc/i)](http://a.bc/l)", "http://a.bc/l"},
		{"a#1 `#2` #\u200b3 @\u200bamy a@b.cd", ""},
		{"[a](javascript:b) <a href=file:///c>d</a> [e](http://a.bc/?&#27;)", ""},
		{"<a href=http://a.bc/" + strings.Repeat("d", longestAddress) + ">e</a>", ""},
	} {
		if got := strings.Join(linksOf(test.text, Options{URL: page}), " "); got != test.want {
			t.Errorf("%.60q leads to %q, not %q", test.text, got, test.want)
		}
	}
}

func TestOneAddressLinksOnlySoMuchText(t *testing.T) {
	address := "http://a.bc/" + strings.Repeat("d", 2000)
	links := linksOf("<div><a href="+address+">"+strings.Repeat("<p>e", 5000), Options{})
	if len(links) == 0 || len(links)*len(address) > mostAddresses {
		t.Errorf("%d links", len(links))
	}
}

func TestAFileRunsItsLinesOnAndNamesNobody(t *testing.T) {
	options := Options{URL: page, IsFile: true}
	const text = "a\n#1 @b  \nc\n```suggestion\nd\n```"
	blocks := Parse(text, options).Children
	if blocks[0].Lines[0].String() != "a #1 @b" || blocks[1].Kind != CodeBlock || linksOf(text, options) != nil {
		t.Errorf("got %+v and %+v", blocks[0], blocks[1])
	}
}

func TestGist(t *testing.T) {
	const text = "<!-- id -->\n> you said\n\n![badge](b.svg) **Cut** the\n`tokens`.\n\n" +
		"<details><summary>How</summary>\n\nlong\n\n</details>\n\n```\ncode\n```\n- Soon."
	if got := Gist(text); got != "Cut the tokens. Soon." {
		t.Errorf("got %q", got)
	}
	if got := Gist(strings.Repeat("分", 10_000)); len(got) > longestGist+len("…") || !strings.HasSuffix(got, "分…") {
		t.Errorf("a gist of %d bytes", len(got))
	}
}

func TestSuggestionsInEveryFormOfFence(t *testing.T) {
	for text, want := range map[string][][]string{
		"So:\r\n```suggestion\r\na\r\n\r\n```\r\n":            {{"a", ""}},
		"~~~suggestion\n```sh\na\n```\n~~~~":                  {{"```sh", "a", "```"}},
		"```` suggestion more\n```\n    ````\n````":           {{"```", "    ````"}},
		"- so:\n  ```suggestion\n      x\n\n  \ty\n  ```":     {{"    x", "", "\ty"}},
		"> ```suggestion\n> a\n\n1. ```suggestion\n   b":      {{"a"}, {"b"}},
		"```sugg&#101;stion\n\\* &lt;\n```":                   {{`\* &lt;`}},
		"```suggestion\n```":                                  {nil},
		"<details>\n\n```suggestion\na\n```\n</details>":      {{"a"}},
		"~~~\n```suggestion\na\n```\n~~~":                     nil,
		"<!--\n```suggestion\na\n```\n-->":                    nil,
		"    ```suggestion\n    a\n    ```":                   nil,
		"```suggestion``` is\n\n<pre lang=suggestion>a</pre>": nil,
	} {
		if got := Suggestions(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q suggests %q, not %q", text, got, want)
		}
	}
}
