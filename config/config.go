// Package config reads, checks and writes revq's YAML file.
//
// It serves revq's own command, and is not an API for other programs. The file's keys are what stays stable.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"revq/internal/conventions"
	"revq/internal/query"
	"revq/internal/settings"
)

const (
	largestFile = 256 << 10
	deepest     = 32
	mostAliases = 200
)

// File is a config file, which need not exist.
type File struct {
	Path     string
	Required bool     // it was named, so its absence is a mistake
	Repos    []string // in place of the file's own
	// Accepts refuses a pasted address on another GitHub. Check judges what only the UI can.
	Accepts func(host string) error
	Check   func(settings.Settings) *settings.Mistake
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
	if raw, err = io.ReadAll(io.LimitReader(file, largestFile+1)); err != nil {
		return "", nil, err
	}
	if len(raw) > largestFile {
		return "", nil, fmt.Errorf("it is larger than %d KiB, which no config needs; check the path", largestFile>>10)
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
	s, mistake := f.settle(doc)
	if mistake == nil && f.Check != nil {
		mistake = f.Check(s)
	}
	if mistake != nil {
		return s, doc, &Error{f.Path, lineOf(tree, mistake.Path), mistake.Problem}
	}
	return s, doc, nil
}

// decode reads one YAML document. The tree is nil if there is none.
func decode[T any](path, text string, into *T, options ...yaml.DecodeOption) (tree ast.Node, err error) {
	if line, problem := unreadable(text); problem != "" {
		return nil, &Error{path, line, problem}
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if err == nil {
		for _, doc := range file.Docs {
			if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
				continue
			}
			if tree != nil {
				return nil, &Error{path, doc.Body.GetToken().Position.Line, secondDocument}
			}
			tree = doc.Body
		}
	}
	if tree != nil {
		// The parser has refused true duplicates; what is left overrides a key merged in with <<.
		err = yaml.NodeToValue(tree, into, append(options, yaml.AllowDuplicateMapKey())...)
	}
	if failure := yaml.Error(nil); errors.As(err, &failure) {
		return nil, &Error{path, failure.GetToken().Position.Line, advise(failure.GetMessage())}
	} else if err != nil {
		return nil, &Error{path, 0, err.Error()}
	}
	return tree, nil
}

const secondDocument = "a second YAML document starts here; remove the --- before it"

var (
	oddIndent = regexp.MustCompile(`^[ -]*[\t\x{A0}\x{3000}]\s*[^\s#]`)
	oddSpace  = regexp.MustCompile(`^[ -]*\w+:[\x{A0}\x{3000}]`)
	cutSearch = regexp.MustCompile(`^[ -]*search: +[^'"#{][^#]* #\d`)
)

// unreadable refuses, before any parsing, what is not text, would be misread, or would take a parser too long.
func unreadable(text string) (line int, problem string) {
	for i, row := range strings.Split(text, "\n") {
		switch {
		case strings.ContainsAny(row, "\x00\uFFFD"):
			return i + 1, "this is not UTF-8 text; save the file as UTF-8"
		case oddIndent.MatchString(row) && (row[0] != ' ' || !strings.Contains(row, "\t")):
			return i + 1, "this line is indented with a tab or a special space; YAML takes only ordinary spaces"
		case oddSpace.MatchString(row):
			return i + 1, "the space after the colon is a special one, as pasted from a web page; type an ordinary space"
		case cutSearch.MatchString(row):
			return i + 1, "YAML drops the rest of this search from the # on; put the search in single quotes, or a space after a comment's #"
		}
	}
	depth, aliases, documents := 0, 0, 0
	for _, t := range lexer.Tokenize(text) {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		case token.AliasType:
			aliases++
		case token.TagType: // the decoder panics on one where a list belongs
			return t.Position.Line, "YAML takes a leading ! as a type tag, which revq does not use; put the text in single quotes"
		case token.DocumentHeaderType:
			documents++
		case token.MappingValueType:
			if documents > 1 { // the parser stops without a word at an empty one
				return t.Position.Line, secondDocument
			}
		}
		if depth > deepest || aliases > mostAliases || t.Type == token.SequenceEntryType && t.Position.Column > 4*deepest {
			return t.Position.Line, fmt.Sprintf("this nests deeper than %d levels or has over %d aliases, which no config needs", deepest, mostAliases)
		}
	}
	return 0, ""
}

var (
	unknownField = regexp.MustCompile(`^unknown field "(.*)"`)
	wrongKind    = regexp.MustCompile(`^cannot unmarshal (\S+( \{\})?) into Go .* of type (\S+)`)
)

func advise(message string) string {
	if match := unknownField.FindStringSubmatch(message); match != nil {
		if near := nearest(match[1], knownKeys()); near != "" && near != match[1] {
			return fmt.Sprintf("unknown key %q; did you mean %q?", match[1], near)
		}
		return fmt.Sprintf("unknown key %q here; check its indentation, or remove it (docs/configuration.md lists the keys)", match[1])
	}
	if match := wrongKind.FindStringSubmatch(message); match != nil {
		return "this must be " + cmp.Or(map[string]string{"bool": "true or false", "int": "a whole number"}[match[3]], "one piece of text; put it in quotes")
	}
	if strings.Contains(message, "already defined") {
		return message + "; keep one of the two"
	}
	if strings.Contains(message, "where mapping is expected") {
		return "this must hold keys, each with \": \" after it, as in `theme: {mode: dark}` or `- name: Mine`"
	}
	if strings.Contains(message, "was used where") {
		return message + "; a list's items start with \"- \", and a key needs \": \" after it"
	}
	return message + "; check the indentation, and put text that holds : # @ * or \" in single quotes"
}

// lineOf finds the line of a value, or of the nearest thing around it.
func lineOf(tree ast.Node, path string) int {
	for tree != nil && path != "" {
		if located, err := yaml.PathString("$." + path); err == nil {
			if node, err := located.FilterNode(tree); err == nil && node != nil {
				return node.GetToken().Position.Line
			}
		}
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	return 0
}

func encode[T any](value T) string {
	var out bytes.Buffer
	_ = yaml.NewEncoder(&out, yaml.IndentSequence(true), yaml.UseLiteralStyleIfMultiline(true)).Encode(value) // plain strings and lists always encode
	return out.String()
}
