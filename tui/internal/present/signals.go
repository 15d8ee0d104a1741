// Package present draws the model the same way on every screen. State is always told by a word or
// a glyph as well as a colour, and "not known" never looks like "fine".
package present

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"revq/internal/rules/ci"
	"revq/internal/rules/hidden"
	"revq/internal/rules/pr"
	"revq/tui/internal/ui"
)

var unknown = ui.Text(ui.Faint, "?")

// longWait is when a requested review counts as stale.
const longWait = 3 * 24 * time.Hour

// Ago writes how long ago something was.
func Ago(when time.Time) string { return pr.Age(time.Since(when)) + " ago" }

// State is a pull request's state as a word.
func State(b pr.Brief) ui.Line {
	var state ui.Line
	switch {
	case b.State == pr.Merged:
		state = ui.Text(ui.Merged, "merged")
	case b.State == pr.Closed:
		state = ui.Text(ui.Bad, "closed")
	case b.State != pr.Open:
		state = ui.Text(ui.Warn, string(b.State))
	case b.Draft:
		state = ui.Text(ui.Faint, "draft")
	default:
		state = ui.Text(ui.Good, "open")
	}
	if b.Archived {
		state = state.Add(ui.Warn, " archived, read-only")
	}
	return state
}

// Size is the lines added and deleted.
func Size(added, deleted int) ui.Line {
	count := func(n int) string {
		if n >= 10_000 {
			return fmt.Sprintf("%dk", n/1000)
		}
		return fmt.Sprint(n)
	}
	return ui.Text(ui.Good, "+"+count(added)).Add(ui.Bad, " −"+count(deleted))
}

var reviewStateLooks = map[pr.ReviewState]struct {
	style ui.Style
	glyph string
}{
	pr.OnlyRebased:  {ui.Accent, "↻ "},
	pr.SinceChanged: {ui.Warn, "! "},
	pr.MaybeChanged: {ui.Warn, "? "},
	pr.Objected:     {ui.Bad, "✗ "},
	pr.Accepted:     {ui.Good, "✓ "},
	pr.NeedsMore:    {style: ui.Warn},
	pr.AllDismissed: {style: ui.Warn},
	pr.Awaited:      {style: ui.Faint},
	pr.Unreviewed:   {style: ui.Faint},
}

func status(s pr.ReviewStatus) ui.Line {
	look := reviewStateLooks[s.ReviewState]
	switch {
	case s.ReviewState == pr.NotRead:
		return unknown
	case s.ReviewState == pr.Awaited && s.Waited > longWait:
		look.style = ui.Warn
	}
	return ui.Text(look.style, look.glyph+s.String())
}

// ReviewCell is the one thing to know of the reviews.
func ReviewCell(p *pr.Pull, login string) ui.Line { return status(p.ReviewStatus(login, time.Now())) }

// Review says who said what, of which commit, and whether it still stands.
func Review(review pr.Review) ui.Line {
	line := ui.Text(ui.Good, "✓ ")
	switch {
	case review.Blocks():
		line = ui.Text(ui.Bad, "✗ ")
	case review.Stale() || !review.Counts():
		line = ui.Text(ui.Faint, "○ ")
	}
	line = line.Add(ui.Plain, review.Author+" "+review.Verdict.Past()).Add(ui.Faint, " "+review.Of.Head.Short())
	if review.Dismissed {
		line = line.Add(ui.Warn, " dismissed")
	}
	if review.ByReader {
		line = line.Add(ui.Faint, " (cannot write here, so it does not count)")
	}
	if review.CoAuthor {
		line = line.Add(ui.Warn, " (also wrote or pushed commits)")
	}
	if !review.Stale() {
		return line
	}
	const named = 3
	detail := "the change is the same"
	switch files := review.ChangedFiles; {
	case review.Freshness == pr.Unknown:
		detail = cmp.Or(review.Reason, "the head has moved; not compared yet")
	case len(files) > named:
		detail = strings.Join(files[:named], ", ") + fmt.Sprintf(" and %d more", len(files)-named)
	case len(files) > 0:
		detail = strings.Join(files, ", ")
	}
	staleness := status(pr.ReviewStatus{ReviewState: review.Staleness()})
	return ui.Join(line, ui.Space(2), staleness).Add(ui.Faint, ": "+detail)
}

