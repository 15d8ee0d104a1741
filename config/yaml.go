package config

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// decode reads one YAML document. The tree is nil if there is none.
func decode[T any](path, text string, into *T, options ...yaml.DecodeOption) (tree ast.Node, err error) {
	if line, problem := checkLines(text); problem != "" {
		return nil, &Error{path, line, problem}
	}
	if line, problem := checkTokens(text); problem != "" {
		return nil, &Error{path, line, problem}
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		return nil, yamlError(path, err)
	}
	for _, doc := range file.Docs {
		_, isDirective := doc.Body.(*ast.DirectiveNode)
		if doc.Body == nil || isDirective {
			continue
		}
		if tree != nil {
			return nil, &Error{path, doc.Body.GetToken().Position.Line, secondDocument}
		}
		tree = doc.Body
	}
	if tree == nil {
		return nil, nil
	}
	// The parser has refused true duplicates; what is left overrides a key merged in with <<.
	options = append(options, yaml.AllowDuplicateMapKey())
	if err := yaml.NodeToValue(tree, into, options...); err != nil {
		return nil, yamlError(path, err)
	}
	return tree, nil
}

const secondDocument = "a second YAML document starts here; remove the --- before it"

var (
	oddIndent = regexp.MustCompile(`^[ -]*[\t\x{A0}\x{3000}]\s*[^\s#]`)
	oddSpace  = regexp.MustCompile(`^[ -]*\w+:[\x{A0}\x{3000}]`)
	cutSearch = regexp.MustCompile(`^[ -]*search: +[^'"#{][^#]* #\d`)
)

// checkLines finds the first line that is not text, or that YAML would silently misread.
func checkLines(text string) (line int, problem string) {
	for i, row := range strings.Split(text, "\n") {
		if problem := lineProblem(row); problem != "" {
			return i + 1, problem
		}
	}
	return 0, ""
}

func lineProblem(row string) string {
	switch {
	case strings.ContainsAny(row, "\x00\uFFFD"):
		return "this is not UTF-8 text; save the file as UTF-8"
	case oddIndent.MatchString(row) && (row[0] != ' ' || !strings.Contains(row, "\t")):
		return "this line is indented with a tab or a special space; YAML takes only ordinary spaces"
	case oddSpace.MatchString(row):
		return "the space after the colon is a special one, as pasted from a web page; type an ordinary space"
	case cutSearch.MatchString(row):
		return "YAML drops the rest of this search from the # on; " +
			"put the search in single quotes, or a space after a comment's #"
	}
	return ""
}

// checkTokens finds the first thing that the parser would panic on, drop, or take too long over.
func checkTokens(text string) (line int, problem string) {
	var depth, aliases, documents int
	for _, t := range lexer.Tokenize(text) {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		case token.AliasType:
			aliases++
		case token.TagType: // the decoder panics on one where a list belongs
			return t.Position.Line, "YAML takes a leading ! as a type tag, which revq does not use; " +
				"put the text in single quotes"
		case token.DocumentHeaderType:
			documents++
		case token.MappingValueType:
			if documents > 1 { // the parser silently stops at an empty document
				return t.Position.Line, secondDocument
			}
		}
		isDeepListItem := t.Type == token.SequenceEntryType && t.Position.Column > 4*maxDepth
		if depth > maxDepth || isDeepListItem || aliases > maxAliases {
			const format = "this nests deeper than %d levels or has over %d aliases, which no config needs"
			return t.Position.Line, fmt.Sprintf(format, maxDepth, maxAliases)
		}
	}
	return 0, ""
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
	encoder := yaml.NewEncoder(&out, yaml.IndentSequence(true), yaml.UseLiteralStyleIfMultiline(true))
	_ = encoder.Encode(value) // plain strings and lists always encode
	return out.String()
}
