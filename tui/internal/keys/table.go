package keys

// The actions. Their values are the names used in the config and the palette.
const (
	Down         Action = "down"
	Up           Action = "up"
	Left         Action = "left"
	Right        Action = "right"
	Top          Action = "top"
	Bottom       Action = "bottom"
	HalfDown     Action = "half-page-down"
	HalfUp       Action = "half-page-up"
	PageDown     Action = "page-down"
	PageUp       Action = "page-up"
	NextTab      Action = "next-tab"
	PreviousTab  Action = "previous-tab"
	GoToTab      Action = "go-to-tab"
	Open         Action = "open"
	Select       Action = "select"
	Search       Action = "search"
	Refresh      Action = "refresh"
	ShowOutbox   Action = "outbox"
	EditConfig   Action = "edit-config"
	Palette      Action = "palette"
	Help         Action = "help"
	Back         Action = "back"
	Quit         Action = "quit"
	Preview      Action = "preview"
	PreviewDown  Action = "preview-down"
	PreviewUp    Action = "preview-up"
	Sort         Action = "sort"
	NewSearch    Action = "new-search"
	SaveQuery    Action = "save-query"
	Approve      Action = "approve"
	Reject       Action = "request-changes"
	SendDrafts   Action = "send-drafts"
	Comment      Action = "comment"
	NextPull     Action = "next-pr"
	PreviousPull Action = "previous-pr"
	ShowFiles    Action = "files"
	ShowChecks   Action = "checks"
	SinceReview  Action = "since-review"
	ChooseRange  Action = "compare"
	NextHidden   Action = "next-hidden"
	Rerun        Action = "rerun"
	StartCI      Action = "start-ci"
	Merge        Action = "merge"
	UpdateBranch Action = "update-branch"
	Labels       Action = "labels"
	Assignees    Action = "assignees"
	Reviewers    Action = "reviewers"
	Nudge        Action = "nudge"
	ToggleDraft  Action = "ready-or-draft"
	ToggleOpen   Action = "close-or-reopen"
	Browse       Action = "browser"
	Copy         Action = "copy-url"
	CheckOut     Action = "checkout"
	Watch        Action = "watch"
	NextMatch    Action = "next-match"
	PrevMatch    Action = "previous-match"
	NextFile     Action = "next-file"
	PrevFile     Action = "previous-file"
	NextHunk     Action = "next-hunk"
	PrevHunk     Action = "previous-hunk"
	NextThread   Action = "next-thread"
	PrevThread   Action = "previous-thread"
	FindFile     Action = "find-file"
	Viewed       Action = "viewed"
	SelectLines  Action = "select-lines"
	Suggest      Action = "suggest"
	Apply        Action = "apply-suggestions"
	Resolve      Action = "resolve"
	EditOwn      Action = "edit-comment"
	DeleteOwn    Action = "delete-comment"
	PlaceDraft   Action = "place-draft"
	MoreContext  Action = "more-context"
	WholeFile    Action = "whole-file"
	SideBySide   Action = "side-by-side"
	Tree         Action = "file-tree"
	Wrap         Action = "wrap"
	Whitespace   Action = "whitespace"
	Raw          Action = "raw"
	EditWaiting  Action = "edit-waiting"
	CancelWait   Action = "cancel-waiting"
	Yes          Action = "confirm"
	ForceYes     Action = "confirm-risky"
	Message      Action = "write-message"
	NextChoice   Action = "next-choice"
	Toggle       Action = "toggle-option"
	ScrollDown   Action = "confirm-down"
	ScrollUp     Action = "confirm-up"
	Cancel       Action = "cancel"
	Done         Action = "editor-done"
	External     Action = "editor-external"
	Rendered     Action = "editor-preview"
	Leave        Action = "editor-leave"
	Accept       Action = "prompt-accept"
	Mark         Action = "prompt-mark"
	NextItem     Action = "prompt-down"
	PrevItem     Action = "prompt-up"
	Dismiss      Action = "prompt-cancel"
)

