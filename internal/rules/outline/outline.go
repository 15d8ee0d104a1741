// Package outline finds the functions and classes of a source file, those that a change touches, and
// the places that use a name.
//
// It is no compiler. chroma tells code from comments and strings, and a few patterns for each language
// then find the definitions among the words and brackets that are left.
package outline

import (
	"errors"
	"path"
	"strings"
	"time"

	"revq/internal/rules/diff"
)

// Kind is the sort of a definition.
type Kind string

// The kinds.
const (
	Function Kind = "function"
	Class    Kind = "class"
	Type     Kind = "type"  // a struct, an enum, an interface or a trait
	Macro    Kind = "macro" // its definition, or a call that registers something
)

// Definition is a function or a class in a file. Lines count from 1.
type Definition struct {
	Kind        Kind
	Name        string
	Scope       string   // the names that it is inside, each with its separator
	Signature   string   // its parameters, which tell overloads apart
	Line        int      // of its name
	First, Last int      // with its decorators, and the comment above it
	Digest      diff.OID // of those lines
}

// FullName has the names of what it is inside.
func (d Definition) FullName() string { return d.Scope + d.Name }

// Parsed is what was found in a file.
type Parsed struct {
	Definitions []Definition // an outer one comes before those inside it
	IsUnsure    bool         // its brackets do not pair up, so some may be missing or misplaced
}

// Languages names those that Parse knows.
const Languages = "Python, C/C++/CUDA, Go, Rust, Java or JS/TS"

type language struct {
	lexer     string // chroma's name for it
	separator string // between a scope and a name
	find      func(*parser)
	hasMacros bool // of the C preprocessor
}

var (
	python     = &language{lexer: "python", separator: ".", find: findPython}
	cFamily    = &language{lexer: "c++", separator: "::", find: inBraces(matchC), hasMacros: true}
	golang     = &language{lexer: "go", separator: ".", find: findGo}
	rust       = &language{lexer: "rust", separator: "::", find: inBraces(matchRust)}
	java       = &language{lexer: "java", separator: ".", find: inBraces(matchJava)}
	javascript = &language{lexer: "javascript", separator: ".", find: inBraces(matchScript)}
	typescript = &language{lexer: "typescript", separator: ".", find: inBraces(matchScript)}
)

func languageOf(file string) *language {
	switch strings.ToLower(path.Ext(file)) {
	case ".py", ".pyi":
		return python
	case ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inl", ".cu", ".cuh", ".hip", ".cl":
		return cFamily
	case ".go":
		return golang
	case ".rs":
		return rust
	case ".java":
		return java
	case ".js", ".mjs", ".cjs", ".jsx":
		return javascript
	case ".ts", ".mts", ".cts", ".tsx":
		return typescript
	}
	return nil
}

// Supports reports whether a file is in one of the Languages, by its name.
func Supports(file string) bool { return languageOf(file) != nil }

// ErrTooSlow is for a text that could not be read by its deadline.
var ErrTooSlow = errors.New("it took too long to read")

// Parse finds a file's definitions. One that it does not know has none.
func Parse(file, text string, deadline time.Time) (Parsed, error) {
	lang := languageOf(file)
	if lang == nil || text == "" {
		return Parsed{}, nil
	}
	tokens, err := tokenize(lang.lexerForFiles(), text, deadline)
	if err != nil {
		return Parsed{}, err
	}
	p := newParser(lang, text, tokens)
	p.deadline = deadline
	lang.find(p)
	if time.Now().After(deadline) {
		return Parsed{}, ErrTooSlow
	}
	if lang.hasMacros {
		p.findDefines()
	}
	for i, found := range p.found {
		lines := p.lines[found.First-1 : min(found.Last, len(p.lines))]
		p.found[i].Digest = diff.BlobID(strings.Join(lines, "\n"))
	}
	return Parsed{Definitions: p.found, IsUnsure: !p.isBalanced}, nil
}