// Glyph is a job's state.
func Glyph(state ci.State) ui.Line {
	switch state {
	case ci.Passing:
		return ui.Text(ui.Good, "✓")
	case ci.Failing:
		return ui.Text(ui.Bad, "✗")
	case ci.Cancelled:
		return ui.Text(ui.Bad, "⊘")
	case ci.Running:
		return ui.Text(ui.Warn, "●")
	case ci.Waiting:
		return ui.Text(ui.Warn, "○")
	}
	return ui.Text(ui.Faint, "−")
}

// CICell counts the jobs. A failure counts the failed ones, a run in progress the finished ones.
func CICell(s ci.Summary) ui.Line {
	var cell ui.Line
	switch s.State {
	case ci.Failing:
		cell = ui.Text(ui.Bad, fmt.Sprintf("✗ %d/%d", s.Red, s.Total))
	case ci.Running:
		cell = ui.Text(ui.Warn, fmt.Sprintf("● %d/%d", s.Total-s.Running-s.Waiting, s.Total))
	case ci.Waiting:
		cell = ui.Text(ui.Warn, "○ waiting")
	case ci.Passing:
		cell = ui.Text(ui.Good, fmt.Sprint("✓ ", s.Total))
	case ci.None:
		return ui.Text(ui.Faint, "no checks")
	default:
		return unknown
	}
	if s.Flaky > 0 {
		cell = cell.Add(ui.Warn, " flaky")
	}
	return cell
}

// Attempts draws a job's tries on this commit, if there was more than one.
func Attempts(job ci.Job) (line ui.Line) {
	const most = 8
	if len(job.Attempts) < 2 {
		return line
	}
	if len(job.Attempts) > most {
		line = ui.Text(ui.Faint, fmt.Sprintf("%d: …", len(job.Attempts)))
	}
	for _, state := range job.Attempts[max(len(job.Attempts)-most, 0):] {
		line = ui.Join(line, Glyph(state))
	}
	if job.Flaky() {
		line = line.Add(ui.Warn, " flaky")
	}
	return line
}

// FlagCell is the scan in a word.
func FlagCell(scan pr.Scan) ui.Line {
	switch level := scan.Level(); {
	case level == hidden.Danger:
		return ui.Text(ui.Alarm, "⚠ "+flagWord(scan))
	case scan.Status == pr.Partial:
		return ui.Text(ui.Warn, "? partial")
	case level == hidden.Warning:
		return ui.Text(ui.Warn, "! "+flagWord(scan))
	case scan.Status == pr.Unscanned:
		return unknown
	}
	return ui.Text(ui.Faint, "clean")
}

func flagWord(scan pr.Scan) string {
	switch class := scan.Findings[0].Class; class {
	case hidden.Invisible:
		return "hidden"
	case hidden.LookAlike:
		return "spoof"
	default:
		return class.String()
	}
}

// LevelStyle is the colour of a finding.
func LevelStyle(level hidden.Level) ui.Style {
	switch level {
	case hidden.Danger:
		return ui.Alarm
	case hidden.Warning:
		return ui.Warn
	default:
		return ui.Faint
	}
}

// Scan lists the places of hidden characters, and what was not scanned.
func Scan(scan pr.Scan, most int) (lines []ui.Line) {
	alarms := scan.Alarms()
	alarms = alarms[:min(len(alarms), most)]
	for _, finding := range alarms {
		place := ui.Text(LevelStyle(finding.Level), "⚠ "+finding.Place()+" "+finding.Codepoint())
		lines = append(lines, place.Add(ui.Plain, " "+finding.Explain()))
	}
	if more := scan.Counts[hidden.Danger] + scan.Counts[hidden.Warning] - len(alarms); more > 0 {
		lines = append(lines, ui.Text(ui.Faint, fmt.Sprintf("  and %d more", more)))
	}
	for _, gap := range scan.Gaps[:min(len(scan.Gaps), most)] {
		lines = append(lines, ui.Text(ui.Warn, "? not scanned: ").Add(ui.Plain, gap))
	}
	if more := len(scan.Gaps) - most; more > 0 {
		lines = append(lines, ui.Text(ui.Faint, fmt.Sprintf("  and %d more", more)))
	}
	switch {
	case scan.Status == pr.Unscanned:
		lines = append(lines, ui.Text(ui.Faint, "? not scanned yet"))
	case len(lines) == 0:
		lines = append(lines, ui.Text(ui.Good, "✓ ").Add(ui.Plain, "no hidden characters"))
	}
	return lines
}
