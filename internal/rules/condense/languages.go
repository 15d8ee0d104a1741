package condense

import (
	"path"
	"strings"
)

// language says where white space has a meaning. In a file of any other, it always may.
type language struct {
	lineComment      string
	hasBlockComments bool
	hasDirectives    bool     // of the C preprocessor, with its raw strings and its backslashes
	longQuotes       []string // open a string that may span lines
	rawQuote         string   // the one of them in which a backslash is only a backslash
	lines            lineMeaning
	// hasUnreadableLines is set where a slash may open a pattern, and a line may hold markup. Spaces
	// inside a line are then kept as they are.
	hasUnreadableLines bool
}

// lineMeaning is what the start of a line means.
type lineMeaning uint8

const (
	meansNothing     lineMeaning = iota
	mayEndAStatement             // wherever it is
	opensAStatement              // with its indentation, outside brackets
)

var (
	cFamily = &language{lineComment: "//", hasBlockComments: true, hasDirectives: true}
	java    = &language{lineComment: "//", hasBlockComments: true, longQuotes: []string{`"""`}}
	json    = &language{lineComment: "//"}
	python  = &language{lineComment: "#", longQuotes: []string{`"""`, `'''`}, lines: opensAStatement}
	golang  = &language{
		lineComment: "//", hasBlockComments: true, longQuotes: []string{"`"}, rawQuote: "`", lines: mayEndAStatement,
	}
	javascript = &language{
		lineComment: "//", hasBlockComments: true, longQuotes: []string{"`"}, lines: mayEndAStatement,
		hasUnreadableLines: true,
	}
)

// languageOf is nil for a file in which no change of layout can be proved harmless.
func languageOf(file string) *language {
	switch strings.ToLower(path.Ext(file)) {
	case ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".cu", ".cuh", ".cl", ".mm", ".metal", ".proto":
		return cFamily
	case ".py", ".pyi":
		return python
	case ".java":
		return java
	case ".json":
		return json
	case ".go":
		return golang
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx":
		return javascript
	}
	return nil
}
