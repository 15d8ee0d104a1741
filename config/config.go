// Package config reads, checks and writes revq's YAML file.
//
// It serves revq's own command, and is not an API for other programs. The file's keys are what stays stable.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"revq/internal/rules/conventions"
	"revq/internal/rules/query"
	"revq/internal/rules/settings"
)

const (
	maxFileSize = 256 << 10
	maxDepth    = 32
	maxAliases  = 200
)

// File is a config file, which need not exist.
type File struct {
	Path     string
	Required bool     // the user named the file, so its absence is an error
	Repos    []string // replace the file's own repos

	// Accepts refuses a pasted address that is on another GitHub host.
	Accepts func(host string) error
	// Check validates the settings that only the UI knows, such as keys and colours.
	Check func(settings.Settings) *settings.ValidationError
}

// Error is a mistake in the file, with its line and its fix.
type Error struct {
	path    string
	line    int
	problem string
}

func (e *Error) Error() string {
	if e.line == 0 {
		return e.path + ": " + e.problem
	}
	return fmt.Sprintf("%s:%d: %s", e.path, e.line, e.problem)
}

// document is the file as it is written.
type document struct {
	Repos       list                     `yaml:"repos,omitempty"`
	Queries     []savedQuery             `yaml:"queries,omitempty"`
	Refresh     string                   `yaml:"refresh,omitempty"`
	Theme       themeSection             `yaml:"theme,omitempty"`
	Keys        map[string]list          `yaml:"keys,omitempty"`
	Commands    []settings.Command       `yaml:"commands,omitempty"`
	RepoPaths   map[string]string        `yaml:"repo_paths,omitempty"`
	Conventions []conventions.Convention `yaml:"conventions,omitempty"`
	SignOffAs   string                   `yaml:"signoff_as,omitempty"`
}

type savedQuery struct {
	Name    string     `yaml:"name"`
	Search  string     `yaml:"search"`
	Repos   list       `yaml:"repos,omitempty,flow"`
	Sort    query.Sort `yaml:"sort,omitempty"`
	Columns list       `yaml:"columns,omitempty,flow"`
}

type themeSection struct {
	Mode   settings.Mode     `yaml:"mode,omitempty"`
	ASCII  *bool             `yaml:"ascii,omitempty"` // nil leaves it to the locale
	Colors map[string]string `yaml:"colors,omitempty"`
}

// list is a list of strings, or one string by itself.
type list []string

// UnmarshalYAML implements yaml.InterfaceUnmarshaler.
func (l *list) UnmarshalYAML(decode func(any) error) error {
	var one string
	if err := decode((*[]string)(l)); err != nil && decode(&one) != nil {
		return err
	}
	if one != "" {
		*l = list{one}
	}
	return nil
}

// readText gives a file's text with LF line ends, whatever byte order mark it has.
func readText(path string) (text string, raw []byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	raw, err = io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return "", nil, err
	}
	if len(raw) > maxFileSize {
		return "", nil, fmt.Errorf("it is larger than %d KiB, which no config needs; check the path", maxFileSize>>10)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	return withLF(string(decoded)), raw, err
}

func withLF(text string) string { return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) }

func (f File) text() (string, []byte, error) {
	text, raw, err := readText(f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.Required:
		return "", nil, &Error{f.Path, 0, "there is no such file; check the path, or create it with `revq config init`"}
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", nil, &Error{f.Path, 0, err.Error()}
	}
	return text, raw, nil
}

// Load reads and checks the file. With no file, the settings are the defaults.
func (f File) Load() (settings.Settings, error) {
	text, _, err := f.text()
	if err != nil {
		return settings.Settings{}, err
	}
	s, _, err := f.parse(text)
	return s, err
}

func (f File) parse(text string) (s settings.Settings, doc document, err error) {
	tree, err := decode(f.Path, text, &doc, yaml.Strict())
	if err != nil {
		return s, doc, err
	}
	s, mistake := f.validate(doc)
	if mistake != nil {
		return s, doc, &Error{f.Path, lineOf(tree, mistake.Path), mistake.Problem}
	}
	return s, doc, nil
}

// validate resolves a document into settings, and runs the caller's Check on them.
func (f File) validate(doc document) (settings.Settings, *settings.ValidationError) {
	s, mistake := f.resolve(doc)
	if mistake == nil && f.Check != nil {
		mistake = f.Check(s)
	}
	return s, mistake
}
