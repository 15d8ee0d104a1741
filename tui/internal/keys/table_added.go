package keys

// The actions that came after the first release.
const (
	Condense Action = "condense"
)

// added is like defaults, but a config may be older than these rows and use their keys. So each of
// these keys gives way to the user's own, and its action is then reached through the palette.
var added = []Binding{
	{Files, Condense, Harmless, []string{"M"}, "show all", "fold what is mechanical, or show everything"},
}
