package ghclient

import (
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The documents are static. Two marks at the end of a line are read here: "# repeat 50" writes the
// line 50 times with _N numbered, and "# optional" lets it be left out where it is refused.
//
//go:embed documents/*.graphql
var documentFiles embed.FS

const optionalMark = " # optional"

var spread = regexp.MustCompile(`\.\.\.([A-Z]\w*)`)

// definitions maps "query Name", "mutation Name" and "fragment Name" to their lines.
var definitions = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	files, _ := fs.Glob(documentFiles, "documents/*")
	for _, file := range files {
		text, _ := documentFiles.ReadFile(file)
		for definition := range strings.SplitSeq(strings.ReplaceAll(string(text), "\r", ""), "\n\n") {
			words := strings.FieldsFunc(definition, func(r rune) bool { return r == ' ' || r == '(' })
			all[words[0]+" "+words[1]] = strings.Split(strings.TrimSpace(definition), "\n")
		}
	}
	return all
})

// document writes a definition with the fragments that it uses, less the optional lines that
// mention a missing name.
func document(definition string, missing []string) string {
	var out strings.Builder
	queue := []string{definition}
	for i := 0; i < len(queue); i++ { // the queue grows as fragments are found
		for _, line := range definitions()[queue[i]] {
			if isOptionalFor(line, missing...) {
				continue
			}
			for _, match := range spread.FindAllStringSubmatch(line, -1) {
				if !slices.Contains(queue, "fragment "+match[1]) {
					queue = append(queue, "fragment "+match[1])
				}
			}
			writeLine(&out, line)
		}
	}
	return out.String()
}

// writeLine writes a line without its marks, as many times as it asks for.
func writeLine(out *strings.Builder, line string) {
	line = strings.TrimSuffix(strings.TrimSpace(line), optionalMark)
	line, times, _ := strings.Cut(line, " # repeat ")
	count, _ := strconv.Atoi(times)
	if count == 0 {
		out.WriteString(line + "\n")
	}
	for n := range count {
		out.WriteString(strings.ReplaceAll(line, "_N", "_"+strconv.Itoa(n)) + "\n")
	}
}

func isOptionalFor(line string, names ...string) bool {
	if !strings.HasSuffix(line, optionalMark) {
		return false
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" (){}:", r) })
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(words, name) })
}

// canDoWithout reports whether a name is on an optional line of a document, as that was sent.
func canDoWithout(name, definition string, missing []string) bool {
	return document(definition, append(slices.Clip(missing), name)) != document(definition, missing)
}
