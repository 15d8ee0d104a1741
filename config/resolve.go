package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"time"

	"revq/internal/local"
	"revq/internal/rules/conventions"
	"revq/internal/rules/pr"
	"revq/internal/rules/query"
	"revq/internal/rules/settings"
)

const (
	defaultRefresh = 2 * time.Minute
	minRefresh     = 10 * time.Second
)

// checker keeps the first mistake.
type checker struct {
	File
	mistake *settings.ValidationError
}

// failIf records a mistake, unless there is an earlier one.
func (c *checker) failIf(wrong bool, path, format string, values ...any) {
	if wrong && c.mistake == nil {
		c.mistake = &settings.ValidationError{Path: path, Problem: fmt.Sprintf(format, values...)}
	}
}

// resolve checks a document and fills in the defaults.
func (f File) resolve(doc document) (settings.Settings, *settings.ValidationError) {
	c := &checker{File: f}
	var s settings.Settings
	s.Repos = c.repos(doc.Repos, "repos")
	if len(f.Repos) > 0 {
		s.Repos = f.Repos
	}
	mode := cmp.Or(doc.Theme.Mode, settings.Auto)
	s.Mode = oneOf(c, mode, "theme.mode", settings.Auto, settings.Dark, settings.Light)
	s.Colors = doc.Theme.Colors
	s.ASCII = !local.LocaleIsUTF8()
	if doc.Theme.ASCII != nil {
		s.ASCII = *doc.Theme.ASCII
	}
	s.Queries = c.queries(doc.Queries, s.Repos)
	s.Refresh = c.refresh(doc.Refresh)
	s.SignOffAs = c.signOffAs(doc.SignOffAs)
	s.Keys = map[string][]string{}
	for action, keys := range doc.Keys {
		s.Keys[action] = keys
	}
	s.Commands = c.commands(doc.Commands)
	s.RepoPaths = c.repoPaths(doc.RepoPaths)
	s.Conventions = c.conventions(doc.Conventions)
	return s, c.mistake
}

func (c *checker) refresh(written string) time.Duration {
	if written == "" {
		return defaultRefresh
	}
	interval, err := time.ParseDuration(strings.ToLower(written))
	c.failIf(err != nil || interval < minRefresh, "refresh",
		"refresh must be a time of %s or more, such as 90s or 5m", minRefresh)
	return interval
}

func (c *checker) signOffAs(written string) mail.Address {
	if written == "" {
		return mail.Address{}
	}
	address, err := mail.ParseAddress(written)
	c.failIf(err != nil, "signoff_as",
		"signoff_as must be an e-mail address, or a name and one, as in 'Ada Lee <ada@example.com>'")
	if err != nil {
		return mail.Address{}
	}
	return *address
}

// commands fills in missing names, in place.
func (c *checker) commands(commands []settings.Command) []settings.Command {
	for i := range commands {
		command := &commands[i]
		path := fmt.Sprintf("commands[%d]", i)
		c.failIf(strings.TrimSpace(command.Run) == "", path, "a command needs run: and the script to run")
		command.Name = cmp.Or(command.Name, pr.FirstLine(command.Run))
	}
	return commands
}

func (c *checker) repoPaths(written map[string]string) map[string]string {
	paths := map[string]string{}
	for repo, dir := range written {
		if repo != "*/*" {
			repo = c.repo(repo, "repo_paths")
		}
		paths[repo] = dir
	}
	return paths
}

// conventions turns pasted URLs into owner/name, in place.
func (c *checker) conventions(all []conventions.Convention) []conventions.Convention {
	for i := range all {
		convention := &all[i]
		if repo, _, err := pr.ParseRepo(convention.Repo); err == nil {
			convention.Repo = repo
		}
		if found := convention.Check(); found != nil {
			c.failIf(true, fmt.Sprintf("conventions[%d]%s", i, found.Path), "%s", found.Problem)
		}
	}
	return all
}

func oneOf[T ~string](c *checker, written T, path string, allowed ...T) T {
	value := T(strings.ToLower(strings.TrimSpace(string(written))))
	c.failIf(!slices.Contains(allowed, value), path, "%q is not known here; write one of %v", written, allowed)
	return value
}

func (c *checker) repo(written, path string) string {
	repo, host, err := pr.ParseRepo(written)
	if err == nil && c.Accepts != nil {
		err = c.Accepts(host)
	}
	c.failIf(err != nil, path, "%v", err)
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
		saved := query.Saved{
			Name:   strings.TrimSpace(w.Name),
			Search: strings.Join(strings.Fields(w.Search), " "),
			Repos:  repos,
		}
		isTaken := slices.ContainsFunc(queries, func(q query.Query) bool {
			return strings.EqualFold(q.Name, saved.Name)
		})
		hasCurlyQuotes := strings.ContainsAny(saved.Search, "“”") || strings.HasPrefix(saved.Search, "‘")
		c.failIf(saved.Name == "", path, "a query needs a name")
		c.failIf(isTaken, path+".name", "another query is called %q; choose another name", saved.Name)
		c.failIf(hasCurlyQuotes, path+".search",
			`this has curly quotes, which GitHub takes as letters; use straight ones (")`)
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
		// A GroupError is shown in the query's own tab instead, so that a config that once loaded still does.
		c.failIf(err != nil && !errors.As(err, new(query.GroupError)), path+".search", "%v", err)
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
