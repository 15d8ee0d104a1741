package main

import (
	"revq/internal/rules/pr"
	"revq/internal/rules/risk"
)

type riskJSON struct {
	Kind  risk.Kind      `json:"kind"`
	Path  string         `json:"path"`
	Why   string         `json:"why"`
	Notes []riskNoteJSON `json:"notes"`
}

type riskNoteJSON struct {
	Text    string `json:"text"`
	Line    int    `json:"line"`
	Removed bool   `json:"removed"`
}

func newRiskJSON(place risk.Place) riskJSON {
	notes := each(place.Notes, func(note risk.Note) riskNoteJSON { return riskNoteJSON(note) })
	return riskJSON{Kind: place.Kind, Path: place.Path, Why: place.Why, Notes: notes}
}

// riskLines describe a report for people. Of a kind with very many files, the first stand for the rest.
func riskLines(report risk.Report) (lines []string) {
	const (
		mostOfAKind = 20
		mostNotes   = 10
	)
	for _, kind := range report.Kinds {
		places := report.Of(kind)
		for _, place := range places[:min(len(places), mostOfAKind)] {
			lines = append(lines, string(kind)+" "+place.Path+": "+place.Detail(mostNotes))
		}
		if more := len(places) - mostOfAKind; more > 0 {
			lines = append(lines, string(kind)+" and "+pr.Plural(more, "more file")+", which `view --json` lists")
		}
	}
	for _, gap := range report.ForRow().Gaps {
		lines = append(lines, "there may be more: "+gap)
	}
	return lines
}

// noteRisks stands in for the list that a confirmation shows. It changes no exit code.
func (s *session) noteRisks(ref pr.Ref, report risk.Report) {
	lines := riskLines(report)
	if len(lines) > 0 {
		s.notes.line("What ", ref.String(), " can run; these are places to look:")
	}
	for _, line := range lines {
		s.notes.line("  ", line)
	}
}
