package keys

// The actions that came after the first release.
const (
	OtherEnd Action = "other-end"
	Condense Action = "condense"
	MarkDone Action = "mark-done"

	FocusTree    Action = "focus-tree"
	FileOrder    Action = "file-order"
	FilterFiles  Action = "filter-files"
	MyFiles      Action = "my-files"
	NextCommit   Action = "next-commit"
	PrevCommit   Action = "previous-commit"
	OpenInEditor Action = "open-in-editor"
	CopyCode     Action = "copy-code"
	CopyPath     Action = "copy-path"

	ShowThreads    Action = "threads"
	PeopleOnly     Action = "people-only"
	React          Action = "react"
	Quote          Action = "quote"
	SendNow        Action = "editor-send-now"
	SendAndResolve Action = "editor-send-and-resolve"

	EditPull      Action = "edit-title-and-description"
	ChangeBase    Action = "change-base"
	DismissReview Action = "dismiss-review"
	Complete      Action = "editor-complete"
	SavedReply    Action = "editor-saved-reply"
	SwitchField   Action = "editor-reason"

	AnyFile  Action = "any-file"
	Outline  Action = "outline"
	FindName Action = "find-name"
	Blame    Action = "blame"

	NextError Action = "next-error"
	PrevError Action = "previous-error"
	SelectLog Action = "select-log-lines"
	CopyLog   Action = "copy-log-lines"
	BrowseLog Action = "log-in-browser"

	ShowRelated    Action = "related"
	LayerUp        Action = "layer-up"
	LayerDown      Action = "layer-down"
	CompareRelated Action = "compare-related"
	CloseRivals    Action = "close-rivals"
	BrowseRelated  Action = "related-in-browser"

	ShowRisks  Action = "what-it-can-run"
	GoToPlace  Action = "confirm-go-to-place"
	ListPlaces Action = "confirm-list-places"
)

// added is like defaults, but a config may be older than these rows and use their keys. So each of
// these keys gives way to the user's own, and its action is then reached through the palette.
var added = []Binding{
	{Files, Condense, Harmless, []string{"M"}, "show all", "fold what is mechanical, or show everything"},
	{Files, OtherEnd, Harmless, []string{";"}, "other end", "go to the other end of a moved block"},
	{Files, FocusTree, Harmless, []string{"ctrl+t"}, "tree", "go into the file tree, or back to the diff"},
	{Files, FileOrder, Harmless, []string{"="}, "order", "reading order, or that of paths"},
	{Files, FilterFiles, Harmless, []string{"&"}, "filter", "list only the files that match a word or a glob"},
	{Files, MyFiles, Harmless, []string{"%"}, "my files", "list only the files that I own, or all"},
	{Files, NextCommit, Harmless, []string{">"}, "next commit", "next commit, starting from the first"},
	{Files, PrevCommit, Harmless, []string{"<"}, "previous commit", "previous commit"},
	{Files, OpenInEditor, Commits, []string{"ctrl+o"}, "$EDITOR", "open this line in $EDITOR"},
	{Files, CopyCode, Commits, []string{"Y"}, "copy code", "copy the line, or the selected ones"},
	{Files, CopyPath, Commits, []string{"ctrl+y"}, "copy path", "copy the file's path"},

	{AnyPull, MarkDone, Harmless, []string{"-"}, "done", "done until someone acts again, or take that back"},
	{AnyPull, ShowThreads, Harmless, []string{"T"}, "threads", "the Threads tab"},
	{AnyPull, PeopleOnly, Harmless, []string{"H"}, "people only", "hide what bots say, or show it"},
	{Talk, React, Harmless, []string{"*"}, "react", "react to the comment, or take that back"},
	{Talk, Quote, Harmless, []string{`"`}, "quote", "quote the comment in a reply"},
	{Editor, SendNow, Commits, []string{"ctrl+r"}, "send now", "send this reply now"},
	{Editor, SendAndResolve, Commits, []string{"ctrl+x"}, "send, resolve", "send this reply now, then resolve"},

	{AnyPull, EditPull, Harmless, []string{"I"}, "edit", "edit the title, then the description"},
	{AnyPull, ChangeBase, Harmless, []string{"^"}, "base", "change the base branch"},
	{AnyPull, DismissReview, Harmless, []string{"ctrl+w"}, "dismiss", "dismiss a review"},
	{Editor, Complete, Harmless, []string{"tab"}, "complete", "complete @name or #number; elsewhere, a tab"},
	{Editor, SavedReply, Harmless, []string{"ctrl+g"}, "saved reply", "insert one of my saved replies"},
	{Editor, SwitchField, Harmless, []string{"shift+tab"}, "reason", "go between a suggestion's code and its reason"},

	{Log, NextError, Harmless, []string{"}"}, "next error", "next error"},
	{Log, PrevError, Harmless, []string{"{"}, "previous error", "previous error"},
	{Log, SelectLog, Harmless, []string{"V"}, "select", "select lines"},
	{Log, CopyLog, Commits, []string{"y"}, "copy", "copy the line, or the selected ones"},
	{Log, BrowseLog, Commits, []string{"o"}, "browser", "open the log in the browser"},

	{AnyPull, ShowRelated, Harmless, []string{"#"}, "related", "its stack, original and rivals, and what it mentions"},
	{AnyPull, LayerUp, Harmless, []string{"shift+right", "'"}, "layer up", "the layer above it in its stack"},
	{AnyPull, LayerDown, Harmless, []string{"shift+left", "."}, "layer down", "the layer below it in its stack"},
	{Related, CompareRelated, Harmless, []string{"z"}, "compare", "how it differs; or two selected rivals"},
	{Related, CloseRivals, Harmless, []string{"ctrl+x"}, "close rivals", "close the selected rivals, or all"},
	{Related, BrowseRelated, Commits, []string{"o"}, "browser", "open that one in the browser"},

	{AnyPull, ShowRisks, Harmless, []string{"$"}, "can run", "list what it can run, and go there"},
	{Confirmation, GoToPlace, Harmless, []string{"1", "2", "3", "4", "5", "6"}, "go there", "go to that place"},
	{Confirmation, ListPlaces, Harmless, []string{"$"}, "all places", "list every place to look"},

	{Files, AnyFile, Harmless, []string{"ctrl+p"}, "any file", "read any file of the repo at this head"},
	{Files, Outline, Harmless, []string{"ctrl+n"}, "outline", "the functions and classes that are changed"},
	{Files, FindName, Harmless, []string{"ctrl+]", "ctrl+g"}, "definition", "a name's definition and other uses"},
	{Files, Blame, Harmless, []string{"b"}, "blame", "the line's last commit, and its pull request"},
}
