package main

import "revq/internal/service/landing"

// notePlan shows, before anything is sent, what a confirmation would: each layer that lands too, and
// what can run.
func (s *session) notePlan(plan landing.Plan) {
	for _, layer := range plan.Below {
		d := layer.Pull
		s.notes.line("Below it in the stack: ", d.Ref.String(), " at ", d.Head.Short(), " by ", d.Author, ": ", d.Title)
		s.notes.line("  ", joinPresent(d.CI.State.Sentence(), "hidden Unicode: "+scanWord(layer.Scan)))
		s.noteRisks(d.Ref, layer.Risks)
	}
	s.noteRisks(plan.Pull.Ref, plan.Risks)
}
