package pr

// Leads are what a pull request's description says of others. A row keeps them in place of the text.
type Leads struct {
	Named  []int `json:",omitempty"` // in its own repository, if it may be a backport
	Closes []Ref `json:",omitempty"`
	Below  []int `json:",omitempty"` // the lower layers in a stacking tool's list, bottom first
}
