package ci

import (
	"io"
	"regexp"
	"strings"
)

// Fold is a range of lines, the last one excluded.
type Fold struct{ Start, End int }

// LogIndex is what one pass over a log finds.
type LogIndex struct {
	Lines   int
	Folds   []Fold
	Error   int     // the line of the first real error; with no Cause, the best place to start
	Cause   string  // the kind of error
	strides []int64 // the offset of every logStride-th line
}

const logStride = 128

// Seek gives the offset of a line at or before the wanted one, and how many lines to skip from there.
func (x *LogIndex) Seek(line int) (offset int64, skip int) {
	return x.strides[line/logStride], line % logStride
}

// IndexLog reads a log once. The repo's own patterns are tried before the usual ones.
func IndexLog(log io.Reader, patterns []*regexp.Regexp) (*LogIndex, error) {
	index := &LogIndex{strides: []int64{0}}
	finder := newErrorFinder(patterns)

	// A step's first group is called "Run …" and echoes its script, whose text is no error. But a
	// script may give its own groups such names too. So those groups go to a second finder, which
	// forgets a group once a "shell:" line shows it to be an echo, and is used if the first finds nothing.
	fallback := *finder
	fallbackBeforeGroup := fallback
	groupStart := -1
	inRunGroup := false
	for line, err := range LogLines(log) {
		if err != nil {
			return nil, err
		}
		switch title, opens := line.Group(); {
		case opens:
			groupStart = index.Lines
			inRunGroup = strings.HasPrefix(title, "Run ")
			fallbackBeforeGroup = fallback
		case line.EndsGroup() && groupStart >= 0:
			index.Folds = append(index.Folds, Fold{groupStart, index.Lines + 1})
			groupStart = -1
			inRunGroup = false
		case !inRunGroup:
			finder.see(index.Lines, line.Text)
		case strings.HasPrefix(line.Text, "shell: "):
			fallback = fallbackBeforeGroup
		default:
			fallback.see(index.Lines, line.Text)
		}
		index.Lines++
		if index.Lines%logStride == 0 {
			index.strides = append(index.strides, line.Next)
		}
	}
	index.Error, index.Cause = finder.result(index.Lines)
	if line, cause := fallback.result(index.Lines); index.Cause == "" && cause != "" {
		index.Error = line
		index.Cause = cause
	}
	return index, nil
}

// Excerpt is the range of lines worth reading around the error.
func (x *LogIndex) Excerpt() Fold {
	const before, length = 40, 80
	end := min(max(x.Error-before, 0)+length, x.Lines)
	if x.Cause == "" {
		end = min(x.Error+1, x.Lines)
	}
	return Fold{max(end-length, 0), end}
}
