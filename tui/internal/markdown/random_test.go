package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"

	"revq/tui/internal/ui"
)

var fragments = strings.Split("\n,\n,\n\n, ,\t,    ,word,分,> ,- ,1. ,# ,[x] ,[!TIP],**,_,~~,`,```,"+
	"~~~suggestion\n,|a|b|\n|-|-|\n,|,"+
	"$,$$,[,](http://a.bc),![,[^1],[^1]: ,\\,&#27;,&nbsp;,#1,@a,:x:,\u200b,<,>,<!--,-->,<br>,<hr>,<img>,<a href=/b>,</a>,"+
	"<details>,</details>,<summary>,</summary>,<table>,</table>,<tr>,<th>,<td>,<td rowspan=2 colspan=2>,</td>,"+
	"<pre>,</pre>,<ul>,<li>,</li>,<p>,<div>,</div>,<sup>,</sup>,<kbd>,</kbd>,<video>,</video>,<source>", ",")

func TestAnyMixOfMarkdownAndHTMLFitsItsWidth(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 500 {
		doc := ui.Document{Open: r.IntN(4) > 0, URL: pageURL, Replaced: []string{"word a"}}
		for range r.IntN(30) {
			doc.Text += fragments[r.IntN(len(fragments))]
		}
		width := 10 + r.IntN(40)
		for _, line := range Render(doc, width).Lines {
			if line.Width() > width {
				t.Fatalf("%q at %d has the row %q", doc.Text, width, line)
			}
		}
	}
}
