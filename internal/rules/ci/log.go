package ci

import (
	"bufio"
	"errors"
	"io"
	"iter"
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
