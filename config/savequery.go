package config

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"revq/internal/rules/query"
)

// SaveQuery adds a query. Every other line of the file stays as it is.
func (f File) SaveQuery(saved query.Saved) error {
	f.Required = false
	text, raw, err := f.text()
	if err != nil {
		return err
	}
	current, before, err := f.parse(text)
	if err != nil {
		return err
	}
	added := savedQuery{Name: saved.Name, Search: saved.Search}
	if !slices.Equal(saved.Repos, current.Repos) || len(f.Repos) > 0 {
		added.Repos = saved.Repos
	}
	if saved.Sort != query.ByUpdated {
		added.Sort = saved.Sort
	}
	for _, column := range saved.Columns {
		added.Columns = append(added.Columns, string(column))
	}
	additions := []savedQuery{added}
	if len(before.Queries) == 0 { // the defaults would vanish once there is a query
		additions = append(writtenDefaults(before.Repos), added)
	}
	want := before
	want.Queries = append(slices.Clone(before.Queries), additions...)
	if _, mistake := f.resolve(want); mistake != nil {
		return errors.New(mistake.Problem)
	}
	text = withQueries(text, additions)
	if _, after, err := f.parse(text); err != nil || !reflect.DeepEqual(after, want) {
		return fmt.Errorf("the queries in %s are not laid out in a way that revq can add to; "+
			"add it by hand, with search: %s", f.Path, saved.Search)
	}
	return replace(f.Path, encodeLike(raw, text))
}

// encodeLike gives text the line ends and the UTF-8 byte order mark of the raw file that it replaces.
func encodeLike(raw []byte, text string) []byte {
	if bytes.Contains(raw, []byte("\r\n")) || bytes.Contains(raw, []byte("\r\x00\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if mark := "\uFEFF"; bytes.HasPrefix(raw, []byte(mark)) {
		text = mark + text
	}
	return []byte(text)
}

var (
	queriesKey = regexp.MustCompile(`^(["']?queries["']?\s*:)\s*(\[\s*\]|null|~)?`)
	listItem   = regexp.MustCompile(`^( *)- `)
)

// withQueries edits the text, since writing a parsed tree back would lose its blank lines and quoting.
func withQueries(text string, additions []savedQuery) string {
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(text, "\n") + "\n"))
	start := slices.IndexFunc(lines, queriesKey.MatchString)
	if start < 0 {
		return strings.TrimPrefix(strings.Join(lines, ""), "\n") + encode(document{Queries: additions})
	}
	end, indent := listExtent(lines, start)
	match := queriesKey.FindStringSubmatch(lines[start])
	key, emptyValue := match[1], match[2]
	bracket := strings.LastIndexByte(lines[end], ']')
	isBlockList := slices.ContainsFunc(lines[start+1:end+1], listItem.MatchString)
	switch {
	case emptyValue != "":
		lines[start] = key + lines[start][len(match[0]):]
	case !isBlockList && bracket >= 0:
		before := strings.Join(lines[:end], "") + lines[end][:bracket]
		after := lines[end][bracket+1:] + strings.Join(lines[end+1:], "")
		return closeFlowList(before, additions) + after
	}
	encoded := slices.Collect(strings.Lines(encode(document{Queries: additions})))
	var items []string
	for _, line := range encoded[1:] { // the first line is the key
		items = append(items, indent+strings.TrimPrefix(line, "  "))
	}
	return strings.Join(slices.Insert(lines, end+1, items...), "")
}

// listExtent finds the last line of the value whose key is on line start, and the indentation of its items.
func listExtent(lines []string, start int) (end int, indent string) {
	end = start
	indent = "  "
	found := false
	for i := start + 1; i < len(lines); i++ {
		content := strings.TrimSpace(lines[i])
		if content == "" || content[0] == '#' {
			continue
		}
		if !strings.ContainsAny(lines[i][:1], " -]") || content == "---" {
			break
		}
		if match := listItem.FindStringSubmatch(lines[i]); match != nil && !found {
			indent = match[1]
			found = true
		}
		end = i
	}
	return end, indent
}

// closeFlowList adds items and the closing bracket to a text that ends inside a [...] list.
func closeFlowList(text string, additions []savedQuery) string {
	if !strings.HasSuffix(strings.TrimSpace(text), ",") {
		text += ", "
	}
	flow, _ := yaml.MarshalWithOptions(additions, yaml.JSON())
	return text + strings.TrimPrefix(strings.TrimSpace(string(flow)), "[")
}
