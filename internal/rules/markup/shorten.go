package markup

import (
	"regexp"
	"strings"
)

// ownPage matches the path of an issue, a commit or a file at a commit. Its groups are the repository,
// and then the number and its comment; the commit; or the commit, the file and its lines.
var ownPage = regexp.MustCompile(`^/([\w.-]+/[\w.-]+)/(?:` +
	`(?:issues|pull)/(\d+)(#(?:issuecomment-|discussion_r)\d+)?|` +
	`commit/([0-9a-f]{7})[0-9a-f]{0,33}|` +
	`blob/([0-9a-f]{7})[0-9a-f]{33}/([\w./-]+)(?:#L(\d+(?:-L\d+)?))?` +
	`)$`)

// shortened is how GitHub names one of its own pages, where a text gives the bare address. Any other
// address is returned as it is.
func (l *links) shortened(address string) string {
	path, isOwn := strings.CutPrefix(address, l.site)
	match := ownPage.FindStringSubmatch(path)
	if l.repo == "" || !isOwn || match == nil || strings.Contains(path, "..") {
		return address
	}
	repo := match[1]
	number, comment := match[2], match[3]
	commit := match[4] + match[5]
	file, lines := match[6], match[7]
	if strings.EqualFold(repo, l.repo) {
		repo = ""
	} else if commit != "" {
		commit = repo + "@" + commit
	}
	switch {
	case comment != "":
		return repo + "#" + number + " (comment)"
	case number != "":
		return repo + "#" + number
	case lines != "":
		return file + ":" + strings.ReplaceAll(lines, "L", "") + " in " + commit
	case file != "":
		return file + " in " + commit
	}
	return commit
}
