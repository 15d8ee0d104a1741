package joblog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"os"
	"regexp"
	"sort"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/safetext"
)

// Log is a job's log in a temporary file, so that its size costs no memory. That of a whole build
// is its failed jobs, one after another, and its lines are numbered through. Close it when done.
type Log struct {
	System    ci.System
	Parts     []Part
	Lines     int
	Diagnosis *ci.Diagnosis

	file  *os.File
	size  int64
	limit int64
}

// Part is one job's log. Its index counts lines from its own start.
type Part struct {
	*ci.LogIndex
	Name  string // empty unless the link was to a whole build
	URL   string
	Start int // its first line in the whole

	offset, size int64 // in the file
}

// TooLargeError is a log past its limit.
type TooLargeError struct{ limit int64 }

func (e TooLargeError) Error() string { return fmt.Sprintf("the log is over %d MiB", e.limit>>20) }

var errEmpty = errors.New("the log is empty: the job may never have started, or its output was removed")

func newLog(system ci.System, limit int64) (*Log, error) {
	file, err := os.CreateTemp("", "revq-log-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where the system allows it, even a killed revq leaves nothing behind
	return &Log{System: system, file: file, limit: limit}, nil
}

// Close removes the file.
func (l *Log) Close() {
	_ = l.file.Close()
	_ = os.Remove(l.file.Name())
}

// add downloads a source to the end of the file, and indexes it on the way.
func (l *Log) add(ctx context.Context, from source, patterns []*regexp.Regexp) error {
	part := Part{Name: from.name, URL: from.url, Start: l.Lines, offset: l.size}
	options := ci.LogOptions{System: l.System, Patterns: patterns, Passed: from.passed, TimedOut: from.timedOut}
	err := from.read(ctx, func(body io.Reader) (err error) {
		file := io.NewOffsetWriter(l.file, part.offset) // from the start again, if it is retried
		limited := http.MaxBytesReader(nil, io.NopCloser(body), l.limit-part.offset)
		part.LogIndex, err = ci.IndexLog(io.TeeReader(limited, file), options)
		part.size, _ = file.Seek(0, io.SeekCurrent)
		if errors.As(err, new(*http.MaxBytesError)) {
			return TooLargeError{l.limit}
		}
		return err
	})
	if err != nil {
		return err
	}
	if part.IsBlank {
		return errEmpty
	}
	l.Parts = append(l.Parts, part)
	l.Lines += part.Lines
	l.size += part.size
	return nil
}

// PartAt gives the part that holds a line.
func (l *Log) PartAt(line int) Part {
	after := sort.Search(len(l.Parts), func(i int) bool { return l.Parts[i].Start > line })
	return l.Parts[max(after-1, 0)]
}

// Main is the first part whose cause is known, or else the first.
func (l *Log) Main() Part {
	for _, part := range l.Parts {
		if part.Cause != "" {
			return part
		}
	}
	return l.Parts[0]
}

// Read yields a range of lines, with their numbers.
func (l *Log) Read(lines ci.Fold) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, part := range l.Parts {
			first := max(lines.Start-part.Start, 0)
			if first >= part.Lines || part.Start >= lines.End {
				continue
			}
			offset, skip := part.Seek(first)
			number := part.Start + first - skip
			for line, err := range ci.LogLines(io.NewSectionReader(l.file, part.offset+offset, part.size-offset)) {
				if err != nil || number >= lines.End {
					return
				}
				if number >= lines.Start && !yield(number, line.Text) {
					return
				}
				number++
			}
		}
	}
}

// Search lists the lines that hold a text, in any letter case.
func (l *Log) Search(text string) (lines []int) {
	text = strings.ToLower(text)
	for number, line := range l.Read(ci.Fold{End: l.Lines}) {
		if strings.Contains(strings.ToLower(safetext.Uncoloured(line)), text) {
			lines = append(lines, number)
		}
	}
	return lines
}