// defaults drives dispatch, the footer, the help, the palette and docs/keys.md. Each row is a scope,
// an action, its keys, its word in the footer, and its help.
var defaults = []Binding{
	{Everywhere, Down, []string{"j", "down"}, "down", "move down"},
	{Everywhere, Up, []string{"k", "up"}, "up", "move up"},
	{Everywhere, Left, []string{"h", "left"}, "left", "previous query; in Files, left or the old side"},
	{Everywhere, Right, []string{"l", "right"}, "right", "next query; in Files, right or the new side"},
	{Everywhere, Top, []string{"g", "home"}, "top", "go to the top"},
	{Everywhere, Bottom, []string{"G", "end"}, "bottom", "go to the bottom"},
	{Everywhere, HalfDown, []string{"ctrl+d"}, "down", "half a page down"},
	{Everywhere, HalfUp, []string{"ctrl+u"}, "up", "half a page up"},
	{Everywhere, PageDown, []string{"pgdown", "ctrl+f"}, "down", "a page down"},
	{Everywhere, PageUp, []string{"pgup", "ctrl+b"}, "up", "a page up"},
	{Everywhere, NextTab, []string{"tab"}, "next tab", "next query or tab"},
	{Everywhere, PreviousTab, []string{"shift+tab"}, "previous tab", "previous query or tab"},
	{Everywhere, GoToTab, []string{"1", "2", "3", "4", "5", "6", "7", "8", "9"}, "tab", "that query or tab"},
	{Everywhere, Open, []string{"enter"}, "open", "open, fold or unfold"},
	{Everywhere, Select, []string{"space"}, "select", "select pull requests, jobs or suggestions"},
	{Everywhere, Search, []string{"/"}, "search", "filter or search"},
	{Everywhere, Refresh, []string{"r"}, "refresh", "refresh, and move on to a new head"},
	{Everywhere, ShowOutbox, []string{"O"}, "outbox", "show what is not yet on GitHub"},
	{Everywhere, EditConfig, []string{","}, "config", "edit the config in $EDITOR"},
	{Everywhere, Palette, []string{":"}, "actions", "find any action by name"},
	{Everywhere, Help, []string{"?"}, "help", "show the keys"},
	{Everywhere, Back, []string{"esc"}, "back", "go back, or clear the filter"},
	{Everywhere, Quit, []string{"q"}, "quit", "go back, then quit"},

	{Inbox, Preview, []string{"p"}, "preview", "show or hide the preview"},
	{Inbox, PreviewDown, []string{"]"}, "scroll", "scroll the preview down"},
	{Inbox, PreviewUp, []string{"["}, "scroll", "scroll the preview up"},
	{Inbox, Sort, []string{"="}, "sort", "change the order"},
	{Inbox, NewSearch, []string{"n"}, "new search", "search GitHub in a new tab"},
	{Inbox, SaveQuery, []string{"S"}, "save", "save the search or filter as a query"},

	{AnyPull, Approve, []string{"a"}, "approve", "approve"},
	{AnyPull, Reject, []string{"x"}, "request changes", "request changes"},
	{AnyPull, SendDrafts, []string{"F"}, "send drafts", "send the drafts as a review with no verdict"},
	{AnyPull, Comment, []string{"c"}, "comment", "comment; in Files, on the line, or reply"},
	{AnyPull, NextPull, []string{"J"}, "next PR", "next pull request"},
	{AnyPull, PreviousPull, []string{"K"}, "previous PR", "previous pull request"},
	{AnyPull, ShowFiles, []string{"d"}, "files", "the Files tab"},
	{AnyPull, ShowChecks, []string{"i"}, "checks", "the Checks tab"},
	{AnyPull, SinceReview, []string{"s"}, "since review", "what changed since my review"},
	{AnyPull, ChooseRange, []string{"z"}, "compare", "compare from another point, or show one commit"},
	{AnyPull, NextHidden, []string{"!"}, "next hidden", "next hidden character"},
	{AnyPull, Rerun, []string{"R"}, "re-run", "re-run the failed or selected jobs"},
	{AnyPull, StartCI, []string{"B"}, "start CI", "start held or gated CI"},
	{AnyPull, Merge, []string{"m"}, "merge", "merge"},
	{AnyPull, UpdateBranch, []string{"U"}, "update", "merge the base into the branch"},
	{AnyPull, Labels, []string{"L"}, "labels", "edit labels"},
	{AnyPull, Assignees, []string{"@"}, "assignees", "edit assignees"},
	{AnyPull, Reviewers, []string{"+"}, "reviewers", "request reviewers"},
	{AnyPull, Nudge, []string{"~"}, "nudge", "nudge the reviewers"},
	{AnyPull, ToggleDraft, []string{"W"}, "ready", "mark ready, or make a draft"},
	{AnyPull, ToggleOpen, []string{"ctrl+x"}, "close", "close or reopen"},
	{AnyPull, Browse, []string{"o"}, "browser", "open in the browser"},
	{AnyPull, Copy, []string{"y"}, "copy", "copy the URL"},
	{AnyPull, CheckOut, []string{"C"}, "check out", "check out in its clone or a worktree"},
	{AnyPull, Watch, []string{"w"}, "watch", "notify me when CI ends or it is pushed to"},

	{Reading, NextMatch, []string{"n"}, "next match", "next match"},
	{Reading, PrevMatch, []string{"N"}, "previous match", "previous match"},

	{Files, NextFile, []string{"]"}, "next file", "next file"},
	{Files, PrevFile, []string{"["}, "previous file", "previous file"},
	{Files, NextHunk, []string{"}"}, "next hunk", "next hunk"},
	{Files, PrevHunk, []string{"{"}, "previous hunk", "previous hunk"},
	{Files, NextThread, []string{")"}, "next thread", "next thread or draft"},
	{Files, PrevThread, []string{"("}, "previous thread", "previous thread or draft"},
	{Files, FindFile, []string{"f"}, "find file", "find a file by name"},
	{Files, Viewed, []string{"v"}, "viewed", "mark the file viewed, or not"},
	{Files, SelectLines, []string{"V"}, "select", "select lines"},
	{Files, Suggest, []string{"S"}, "suggest", "suggest a change to the lines"},
	{Files, Apply, []string{"A"}, "apply", "apply suggestions"},
	{Files, Resolve, []string{"X"}, "resolve", "resolve or reopen the thread"},
	{Files, EditOwn, []string{"u"}, "edit", "edit my draft or comment"},
	{Files, DeleteOwn, []string{"D"}, "delete", "delete my draft or comment"},
	{Files, PlaceDraft, []string{"P"}, "place draft", "put a draft that lost its place here"},
	{Files, MoreContext, []string{"e"}, "context", "more context"},
	{Files, WholeFile, []string{"E"}, "whole file", "the whole file, or its hunks"},
	{Files, SideBySide, []string{"|"}, "side by side", "side by side, or unified"},
	{Files, Tree, []string{"t"}, "tree", "show or hide the file tree"},
	{Files, Wrap, []string{"Z"}, "wrap", "wrap, or scroll sideways"},
	{Files, Whitespace, []string{"_"}, "whitespace", "hide or show whitespace changes"},
	{Files, Raw, []string{`\`}, "raw", "a notebook's JSON, or an LFS pointer's text"},

	{Outbox, EditWaiting, []string{"e"}, "edit", "edit the text"},
	{Outbox, CancelWait, []string{"D"}, "cancel", "cancel, and keep the text as a draft"},

	{Confirmation, Yes, []string{"y"}, "send", "send"},
	{Confirmation, ForceYes, []string{"Y"}, "send", "send, where y is not enough"},
	{Confirmation, Message, []string{"e"}, "write a message", "write a message"},
	{Confirmation, NextChoice, []string{"tab"}, "method", "the next merge method"},
	{Confirmation, Toggle, []string{"d"}, "delete branch", "delete the branch afterwards, or not"},
	{Confirmation, ScrollDown, []string{"j", "down"}, "scroll", "scroll down"},
	{Confirmation, ScrollUp, []string{"k", "up"}, "scroll", "scroll up"},
	{Confirmation, Cancel, []string{"esc", "n", "q"}, "cancel", "cancel"},

	{Editor, Done, []string{"ctrl+s"}, "done", "done"},
	{Editor, External, []string{"ctrl+e"}, "$EDITOR", "continue in $EDITOR"},
	{Editor, Rendered, []string{"ctrl+p"}, "preview", "preview the Markdown"},
	{Editor, Leave, []string{"esc"}, "keep as a draft", "leave, and keep the text as a draft"},

	{Prompt, Accept, []string{"enter"}, "accept", "accept"},
	{Prompt, Mark, []string{"tab"}, "mark", "mark an item, where several can be chosen"},
	{Prompt, NextItem, []string{"down", "ctrl+n"}, "down", "next item"},
	{Prompt, PrevItem, []string{"up", "ctrl+p"}, "up", "previous item"},
	{Prompt, Dismiss, []string{"esc"}, "cancel", "cancel"},
}
