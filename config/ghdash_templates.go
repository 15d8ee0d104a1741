package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	templateAction = regexp.MustCompile(`(?s)\{\{-?\s*(.*?)\s*-?\}\}`)
	nowModify      = regexp.MustCompile("^nowModify\\s+[\"`]([-+]?)((?:[\\d.]+[A-Za-z]+)+)[\"`]$")
	today          = regexp.MustCompile(`^(\.Now\.Format\s+"2006-01-02"|(\.Now|now)\s*\|\s*date\s+"2006-01-02")$`)
	durationPart   = regexp.MustCompile(`([\d.]+)([A-Za-z]+)`)
	hoursIn        = map[string]float64{"s": 1.0 / 3600, "m": 1.0 / 60, "h": 1, "d": 24, "D": 24, "w": 168, "W": 168, "mo": 720, "M": 720, "y": 8760, "Y": 8760}
)

// convertFilters turns gh-dash's date templates into relative dates, which stay relative.
func convertFilters(filters string) (search string, err error) {
	search = templateAction.ReplaceAllStringFunc(filters, func(action string) string {
		call := templateAction.FindStringSubmatch(action)[1]
		if today.MatchString(call) {
			return "-0d"
		}
		date, ok := relativeDate(nowModify.FindStringSubmatch(call))
		if !ok {
			err = fmt.Errorf("its template %s has no equivalent; write a relative date such as -14d", action)
		}
		return date
	})
	if !strings.Contains(search, "archived:") {
		search += " archived:false" // as gh-dash adds it
	}
	return strings.Join(strings.Fields(search), " "), err
}

func relativeDate(call []string) (string, bool) {
	if call == nil {
		return "", false
	}
	hours := 0.0
	for _, part := range durationPart.FindAllStringSubmatch(call[2], -1) {
		count, err := strconv.ParseFloat(part[1], 64)
		if err != nil || hoursIn[part[2]] == 0 {
			return "", false
		}
		hours += count * hoursIn[part[2]]
	}
	sign := "+"
	if call[1] == "-" {
		sign = "-"
	}
	if math.Mod(hours, 24) == 0 {
		return fmt.Sprintf("%s%.0fd", sign, hours/24), true
	}
	return fmt.Sprintf("%s%.0fh", sign, math.Ceil(hours)), true
}

var variables = map[string]string{
	".RepoName": "REVQ_REPO", ".RepoPath": "REVQ_REPO_PATH", ".PrNumber": "REVQ_NUMBER",
	".HeadRefName": "REVQ_BRANCH", ".BaseRefName": "REVQ_BASE", ".Author": "REVQ_AUTHOR",
}

// A command like these hands a string to another shell, where no quoting of ours reaches.
var reinterprets = regexp.MustCompile("\\b(eval|tmux|screen|ssh|xargs|watch|su|sudo|osascript|wezterm|kitty|zellij|alacritty|parallel|\\w*sh|python\\d?|perl|ruby|node|awk|sed|n?vim?|emacs\\w*|make)\\b|\\s-[a-z]*[ce]\\s|\\$SHELL|\\$\\(\\(|`|<<")

const branchGuard = `case "$REVQ_BRANCH$REVQ_BASE" in *[!A-Za-z0-9._/+=@-]*) echo "revq: this command would hand the branch name to another interpreter, and the name is not plain" >&2; exit 1;; esac` + "\n"

// convertCommand replaces each template variable by an environment variable, quoted to suit where it
// stands. gh-dash pastes the values into the script, and a stranger picks the branch name.
func convertCommand(command string) (string, error) {
	var script strings.Builder
	quoting, done := shellQuoting{}, 0
	command = "\n" + command // so that a comment at the start is one
	for _, at := range templateAction.FindAllStringSubmatchIndex(command, -1) {
		name := variables[command[at[2]:at[3]]]
		if name == "" {
			return "", errors.New("its template " + command[at[0]:at[1]] + " has no equivalent")
		}
		quoting.read(command[done:at[0]])
		script.WriteString(command[done:at[0]] + quoting.expand(name))
		done = at[1]
	}
	text := strings.TrimSpace(script.String() + command[done:])
	if (strings.Contains(text, "REVQ_BRANCH") || strings.Contains(text, "REVQ_BASE")) && reinterprets.MatchString(command) {
		text = branchGuard + text
	}
	return text, nil
}

// shellQuoting follows which quotes are open. A comment ends like a quote, at its newline, and a $(
// starts afresh until its ).
type shellQuoting struct {
	quote byte
	outer []byte
}

func (q *shellQuoting) read(text string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == q.quote:
			q.quote = 0
		case q.quote == '\'', q.quote == '\n':
		case c == '\\':
			i++
		case strings.HasPrefix(text[i:], "$("):
			q.outer, q.quote = append(q.outer, q.quote), 0
		case q.quote != 0:
		case c == ')' && len(q.outer) > 0:
			q.outer, q.quote = q.outer[:len(q.outer)-1], q.outer[len(q.outer)-1]
		case c == '#' && i > 0 && strings.ContainsRune(" \t\n;", rune(text[i-1])):
			q.quote = '\n'
		case c == '"' || c == '\'':
			q.quote = c
		}
	}
}

func (q *shellQuoting) expand(name string) string {
	switch q.quote {
	case '"':
		return "${" + name + "}"
	case '\'':
		return `'"${` + name + `}"'`
	}
	return `"${` + name + `}"`
}
