package files

import (
	"slices"
	"strings"
)

// mayHold is false only if no line of the file has a text, given in lower case. One look at the whole
// patch is many times quicker than one at each line, and most files have no match.
func (f *file) mayHold(lowered string) bool {
	isPatchAlone := f.showsText() && f.text.content == nil && !f.text.isCondensed
	return !isPatchAlone || f.text.lowered == "" || strings.Contains(f.text.lowered, lowered)
}

// findContent is findRow for the query, and passes over the code of files that cannot match.
func (f *finder) findContent(from, direction int) (index int, found bool) {
	rows := f.layout.rows
	lowered := strings.ToLower(f.query)
	current, mayMatch := int32(noFile), true
	index = from
	for range rows {
		switch {
		case index < 0:
			index = len(rows) - 1
		case index >= len(rows):
			index = 0
		}
		r := rows[index]
		if r.file != current {
			current = r.file
			mayMatch = current == noFile || f.layout.fileOf(r).mayHold(lowered)
		}
		if (mayMatch || r.kind == noteRow) && f.contentMatches(r) {
			return index, true
		}
		index += direction
	}
	return 0, false
}

// findPath is findRow for the query in the files' paths, and looks only at their headers.
func (f *finder) findPath(from, direction int) (index int, found bool) {
	headers := f.layout.headerRows
	first, isAtHeader := slices.BinarySearch(headers, from)
	if direction == backward && !isAtHeader {
		first--
	}
	for n := range headers {
		file := (first + n*direction + len(headers)) % len(headers)
		if f.matches(f.layout.doc.files[file].Path) {
			return headers[file], true
		}
	}
	return 0, false
}
