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
// an action, its effect, its keys, its word in the footer, and its help. A new row goes in added.
var defaults = []Binding{
	{Everywhere, Down, Moves, []string{"j", "down"}, "down", "move down"},
	{Everywhere, Up, Moves, []string{"k", "up"}, "up", "move up"},
	{Everywhere, Left, Moves, []string{"h", "left"}, "left", "previous query; in Files, left or the old side"},
	{Everywhere, Right, Moves, []string{"l", "right"}, "right", "next query; in Files, right or the new side"},
	{Everywhere, Top, Moves, []string{"g", "home"}, "top", "go to the top"},
	{Everywhere, Bottom, Moves, []string{"G", "end"}, "bottom", "go to the bottom"},
	{Everywhere, HalfDown, Moves, []string{"ctrl+d"}, "down", "half a page down"},
	{Everywhere, HalfUp, Moves, []string{"ctrl+u"}, "up", "half a page up"},
	{Everywhere, PageDown, Moves, []string{"pgdown", "ctrl+f"}, "down", "a page down"},
	{Everywhere, PageUp, Moves, []string{"pgup", "ctrl+b"}, "up", "a page up"},
	{Everywhere, NextTab, Moves, []string{"tab"}, "next tab", "next query or tab"},
	{Everywhere, PreviousTab, Moves, []string{"shift+tab"}, "previous tab", "previous query or tab"},
	{Everywhere, GoToTab, Harmless, []string{"1", "2", "3", "4", "5", "6", "7", "8", "9"}, "tab", "that query or tab"},
	{Everywhere, Open, Harmless, []string{"enter"}, "open", "open, fold or unfold"},
	{Everywhere, Select, Harmless, []string{"space"}, "select", "select pull requests, jobs or suggestions"},
	{Everywhere, Search, Harmless, []string{"/"}, "search", "filter or search"},
	{Everywhere, Refresh, Harmless, []string{"r"}, "refresh", "refresh, and move on to a new head"},
	{Everywhere, ShowOutbox, Harmless, []string{"O"}, "outbox", "show what is not yet on GitHub"},
	{Everywhere, EditConfig, Commits, []string{","}, "config", "edit the config in $EDITOR"},
	{Everywhere, Palette, Harmless, []string{":"}, "actions", "find any action by name"},
	{Everywhere, Help, Harmless, []string{"?"}, "help", "show the keys"},
	{Everywhere, Back, Harmless, []string{"esc"}, "back", "go back, or clear the filter"},
	{Everywhere, Quit, Quits, []string{"q"}, "quit", "go back, then quit"},

	{Inbox, Preview, Harmless, []string{"p"}, "preview", "show or hide the preview"},
	{Inbox, PreviewDown, Harmless, []string{"]"}, "scroll", "scroll the preview down"},
	{Inbox, PreviewUp, Harmless, []string{"["}, "scroll", "scroll the preview up"},
	{Inbox, Sort, Harmless, []string{"="}, "sort", "change the order"},
	{Inbox, NewSearch, Harmless, []string{"n"}, "new search", "search GitHub in a new tab"},
	{Inbox, SaveQuery, Harmless, []string{"S"}, "save", "save the search or filter as a query"},

	{AnyPull, Approve, Harmless, []string{"a"}, "approve", "approve"},
	{AnyPull, Reject, Harmless, []string{"x"}, "request changes", "request changes"},
	{AnyPull, SendDrafts, Harmless, []string{"F"}, "send drafts", "send the drafts as a review with no verdict"},
	{AnyPull, Comment, Harmless, []string{"c"}, "comment", "comment; in Files, on the line; on a thread, reply"},
	{AnyPull, NextPull, Harmless, []string{"J"}, "next PR", "next pull request"},
	{AnyPull, PreviousPull, Harmless, []string{"K"}, "previous PR", "previous pull request"},
	{AnyPull, ShowFiles, Harmless, []string{"d"}, "files", "the Files tab"},
	{AnyPull, ShowChecks, Harmless, []string{"i"}, "checks", "the Checks tab"},
	{AnyPull, SinceReview, Harmless, []string{"s"}, "since review", "what changed since my review"},
	{AnyPull, ChooseRange, Harmless, []string{"z"}, "compare", "compare from another point, or show one commit"},
	{AnyPull, NextHidden, Harmless, []string{"!"}, "next hidden", "next hidden character"},
	{AnyPull, Rerun, Harmless, []string{"R"}, "re-run", "re-run the failed or selected jobs"},
	{AnyPull, StartCI, Harmless, []string{"B"}, "start CI", "start held or gated CI"},
	{AnyPull, Merge, Harmless, []string{"m"}, "merge", "merge"},
	{AnyPull, UpdateBranch, Harmless, []string{"U"}, "update", "merge the base into the branch"},
	{AnyPull, Labels, Harmless, []string{"L"}, "labels", "edit labels"},
	{AnyPull, Assignees, Harmless, []string{"@"}, "assignees", "edit assignees"},
	{AnyPull, Reviewers, Harmless, []string{"+"}, "reviewers", "request reviewers"},
	{AnyPull, Nudge, Harmless, []string{"~"}, "nudge", "nudge the reviewers"},
	{AnyPull, ToggleDraft, Harmless, []string{"W"}, "ready", "mark ready, or make a draft"},
	{AnyPull, ToggleOpen, Harmless, []string{"ctrl+x"}, "close", "close or reopen"},
	{AnyPull, Browse, Commits, []string{"o"}, "browser", "open in the browser"},
	{AnyPull, Copy, Commits, []string{"y"}, "copy", "copy the URL"},
	{AnyPull, CheckOut, Commits, []string{"C"}, "check out", "check out in its clone or a worktree"},
	{AnyPull, Watch, Commits, []string{"w"}, "watch", "notify me when CI ends or it is pushed to"},

	{Reading, NextMatch, Harmless, []string{"n"}, "next match", "next match"},
	{Reading, PrevMatch, Harmless, []string{"N"}, "previous match", "previous match"},

	{Talk, NextThread, Harmless, []string{")"}, "next thread", "next unresolved thread, or draft"},
	{Talk, PrevThread, Harmless, []string{"("}, "previous thread", "previous unresolved thread, or draft"},
	{Talk, Resolve, Commits, []string{"X"}, "resolve", "resolve or reopen the thread"},
	{Talk, EditOwn, Harmless, []string{"u"}, "edit", "edit my draft or comment"},
	{Talk, DeleteOwn, Harmless, []string{"D"}, "delete", "delete my draft or comment"},
	{Talk, Apply, Harmless, []string{"A"}, "apply", "apply suggestions"},

	{Files, NextFile, Harmless, []string{"]"}, "next file", "next file"},
	{Files, PrevFile, Harmless, []string{"["}, "previous file", "previous file"},
	{Files, NextHunk, Harmless, []string{"}"}, "next hunk", "next hunk"},
	{Files, PrevHunk, Harmless, []string{"{"}, "previous hunk", "previous hunk"},
	{Files, FindFile, Harmless, []string{"f"}, "find file", "find a file by name"},
	{Files, Viewed, Commits, []string{"v"}, "viewed", "mark the file viewed, or not"},
	{Files, SelectLines, Harmless, []string{"V"}, "select", "select lines"},
	{Files, Suggest, Harmless, []string{"S"}, "suggest", "suggest a change to the lines"},
	{Files, PlaceDraft, Harmless, []string{"P"}, "place draft", "put a draft that lost its place here"},
	{Files, MoreContext, Harmless, []string{"e"}, "context", "more context"},
	{Files, WholeFile, Harmless, []string{"E"}, "whole file", "the whole file, or its hunks"},
	{Files, SideBySide, Harmless, []string{"|"}, "side by side", "side by side, or unified"},
	{Files, Tree, Harmless, []string{"t"}, "tree", "show or hide the file tree"},
	{Files, Wrap, Harmless, []string{"Z"}, "wrap", "wrap, or scroll sideways"},
	{Files, Whitespace, Harmless, []string{"_"}, "whitespace", "hide or show whitespace changes"},
	{Files, Raw, Harmless, []string{`\`}, "raw", "picture, rendered Markdown, or a notebook's JSON"},

	{Outbox, EditWaiting, Commits, []string{"e"}, "edit", "edit the text"},
	{Outbox, CancelWait, Commits, []string{"D"}, "cancel", "cancel, and keep the text as a draft"},

	{Confirmation, Yes, Commits, []string{"y"}, "send", "send"},
	{Confirmation, ForceYes, Commits, []string{"Y"}, "send", "send, where y is not enough"},
	{Confirmation, Message, Harmless, []string{"e"}, "write a message", "write a message"},
	{Confirmation, NextChoice, Harmless, []string{"tab"}, "method", "the next merge method"},
	{Confirmation, Toggle, Commits, []string{"d"}, "delete branch", "delete the branch afterwards, or not"},
	{Confirmation, ScrollDown, Harmless, []string{"j", "down"}, "scroll", "scroll down"},
	{Confirmation, ScrollUp, Harmless, []string{"k", "up"}, "scroll", "scroll up"},
	{Confirmation, Cancel, Harmless, []string{"esc", "n", "q"}, "cancel", "cancel"},

	{Editor, Done, Commits, []string{"ctrl+s"}, "done", "done"},
	{Editor, External, Commits, []string{"ctrl+e"}, "$EDITOR", "continue in $EDITOR"},
	{Editor, Rendered, Harmless, []string{"ctrl+p"}, "preview", "preview the Markdown"},
	{Editor, Leave, Harmless, []string{"esc"}, "keep as a draft", "leave, and keep the text as a draft"},

	{Prompt, Accept, Commits, []string{"enter"}, "accept", "accept"},
	{Prompt, Mark, Commits, []string{"tab"}, "mark", "mark an item, where several can be chosen"},
	{Prompt, NextItem, Harmless, []string{"down", "ctrl+n"}, "down", "next item"},
	{Prompt, PrevItem, Harmless, []string{"up", "ctrl+p"}, "up", "previous item"},
	{Prompt, Dismiss, Harmless, []string{"esc"}, "cancel", "cancel"},
}
