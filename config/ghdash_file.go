package config

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// dashConfig is the part of gh-dash's config that revq can use, or can say that it cannot.
type dashConfig struct {
	Include       []string                 `yaml:"include"`
	Pulls         []dashSection            `yaml:"prSections"`
	Issues        []dashSection            `yaml:"issuesSections"`
	Notifications []dashSection            `yaml:"notificationsSections"`
	RepoPaths     map[string]string        `yaml:"repoPaths"`
	Keybindings   map[string][]dashBinding `yaml:"keybindings"`
	Defaults      struct {
		Minutes int                                 `yaml:"refetchIntervalMinutes"`
		Comment string                              `yaml:"prApproveComment"`
		Layout  struct{ Prs map[string]dashColumn } `yaml:"layout"`
		Dates   string                              `yaml:"dateFormat"`
		Preview struct{ Open *bool }                `yaml:"preview"`
	} `yaml:"defaults"`
	ConfirmQuit    bool      `yaml:"confirmQuit"`
	SmartFiltering bool      `yaml:"smartFilteringAtLaunch"`
	Pager          *struct{} `yaml:"pager"`
	Theme          *struct{} `yaml:"theme"`
}

type dashSection struct {
	Title   string                `yaml:"title"`
	Filters string                `yaml:"filters"`
	Limit   int                   `yaml:"limit"`
	Layout  map[string]dashColumn `yaml:"layout"`
}

type dashColumn struct{ Hidden *bool }

// UnmarshalYAML passes over what is not a column, as gh-dash passes over keys that it does not know.
func (c *dashColumn) UnmarshalYAML(decode func(any) error) error {
	var column struct{ Hidden *bool }
	if decode(&column) == nil {
		*c = column
	}
	return nil
}

type dashBinding struct {
	Key     string `yaml:"key"`
	Name    string `yaml:"name"`
	Builtin string `yaml:"builtin"`
	Command string `yaml:"command"`
}

// read merges a file over its includes, and both over what was read before.
func (d *dashConfig) read(path string, seen map[string]bool) error {
	path, _ = filepath.Abs(path)
	if seen[path] {
		return nil
	}
	seen[path] = true
	text, _, err := readText(path)
	if err != nil {
		return &Error{path, 0, "gh-dash's config cannot be read (" + err.Error() + "); name the file after `gh-dash`"}
	}
	var own dashConfig
	if _, err := decode(path, text, &own); err != nil {
		return err
	}
	for _, include := range own.Include {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(include, "~") {
			include = home + include[1:]
		} else if !filepath.IsAbs(include) {
			include = filepath.Join(filepath.Dir(path), include)
		}
		if err := d.read(include, seen); err != nil {
			return err
		}
	}
	d.merge(own)
	return nil
}

func (d *dashConfig) merge(over dashConfig) {
	if over.Pulls != nil {
		d.Pulls = over.Pulls
	}
	d.Issues = append(d.Issues, over.Issues...)
	d.Notifications = append(d.Notifications, over.Notifications...)
	d.Pager = cmp.Or(over.Pager, d.Pager)
	d.Theme = cmp.Or(over.Theme, d.Theme)
	d.Defaults.Minutes = cmp.Or(over.Defaults.Minutes, d.Defaults.Minutes)
	d.Defaults.Comment = cmp.Or(over.Defaults.Comment, d.Defaults.Comment)
	d.Defaults.Dates = cmp.Or(over.Defaults.Dates, d.Defaults.Dates)
	d.Defaults.Preview.Open = cmp.Or(over.Defaults.Preview.Open, d.Defaults.Preview.Open)
	d.ConfirmQuit = d.ConfirmQuit || over.ConfirmQuit
	d.SmartFiltering = d.SmartFiltering || over.SmartFiltering
	maps.Copy(d.RepoPaths, over.RepoPaths)
	maps.Copy(d.Defaults.Layout.Prs, over.Defaults.Layout.Prs)
	for group, bindings := range over.Keybindings {
		for _, binding := range bindings {
			others := slices.DeleteFunc(d.Keybindings[group], func(b dashBinding) bool { return b.Key == binding.Key })
			d.Keybindings[group] = append(others, binding)
		}
	}
}
