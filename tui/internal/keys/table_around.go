package keys

// The actions that lead to the code around a change.
const (
	AnyFile  Action = "any-file"
	Outline  Action = "outline"
	FindName Action = "find-name"
	Blame    Action = "blame"
)

func init() {
	added = append(added, []Binding{
		{Files, AnyFile, Harmless, []string{"ctrl+p"}, "any file", "read any file of the repo at this head"},
		{Files, Outline, Harmless, []string{"ctrl+n"}, "outline", "the functions and classes that are changed"},
		{Files, FindName, Harmless, []string{"ctrl+]", "ctrl+g"}, "definition", "a name's definition and other uses"},
		{Files, Blame, Harmless, []string{"b"}, "blame", "the line's last commit, and its pull request"},
	}...)
}
