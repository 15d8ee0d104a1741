package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"revq/internal/query"
)

// dash is the part of gh-dash's config that revq can use, or can say that it cannot.
type dash struct {
	Include       []string                 `yaml:"include"`
	Pulls         []dashSection            `yaml:"prSections"`
	Issues        []dashSection            `yaml:"issuesSections"`
	Notifications []dashSection            `yaml:"notificationsSections"`
	RepoPaths     map[string]string        `yaml:"repoPaths"`
	Keybindings   map[string][]dashBinding `yaml:"keybindings"`
	Defaults      struct {
		Minutes int                                 `yaml:"refetchIntervalMinutes"`
		Comment string                              `yaml:"prApproveComment"`
		Layout  struct{ Prs map[string]dashColumn } `yaml:"layout"`
		Dates   string                              `yaml:"dateFormat"`
		Preview struct{ Open *bool }                `yaml:"preview"`
	} `yaml:"defaults"`
	ConfirmQuit    bool      `yaml:"confirmQuit"`
	SmartFiltering bool      `yaml:"smartFilteringAtLaunch"`
	Pager          *struct{} `yaml:"pager"`
	Theme          *struct{} `yaml:"theme"`
}

type dashSection struct {
	Title   string                `yaml:"title"`
	Filters string                `yaml:"filters"`
	Limit   int                   `yaml:"limit"`
	Layout  map[string]dashColumn `yaml:"layout"`
}

type dashColumn struct{ Hidden *bool }

// UnmarshalYAML passes over what is not a column, as gh-dash passes over keys that it does not know.
func (c *dashColumn) UnmarshalYAML(decode func(any) error) error {
	var column struct{ Hidden *bool }
	if decode(&column) == nil {
		*c = column
	}
	return nil
}

type dashBinding struct {
	Key     string `yaml:"key"`
	Name    string `yaml:"name"`
	Builtin string `yaml:"builtin"`
	Command string `yaml:"command"`
}

// read merges a file over its includes, and both over what was read before.
func (d *dash) read(path string, seen map[string]bool) error {
	path, _ = filepath.Abs(path)
	if seen[path] {
		return nil
	}
	seen[path] = true
	text, _, err := readText(path)
	if err != nil {
		return &Error{path, 0, "gh-dash's config cannot be read (" + err.Error() + "); name the file after `gh-dash`"}
	}
	var own dash
	if _, err := decode(path, text, &own); err != nil {
		return err
	}
	for _, include := range own.Include {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(include, "~") {
			include = home + include[1:]
		} else if !filepath.IsAbs(include) {
			include = filepath.Join(filepath.Dir(path), include)
		}
		if err := d.read(include, seen); err != nil {
			return err
		}
	}
	d.merge(own)
	return nil
}

func (d *dash) merge(over dash) {
	if over.Pulls != nil {
		d.Pulls = over.Pulls
	}
	d.Issues, d.Notifications = append(d.Issues, over.Issues...), append(d.Notifications, over.Notifications...)
	d.Pager, d.Theme = cmp.Or(over.Pager, d.Pager), cmp.Or(over.Theme, d.Theme)
	d.Defaults.Minutes, d.Defaults.Comment = cmp.Or(over.Defaults.Minutes, d.Defaults.Minutes), cmp.Or(over.Defaults.Comment, d.Defaults.Comment)
	d.Defaults.Dates, d.Defaults.Preview.Open = cmp.Or(over.Defaults.Dates, d.Defaults.Dates), cmp.Or(over.Defaults.Preview.Open, d.Defaults.Preview.Open)
	d.ConfirmQuit, d.SmartFiltering = d.ConfirmQuit || over.ConfirmQuit, d.SmartFiltering || over.SmartFiltering
	maps.Copy(d.RepoPaths, over.RepoPaths)
	maps.Copy(d.Defaults.Layout.Prs, over.Defaults.Layout.Prs)
	for group, bindings := range over.Keybindings {
		for _, binding := range bindings {
			d.Keybindings[group] = append(slices.DeleteFunc(d.Keybindings[group], func(b dashBinding) bool { return b.Key == binding.Key }), binding)
		}
	}
}

// importer builds a document, and lists what it leaves out.
type importer struct {
	file File
	doc  document
	left []string
}

func (m *importer) leave(format string, values ...any) {
	m.left = append(m.left, fmt.Sprintf(format, values...))
}

// ImportGhDash writes a config from gh-dash's files, each merged over those before it. It returns
// what it could not carry over.
func (f File) ImportGhDash(paths []string, force bool) (left []string, err error) {
	d := dash{RepoPaths: map[string]string{}, Keybindings: map[string][]dashBinding{}}
	d.Defaults.Layout.Prs = map[string]dashColumn{}
	seen := map[string]bool{}
	for _, path := range paths {
		if err := d.read(path, seen); err != nil {
			return nil, err
		}
	}
	m := &importer{file: f, doc: document{RepoPaths: map[string]string{}, Keys: map[string]list{}}}
	m.sections(d)
	m.paths(d.RepoPaths)
	m.bindings(d.Keybindings)
	m.rest(d)
	return m.left, f.create("# Imported from gh-dash. `revq config check` finds mistakes.\n"+encode(m.doc), force)
}

// try keeps a change only if the config is still valid with it.
func (m *importer) try(change func(*document)) error {
	doc := m.doc
	doc.Queries, doc.Commands, doc.Keys, doc.RepoPaths = slices.Clone(doc.Queries), slices.Clone(doc.Commands), maps.Clone(doc.Keys), maps.Clone(doc.RepoPaths)
	change(&doc)
	s, mistake := m.file.settle(doc)
	if mistake == nil && m.file.Check != nil {
		mistake = m.file.Check(s)
	}
	if mistake != nil {
		return errors.New(mistake.Problem)
	}
	m.doc = doc
	return nil
}

