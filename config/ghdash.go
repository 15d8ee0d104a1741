package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"revq/internal/rules/query"
)

// importer builds a document, and lists what it leaves out.
type importer struct {
	file    File
	doc     document
	skipped []string
}

func (m *importer) skip(format string, values ...any) {
	m.skipped = append(m.skipped, fmt.Sprintf(format, values...))
}

// ImportGhDash writes a config from gh-dash's files, each merged over those before it. It returns
// what it could not carry over.
func (f File) ImportGhDash(paths []string, force bool) (left []string, err error) {
	d := dashConfig{RepoPaths: map[string]string{}, Keybindings: map[string][]dashBinding{}}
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
	m.otherSettings(d)
	const header = "# Imported from gh-dash. `revq config check` finds mistakes.\n"
	return m.skipped, f.create(header+encode(m.doc), force)
}

// try keeps a change only if the config is still valid with it.
func (m *importer) try(change func(*document)) error {
	doc := m.doc
	doc.Queries = slices.Clone(doc.Queries)
	doc.Commands = slices.Clone(doc.Commands)
	doc.Keys = maps.Clone(doc.Keys)
	doc.RepoPaths = maps.Clone(doc.RepoPaths)
	change(&doc)
	if _, mistake := m.file.validate(doc); mistake != nil {
		return errors.New(mistake.Problem)
	}
	m.doc = doc
	return nil
}

func (m *importer) sections(d dashConfig) {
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
			columns := columnsOf(d.Defaults.Layout.Prs, section.Layout)
			saved := savedQuery{Name: name, Search: search, Columns: columns}
			err = m.try(func(doc *document) { doc.Queries = append(doc.Queries, saved) })
		}
		switch {
		case err != nil:
			m.skip("the section %q: %v", name, err)
		case !query.NamesState(search):
			m.skip("the closed pull requests of %q: a search that names no state means is:open in revq", name)
		}
	}
}

// dashColumnNames are gh-dash's names for the columns that an import may hide. The three signals always stay.
var dashColumnNames = map[query.Column]string{
	query.ColumnAuthor: "author",
	query.ColumnBase:   "base",
	query.ColumnLabels: "labels",
	query.ColumnSize:   "lines",
	query.ColumnAge:    "updatedAt",
}

// columnsOf lists a section's columns, or returns nil if they are revq's default ones.
func columnsOf(defaults, own map[string]dashColumn) (columns list) {
	changed := false
	for _, column := range query.Columns {
		name := dashColumnNames[column]
		shownByDefault := slices.Contains(query.DefaultColumns, column)
		shown := shownByDefault
		if hidden := cmp.Or(own[name].Hidden, defaults[name].Hidden); hidden != nil {
			shown = !*hidden
		}
		if shown != shownByDefault {
			changed = true
		}
		if shown {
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
		repo := key
		dir := paths[key]
		if key == ":owner/:repo" {
			repo = "*/*"
			dir = strings.NewReplacer(":owner", "{owner}", ":repo", "{repo}").Replace(dir)
		} else if strings.HasSuffix(key, "/*") {
			dir = strings.TrimSuffix(dir, "/*") + "/{repo}"
		}
		if err := m.try(func(doc *document) { doc.RepoPaths[repo] = dir }); err != nil {
			m.skip("the repo path %q: %v", key, err)
		}
	}
}

// builtins maps gh-dash's built-in commands to revq's actions.
var builtins = map[string]string{
	"up":               "up",
	"down":             "down",
	"firstLine":        "top",
	"lastLine":         "bottom",
	"prevSection":      "left",
	"nextSection":      "right",
	"togglePreview":    "preview",
	"pageDown":         "preview-down",
	"pageUp":           "preview-up",
	"openGithub":       "browser",
	"refresh":          "refresh",
	"search":           "search",
	"copyurl":          "copy-url",
	"help":             "help",
	"quit":             "quit",
	"diff":             "files",
	"approve":          "approve",
	"approveWorkflows": "start-ci",
	"comment":          "comment",
	"assign":           "assignees",
	"label":            "labels",
	"checkout":         "checkout",
	"watchChecks":      "watch",
	"update":           "update-branch",
	"ready":            "ready-or-draft",
	"merge":            "merge",
	"close":            "close-or-reopen",
	"reopen":           "close-or-reopen",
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
				keys := append(slices.Clone(m.doc.Keys[action]), binding.Key)
				err = m.try(func(doc *document) { doc.Keys[action] = keys })
			}
			if err != nil {
				m.skip("the %s key %q: %v", group, binding.Key, err)
			}
		}
	}
}

func (m *importer) otherSettings(d dashConfig) {
	const dashUsualMinutes = 30
	if minutes := d.Defaults.Minutes; minutes > 0 && minutes != dashUsualMinutes {
		m.doc.Refresh = fmt.Sprint(minutes, "m")
	}
	hasLimit := slices.ContainsFunc(d.Pulls, func(s dashSection) bool { return s.Limit > 0 })
	hidesPreview := d.Defaults.Preview.Open != nil && !*d.Defaults.Preview.Open
	for _, item := range []struct {
		present bool
		what    string
	}{
		{len(d.Issues) > 0, "issuesSections: revq shows only pull requests"},
		{len(d.Notifications) > 0, "notificationsSections: revq shows only pull requests"},
		{d.Theme != nil, "theme: revq's colours are set by other roles, under theme.colors"},
		{d.Pager != nil, "pager: revq shows diffs itself; a custom command can pipe `revq diff` to a pager"},
		{hasLimit, "limit: revq lists every result"},
		{d.ConfirmQuit, "confirmQuit: revq quits at once, and keeps your drafts"},
		{d.SmartFiltering, "smartFilteringAtLaunch: `revq .` shows the clone that you are in"},
		{d.Defaults.Dates != "" && d.Defaults.Dates != "relative", "dateFormat: revq shows ages"},
		{hidesPreview, "preview.open: the preview starts open, and a key closes it"},
		{d.Defaults.Comment != "", "prApproveComment: an approval has no text unless you write one"},
	} {
		if item.present {
			m.skip("%s", item.what)
		}
	}
}
