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
	line = withoutBuildkiteStamps(strings.TrimPrefix(line, "\uFEFF"))
	for strings.HasSuffix(line, "\n") || strings.HasSuffix(line, "\r") {
		line = line[:len(line)-1]
	}
	line = withoutTime(line)
	// A progress bar redraws itself after each CR; only its last state was ever meant to be read.
	return line[strings.LastIndexByte(line, '\r')+1:]
}

// withoutBuildkiteStamps drops each ESC _ bk;t=MILLISECONDS BEL, which can be anywhere in a line.
func withoutBuildkiteStamps(line string) string {
	const opening, closing = "\x1b_bk;", "\a"
	if strings.IndexByte(line, opening[0]) < 0 {
		return line
	}
	var kept strings.Builder
	for {
		before, stamp, _ := strings.Cut(line, opening)
		_, after, isWhole := strings.Cut(stamp, closing)
		if !isWhole {
			break
		}
		kept.WriteString(before)
		line = after
	}
	return kept.String() + line
}

// withoutTime drops the time that starts a line: bare in Actions, and in brackets in Jenkins and Buildkite.
func withoutTime(line string) string {
	const shortest, longest = len("2026-07-30T13:29:28Z"), len("2026-07-30T13:29:28.1941597Z")
	time, isBracketed := strings.CutPrefix(line, "[")
	if len(time) < shortest || time[4] != '-' || time[10] != 'T' {
		return line
	}
	end := strings.IndexByte(time[:min(len(time), longest)], 'Z') + 1
	switch {
	case isBracketed && end > 0 && strings.HasPrefix(time[end:], "]"):
		return strings.TrimPrefix(time[end+1:], " ")
	case !isBracketed && end == longest:
		return strings.TrimPrefix(time[end:], " ")
	}
	return line
}