func (m *importer) sections(d dash) {
	if d.Pulls == nil {
		d.Pulls = []dashSection{
			{Title: "My Pull Requests", Filters: "is:open author:@me"},
			{Title: "Needs My Review", Filters: "is:open review-requested:@me"},
			{Title: "Involved", Filters: "is:open involves:@me -author:@me"},
		}
	}
	for i, section := range d.Pulls {
		search, err := convertFilters(section.Filters)
		name := cmp.Or(strings.TrimSpace(section.Title), fmt.Sprint("Section ", i+1))
		if slices.ContainsFunc(m.doc.Queries, func(q savedQuery) bool { return strings.EqualFold(q.Name, name) }) {
			name = fmt.Sprint(name, " ", i+1)
		}
		if err == nil {
			err = m.try(func(doc *document) {
				doc.Queries = append(doc.Queries, savedQuery{Name: name, Search: search, Columns: columnsOf(d.Defaults.Layout.Prs, section.Layout)})
			})
		}
		switch {
		case err != nil:
			m.leave("the section %q: %v", name, err)
		case !query.NamesState(search):
			m.leave("the closed pull requests of %q: a search that names no state means is:open in revq", name)
		}
	}
}

// columnsOf keeps the three signals, whatever was hidden.
func columnsOf(defaults, own map[string]dashColumn) (columns list) {
	names := map[query.Column]string{query.ColumnAuthor: "author", query.ColumnBase: "base", query.ColumnLabels: "labels", query.ColumnSize: "lines", query.ColumnAge: "updatedAt"}
	changed := false
	for _, column := range query.Columns {
		usual := slices.Contains(query.DefaultColumns, column)
		shown := usual
		if hidden := cmp.Or(own[names[column]].Hidden, defaults[names[column]].Hidden); hidden != nil {
			shown = !*hidden
		}
		if changed = changed || shown != usual; shown {
			columns = append(columns, string(column))
		}
	}
	if !changed {
		return nil
	}
	return columns
}

func (m *importer) paths(paths map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(paths)) {
		repo, dir := key, paths[key]
		if key == ":owner/:repo" {
			repo, dir = "*/*", strings.NewReplacer(":owner", "{owner}", ":repo", "{repo}").Replace(dir)
		} else if strings.HasSuffix(key, "/*") {
			dir = strings.TrimSuffix(dir, "/*") + "/{repo}"
		}
		if err := m.try(func(doc *document) { doc.RepoPaths[repo] = dir }); err != nil {
			m.leave("the repo path %q: %v", key, err)
		}
	}
}

var builtins = map[string]string{
	"up": "up", "down": "down", "firstLine": "top", "lastLine": "bottom", "prevSection": "left", "nextSection": "right",
	"togglePreview": "preview", "pageDown": "preview-down", "pageUp": "preview-up", "openGithub": "browser", "refresh": "refresh",
	"search": "search", "copyurl": "copy-url", "help": "help", "quit": "quit", "diff": "files", "approve": "approve",
	"approveWorkflows": "start-ci", "comment": "comment", "assign": "assignees", "label": "labels", "checkout": "checkout",
	"watchChecks": "watch", "update": "update-branch", "ready": "ready-or-draft", "merge": "merge", "close": "close-or-reopen",
	"reopen": "close-or-reopen",
}

func (m *importer) bindings(groups map[string][]dashBinding) {
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		for _, binding := range groups[group] {
			var err error
			switch action := builtins[binding.Builtin]; {
			case group != "prs" && group != "universal":
				err = errors.New("revq shows only pull requests")
			case binding.Command != "":
				m.command(binding)
			case action == "":
				err = fmt.Errorf("revq has nothing like %q", binding.Builtin)
			default:
				err = m.try(func(doc *document) { doc.Keys[action] = append(slices.Clone(doc.Keys[action]), binding.Key) })
			}
			if err != nil {
				m.leave("the %s key %q: %v", group, binding.Key, err)
			}
		}
	}
}

func (m *importer) rest(d dash) {
	const dashUsualMinutes = 30
	if minutes := d.Defaults.Minutes; minutes > 0 && minutes != dashUsualMinutes {
		m.doc.Refresh = fmt.Sprint(minutes, "m")
	}
	for _, item := range []struct {
		present bool
		what    string
	}{
		{len(d.Issues) > 0, "issuesSections: revq shows only pull requests"},
		{len(d.Notifications) > 0, "notificationsSections: revq shows only pull requests"},
		{d.Theme != nil, "theme: revq's colours are set by other roles, under theme.colors"},
		{d.Pager != nil, "pager: revq shows diffs itself; a custom command can pipe `revq diff` to a pager"},
		{slices.ContainsFunc(d.Pulls, func(s dashSection) bool { return s.Limit > 0 }), "limit: revq lists every result"},
		{d.ConfirmQuit, "confirmQuit: revq quits at once, and keeps your drafts"},
		{d.SmartFiltering, "smartFilteringAtLaunch: `revq .` shows the clone that you are in"},
		{d.Defaults.Dates != "" && d.Defaults.Dates != "relative", "dateFormat: revq shows ages"},
		{d.Defaults.Preview.Open != nil && !*d.Defaults.Preview.Open, "preview.open: the preview starts open, and a key closes it"},
		{d.Defaults.Comment != "", "prApproveComment: an approval has no text unless you write one"},
	} {
		if item.present {
			m.leave("%s", item.what)
		}
	}
}
