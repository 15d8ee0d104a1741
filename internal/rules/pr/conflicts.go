package pr

// Conflicts are the files that a merge into the base would stop at. GitHub says only that there are some.
type Conflicts struct {
	Paths   []string `json:",omitempty"`
	Problem string   `json:",omitempty"` // why there may be others
}
