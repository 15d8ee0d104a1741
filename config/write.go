package config

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"revq/internal/query"
)

//go:embed template.yaml
var template string

// ErrExists is the refusal to replace a config.
var ErrExists = errors.New("a config is already there; pass --force to replace it")

// Exists reports whether there is a file with anything in it.
func (f File) Exists() bool {
	info, err := os.Stat(f.Path)
	return err == nil && info.Size() > 0
}

// Init writes a commented file that starts from these repositories.
func (f File) Init(repos []string, force bool) error {
	listed := "repos: []\n"
	if len(repos) > 0 {
		listed = encode(document{Repos: repos})
	}
	return f.create(strings.NewReplacer("repos: []\n", listed, "queries: []\n", encode(document{Queries: writtenDefaults(repos)})).Replace(template), force)
}

func (f File) create(text string, force bool) error {
	if f.Exists() && !force {
		return fmt.Errorf("%s: %w", f.Path, ErrExists)
	}
	if _, _, err := f.parse(text); err != nil {
		return err
	}
	return replace(f.Path, []byte(text))
}

// replace swaps the file's content whole or not at all. A symlink stays, and its target changes.
func replace(path string, content []byte) error {
	for range 40 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".config-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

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
	if _, mistake := f.settle(want); mistake != nil {
		return errors.New(mistake.Problem)
	}
	text = withQueries(text, additions)
	if _, after, err := f.parse(text); err != nil || !reflect.DeepEqual(after, want) {
		return fmt.Errorf("the queries in %s are not laid out in a way that revq can add to; add it by hand, with search: %s", f.Path, saved.Search)
	}
	if bytes.Contains(raw, []byte("\r\n")) || bytes.Contains(raw, []byte("\r\x00\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if mark := "\uFEFF"; bytes.HasPrefix(raw, []byte(mark)) {
		text = mark + text
	}
	return replace(f.Path, []byte(text))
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
	end, indent, found := start, "  ", false
	for i := start + 1; i < len(lines); i++ {
		content := strings.TrimSpace(lines[i])
		if content == "" || content[0] == '#' {
			continue
		}
		if !strings.ContainsAny(lines[i][:1], " -]") || content == "---" {
			break
		}
		if match := listItem.FindStringSubmatch(lines[i]); match != nil && !found {
			indent, found = match[1], true
		}
		end = i
	}
	match := queriesKey.FindStringSubmatch(lines[start])
	if rest := lines[start][len(match[0]):]; match[2] != "" {
		lines[start] = match[1] + rest
	} else if bracket := strings.LastIndexByte(lines[end], ']'); !found && bracket >= 0 {
		flow, _ := yaml.MarshalWithOptions(additions, yaml.JSON())
		separator := ", "
		if strings.HasSuffix(strings.TrimSpace(strings.Join(lines[start:end], "")+lines[end][:bracket]), ",") {
			separator = ""
		}
		lines[end] = lines[end][:bracket] + separator + strings.TrimSpace(string(flow))[1:] + lines[end][bracket+1:]
		return strings.Join(lines, "")
	}
	for _, line := range slices.Backward(slices.Collect(strings.Lines(encode(document{Queries: additions})))[1:]) {
		lines = slices.Insert(lines, end+1, indent+strings.TrimPrefix(line, "  "))
	}
	return strings.Join(lines, "")
}
