// Package risk finds what in a change runs or ships without being called: workflows, dependencies,
// install hooks, pickles, opaque binaries and instructions for coding agents.
//
// The result is a list of places to look. An empty list never means that a change is safe.
package risk

import (
	"fmt"
	"slices"
)

// Kind is the way in which a file takes effect.
type Kind string

// The kinds.
const (
	Workflow   Kind = "workflow"
	Install    Kind = "install"
	Dependency Kind = "dependency"
	Pickle     Kind = "pickle"
	Agent      Kind = "agent"
	Binary     Kind = "binary"
)

// Kinds are in the order in which they are listed.
var Kinds = []Kind{Workflow, Install, Dependency, Pickle, Agent, Binary}

// Place is a changed file to look at.
type Place struct {
	Kind  Kind
	Path  string
	Why   string // what files like this one do
	Notes []Note `json:",omitempty"`
}

// Note is something in particular that the change does to a file.
type Note struct {
	Text    string
	Line    int  `json:",omitempty"` // 0 for the whole file
	Removed bool `json:",omitempty"` // Line is of the old side
}

// Report is what a change can run. The zero value is that of a change that has not been read.
type Report struct {
	Checked bool     `json:",omitempty"`
	Rules   string   `json:",omitempty"` // the Digest of the rules that it was made with
	Kinds   []Kind   `json:",omitempty"` // of the Places, which a row leaves out
	Places  []Place  `json:",omitempty"`
	Gaps    []string `json:",omitempty"` // why there may be more
}

// IsComplete reports whether every changed file was held against the rules.
func (r Report) IsComplete() bool { return r.Checked && len(r.Gaps) == 0 }

// ForRow keeps as much as a filter needs.
func (r Report) ForRow() Report {
	r.Places = nil
	r.Gaps = slices.Clone(r.Gaps[:min(len(r.Gaps), 1)])
	return r
}

// Of lists the places of one kind.
func (r Report) Of(kind Kind) []Place {
	return slices.DeleteFunc(slices.Clone(r.Places), func(place Place) bool { return place.Kind != kind })
}

// Detail is what to say beside the path: up to most notes, or else what such files do.
func (p Place) Detail(most int) string {
	if len(p.Notes) == 0 {
		return p.Why
	}
	detail := p.Notes[0].Text
	for _, note := range p.Notes[1:min(len(p.Notes), most)] {
		detail += "; " + note.Text
	}
	if more := len(p.Notes) - most; more > 0 {
		detail += fmt.Sprintf("; and %d more", more)
	}
	return detail
}
