// Package joblog fetches the logs of CI jobs, and reads them from disk a part at a time.
package joblog

import (
	"context"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"strings"

	"revq/ghclient"
	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
	"revq/internal/rules/safetext"
)

// Service is safe for concurrent use.
type Service struct {
	github   *ghclient.Client
	registry *conventions.Registry
}

// New makes a Service.
func New(github *ghclient.Client, registry *conventions.Registry) *Service {
	return &Service{github: github, registry: registry}
}

// Log is a job's log in a temporary file, so that its size costs no memory. Close it when done.
type Log struct {
	*ci.LogIndex
	file *os.File
}

// NoLogError is a job whose log GitHub does not hold.
type NoLogError struct{ ci.Job }

func (n NoLogError) Error() string {
	if n.URL == "" {
		return n.Name + " has no log on GitHub, and no link"
	}
	return n.Name + " keeps its log outside GitHub, at " + n.URL
}

// Log downloads an Actions job's log and finds its first real error.
func (s *Service) Log(ctx context.Context, repo string, job ci.Job) (*Log, error) {
	if job.Source != ci.Actions || job.ID == 0 {
		return nil, NoLogError{job}
	}
	file, err := os.CreateTemp("", "revq-log-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where the system allows it, even a killed revq leaves nothing behind
	log := &Log{file: file}
	err = s.github.Log(ctx, repo, job.ID, func(body io.Reader) (err error) {
		copied := io.TeeReader(body, io.NewOffsetWriter(file, 0)) // from the start again, if it is retried
		log.LogIndex, err = ci.IndexLog(copied, s.registry.For(repo).LogPatterns)
		return err
	})
	if err == nil {
		return log, nil
	}
	log.Close()
	if ghclient.Is(err, ghclient.Missing) {
		return nil, fmt.Errorf("%s has no log: it is still running, or the log has expired", job.Name)
	}
	return nil, err
}

// Close removes the file.
func (l *Log) Close() {
	_ = l.file.Close()
	_ = os.Remove(l.file.Name())
}

// From yields the lines from a number on, with their numbers.
func (l *Log) From(first int) iter.Seq2[int, ci.LogLine] {
	return func(yield func(int, ci.LogLine) bool) {
		offset, skip := l.Seek(min(first, l.Lines))
		number := min(first, l.Lines) - skip
		for line, err := range ci.LogLines(io.NewSectionReader(l.file, offset, math.MaxInt64-offset)) {
			if err != nil {
				return
			}
			if number >= first && !yield(number, line) {
				return
			}
			number++
		}
	}
}

// Search lists the lines that hold a text, in any letter case.
func (l *Log) Search(text string) (lines []int) {
	text = strings.ToLower(text)
	for number, line := range l.From(0) {
		if strings.Contains(strings.ToLower(safetext.Uncoloured(line.Text)), text) {
			lines = append(lines, number)
		}
	}
	return lines
}
