package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"revq/internal/local"
	"revq/internal/pr"
	"revq/internal/query"
	"revq/internal/settings"
)

const (
	usualRefresh = 2 * time.Minute
	leastRefresh = 10 * time.Second
)

// checker keeps the first mistake.
type checker struct {
	File
	mistake *settings.Mistake
}

func (c *checker) flag(wrong bool, path, format string, values ...any) {
	if wrong && c.mistake == nil {
		c.mistake = &settings.Mistake{Path: path, Problem: fmt.Sprintf(format, values...)}
	}
}

// settle checks a document and fills in the defaults.
func (f File) settle(doc document) (settings.Settings, *settings.Mistake) {
	c := &checker{File: f}
	s := settings.Settings{
		Repos: c.repos(doc.Repos, "repos"), Refresh: usualRefresh, Conventions: doc.Conventions, Commands: doc.Commands,
		Mode:  oneOf(c, cmp.Or(doc.Theme.Mode, settings.Auto), "theme.mode", settings.Auto, settings.Dark, settings.Light),
		ASCII: !local.LocaleIsUTF8(), Colors: doc.Theme.Colors,
		Keys: map[string][]string{}, RepoPaths: map[string]string{},
	}
	if doc.Theme.ASCII != nil {
		s.ASCII = *doc.Theme.ASCII
	}
	if len(f.Repos) > 0 {
		s.Repos = f.Repos
	}
	s.Queries = c.queries(doc.Queries, s.Repos)
	if doc.Refresh != "" {
		var err error
		s.Refresh, err = time.ParseDuration(strings.ToLower(doc.Refresh))
		c.flag(err != nil || s.Refresh < leastRefresh, "refresh", "refresh must be a time of %s or more, such as 90s or 5m", leastRefresh)
	}
	if doc.SignOffAs != "" {
		address, err := mail.ParseAddress(doc.SignOffAs)
		c.flag(err != nil, "signoff_as", "signoff_as must be an e-mail address, or a name and one, as in 'Ada Lee <ada@example.com>'")
		if err == nil {
			s.SignOffAs = *address
		}
	}
	for action, keys := range doc.Keys {
		s.Keys[action] = keys
	}
	for i := range s.Commands {
		command := &s.Commands[i]
		c.flag(strings.TrimSpace(command.Run) == "", fmt.Sprintf("commands[%d]", i), "a command needs run: and the script to run")
		command.Name = cmp.Or(command.Name, pr.FirstLine(command.Run))
	}
	for written, dir := range doc.RepoPaths {
		repo := written
		if written != "*/*" {
			repo = c.repo(written, "repo_paths")
		}
		s.RepoPaths[repo] = dir
	}
	for i := range s.Conventions {
		convention := &s.Conventions[i]
		if repo, _, err := pr.ParseRepo(convention.Repo); err == nil {
			convention.Repo = repo
		}
		if found := convention.Check(); found != nil {
			c.flag(true, fmt.Sprintf("conventions[%d]%s", i, found.Path), "%s", found.Problem)
		}
	}
	return s, c.mistake
}

func oneOf[T ~string](c *checker, written T, path string, allowed ...T) T {
	value := T(strings.ToLower(strings.TrimSpace(string(written))))
	c.flag(!slices.Contains(allowed, value), path, "%q is not known here; write one of %v", written, allowed)
	return value
}

func (c *checker) repo(written, path string) string {
	repo, host, err := pr.ParseRepo(written)
	if err == nil && c.Accepts != nil {
		err = c.Accepts(host)
	}
	c.flag(err != nil, path, "%v", err)
	return repo
}

func (c *checker) repos(written list, path string) (repos []string) {
	for i, text := range written {
		repos = append(repos, c.repo(text, fmt.Sprintf("%s[%d]", path, i)))
	}
	return repos
}

func (c *checker) queries(written []savedQuery, repos []string) (queries []query.Query) {
	if len(written) == 0 {
		written = writtenDefaults(repos)
	}
	for i, w := range written {
		path := fmt.Sprintf("queries[%d]", i)
		saved := query.Saved{Name: strings.TrimSpace(w.Name), Search: strings.Join(strings.Fields(w.Search), " "), Repos: repos}
		c.flag(saved.Name == "", path, "a query needs a name")
		c.flag(slices.ContainsFunc(queries, func(q query.Query) bool { return strings.EqualFold(q.Name, saved.Name) }), path+".name", "another query is called %q; choose another name", saved.Name)
		c.flag(strings.ContainsAny(saved.Search, "“”") || strings.HasPrefix(saved.Search, "‘"), path+".search", `this has curly quotes, which GitHub takes as letters; use straight ones (")`)
		if len(w.Repos) > 0 {
			saved.Repos = c.repos(w.Repos, path+".repos")
		}
		if w.Sort != "" {
			saved.Sort = oneOf(c, w.Sort, path+".sort", query.Sorts...)
		}
		for _, column := range w.Columns {
			saved.Columns = append(saved.Columns, oneOf(c, query.Column(column), path+".columns", query.Columns...))
		}
		q, err := query.Parse(saved)
		// A group that cannot be searched for shows in its own tab: an earlier release took such a config.
		c.flag(err != nil && !errors.As(err, new(query.GroupError)), path+".search", "%v", err)
		queries = append(queries, q)
	}
	return queries
}

func writtenDefaults(repos []string) (written []savedQuery) {
	for _, saved := range query.Defaults(repos) {
		written = append(written, savedQuery{Name: saved.Name, Search: saved.Search})
	}
	return written
}

// knownKeys lists every key that the file may have, at any depth.
func knownKeys() (keys []string) {
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		switch t.Kind() {
		case reflect.Slice, reflect.Pointer:
			visit(t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
				keys = append(keys, name)
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[document]())
	return keys
}

func nearest(word string, among []string) string {
	const closeEnough = 2
	distance := func(key string) int { return levenshtein.ComputeDistance(strings.ToLower(word), key) }
	if best := slices.MinFunc(among, func(a, b string) int { return distance(a) - distance(b) }); distance(best) <= min(closeEnough, len(word)/2) {
		return best
	}
	return ""
}
