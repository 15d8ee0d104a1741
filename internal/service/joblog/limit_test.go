package joblog

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/rules/conventions"
)

func sourceOf(text string) source {
	return source{read: func(_ context.Context, consume func(io.Reader) error) error {
		return consume(strings.NewReader(text))
	}}
}

func TestAPartPastTheLimitIsNamedAsMissing(t *testing.T) {
	s := New(Deps{Conventions: &conventions.Registry{}})
	listed := listing{sources: []source{sourceOf("first\n"), sourceOf("second\n")}}
	log, err := s.readAll(t.Context(), Subject{}, ci.Jenkins, listed, 10)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if gaps := log.Diagnosis.Gaps; len(gaps) != 1 || !strings.Contains(gaps[0], "the log is over") {
		t.Errorf("the gaps are %q", gaps)
	}
}

func TestAPrefetchStopsAtItsLimitAndTriesNoFallback(t *testing.T) {
	s := New(Deps{Conventions: &conventions.Registry{}})
	huge := source{read: func(context.Context, func(io.Reader) error) error { return TooLargeError{largestPrefetch} }}
	listed := listing{sources: []source{sourceOf("first\n"), huge}, fallback: new(sourceOf("all\n"))}
	_, err := s.readOrFallBack(t.Context(), Subject{}, ci.Jenkins, listed, largestPrefetch)
	if !errors.As(err, new(TooLargeError)) {
		t.Errorf("got %v", err)
	}
}
