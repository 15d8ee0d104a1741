package keys

// The actions that came after the first release.
const (
	Condense Action = "condense"

	NextError Action = "next-error"
	PrevError Action = "previous-error"
	SelectLog Action = "select-log-lines"
	CopyLog   Action = "copy-log-lines"
	BrowseLog Action = "log-in-browser"
)

// added is like defaults, but a config may be older than these rows and use their keys. So each of
// these keys gives way to the user's own, and its action is then reached through the palette.
var added = []Binding{
	{Files, Condense, Harmless, []string{"M"}, "show all", "fold what is mechanical, or show everything"},

	{Log, NextError, Harmless, []string{"}"}, "next error", "next error"},
	{Log, PrevError, Harmless, []string{"{"}, "previous error", "previous error"},
	{Log, SelectLog, Harmless, []string{"V"}, "select", "select lines"},
	{Log, CopyLog, Commits, []string{"y"}, "copy", "copy the line, or the selected ones"},
	{Log, BrowseLog, Commits, []string{"o"}, "browser", "open the log in the browser"},
}
