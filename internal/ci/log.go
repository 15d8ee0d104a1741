package ci

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"regexp"
	"strings"
)

// longestLogLine is where a line is cut. Real ones reach 150 kB.
const longestLogLine = 256 << 10

// LogLine is one line of a job's log, without its timestamp. It may hold colours.
type LogLine struct {
	Text string
	Next int64 // the offset of the line after it
}

const (
	groupMark    = "##[group]"
	groupEndMark = "##[endgroup]"
	errorMark    = "##[error]"
)

// LogLines streams a log in constant memory.
func LogLines(log io.Reader) iter.Seq2[LogLine, error] {
	return func(yield func(LogLine, error) bool) {
		reader := bufio.NewReaderSize(log, longestLogLine)
		for offset := int64(0); ; {
			raw, err := reader.ReadSlice('\n')
			text := string(raw)
			offset += int64(len(raw))
			if errors.Is(err, bufio.ErrBufferFull) {
				text = strings.ToValidUTF8(text, "") + " [line cut]"
			}
			for errors.Is(err, bufio.ErrBufferFull) {
				raw, err = reader.ReadSlice('\n')
				offset += int64(len(raw))
			}
			if text != "" && !yield(LogLine{tidy(text), offset}, nil) {
				return
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(LogLine{}, err)
				}
				return
			}
		}
	}
}

func tidy(line string) string {
	const stamp = len("2026-07-30T13:29:28.1941597Z")
	line = strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n")
	if len(line) >= stamp && line[4] == '-' && line[10] == 'T' && line[stamp-1] == 'Z' {
		line = strings.TrimPrefix(line[stamp:], " ")
	}
	// A progress bar redraws itself after each CR; only its last state was ever meant to be read.
	return line[strings.LastIndexByte(line, '\r')+1:]
}

// Group returns the title of the fold that this line opens.
func (l LogLine) Group() (title string, ok bool) { return strings.CutPrefix(l.Text, groupMark) }

// EndsGroup reports whether the line closes a fold.
func (l LogLine) EndsGroup() bool { return strings.HasPrefix(l.Text, groupEndMark) }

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
	index, finder := &LogIndex{strides: []int64{0}}, newErrorFinder(patterns)
	// A step's first group is called "Run …" and echoes its script. A script may name its own groups
	// so too, so those with no shell in them are a last resort.
	lastResort := *finder
	open, inRun, beforeRun := -1, false, lastResort
	for line, err := range LogLines(log) {
		if err != nil {
			return nil, err
		}
		switch title, opens := line.Group(); {
		case opens:
			open, inRun, beforeRun = index.Lines, strings.HasPrefix(title, "Run "), lastResort
		case line.EndsGroup() && open >= 0:
			index.Folds = append(index.Folds, Fold{open, index.Lines + 1})
			open, inRun = -1, false
		case !inRun:
			finder.see(index.Lines, line.Text)
		case strings.HasPrefix(line.Text, "shell: "):
			lastResort = beforeRun
		default:
			lastResort.see(index.Lines, line.Text)
		}
		if index.Lines++; index.Lines%logStride == 0 {
			index.strides = append(index.strides, line.Next)
		}
	}
	index.Error, index.Cause = finder.result(index.Lines)
	if line, cause := lastResort.result(index.Lines); index.Cause == "" && cause != "" {
		index.Error, index.Cause = line, cause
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
