// Package settings is the config file once it has been read and checked: what is handed down to the rest.
package settings

import (
	"net/mail"
	"time"

	"revq/internal/rules/conventions"
	"revq/internal/rules/query"
)

// Settings are complete: defaults are filled in.
type Settings struct {
	Repos       []string
	Queries     []query.Query
	Refresh     time.Duration
	Conventions []conventions.Convention
	Mode        Mode
	ASCII       bool
	Colors      map[string]string
	Keys        map[string][]string
	Commands    []Command
	RepoPaths   map[string]string
	SignOffAs   mail.Address // either part may be empty
}

// Mode is which palette is used.
type Mode string

// The modes.
const (
	Auto  Mode = "auto"
	Dark  Mode = "dark"
	Light Mode = "light"
)

// Command is one of the user's own.
type Command struct {
	Key   string `yaml:"key,omitempty"`
	Name  string `yaml:"name,omitempty"`
	Shell string `yaml:"shell,omitempty"` // a program that takes -c; empty for sh, or PowerShell on Windows
	Run   string `yaml:"run"`
}

// ValidationError is an invalid value, and its path in the file, such as queries[1].search.
type ValidationError struct{ Path, Problem string }
