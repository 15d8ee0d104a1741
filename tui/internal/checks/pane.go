package checks

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"revq/internal/rules/ci"
	"revq/internal/rules/pr"
	"revq/internal/service/joblog"
	"revq/tui/internal/keys"
	"revq/tui/internal/theme"
	"revq/tui/internal/ui"
)

// drawPane tells of the selected job, in at most so many lines.
func (t *Tab) drawPane(job ci.Job, width, height int) []ui.Line {
	inner := width - 2
	state := ui.JoinWith(" · ",
		ui.Text(ui.Plain, string(job.State)), ui.Text(ui.Plain, pr.FirstLine(job.Summary)), t.drawBlame(job))
	body := state.Wrap(inner)
	if found := t.reader.of(job); job.State.Red() && found.diagnosis != nil {
		body = append(body, t.drawDiagnosis(job, found.diagnosis, inner, height-1-len(body))...)
	} else {
		body = append(body, ui.Text(ui.Faint, job.URL).Linked(job.URL))
		body = append(body, t.drawUnread(job, found.err).Wrap(inner)...)
		if notTried, ok := errors.AsType[joblog.NoLogError](found.err); ok && notTried.LooksReadable {
			body = append(body, ui.Text(ui.Plain, notTried.ConfigLine).Wrap(inner)...)
		}
	}
	title := ui.Text(ui.Bold, t.titles[job.Key()]).Linked(job.URL)
	lines := append([]ui.Line{ui.Rule(title, width)}, ui.Prefix(ui.Space(1), body)...)
	return lines[:min(len(lines), height)]
}

// drawBlame says where else the job fails, and claims of the base only what is known.
func (t *Tab) drawBlame(job ci.Job) ui.Line {
	line := ui.Text(ui.Warn, blame(job))
	if job.State == ci.Failing {
		line = ui.JoinWith("; ", line, ui.Text(ui.Plain, describeBase(job.Blame.Base.State)))
		if job.Blame.Others == 0 && job.Blame.Compared > 0 {
			others := "no such failure on " + pr.Plural(job.Blame.Compared, "other open PR")
			line = ui.JoinWith("; ", line, ui.Text(ui.Plain, others))
		}
	}
	gaps := append([]string{t.detail.CI.Problem}, t.detail.Gaps...)
	if strings.Join(gaps, "") != "" {
		line = ui.JoinWith("; ", line, ui.Text(ui.Warn, "? "+strings.TrimSpace(strings.Join(gaps, " "))))
	}
	return line
}

func describeBase(state ci.State) string {
	switch state {
	case ci.None:
		return "the base never ran this job"
	case ci.Passing:
		return "passes on the base branch"
	case ci.Cancelled:
		return "was cancelled on the base branch"
	case ci.Running, ci.Waiting:
		return "has not ended on the base branch"
	}
	return ""
}

// drawUnread says why there is no diagnosis.
func (t *Tab) drawUnread(job ci.Job, err error) ui.Line {
	notTried, isNotTried := errors.AsType[joblog.NoLogError](err)
	switch {
	case !job.State.Red():
		return ui.Line{}
	case err == nil:
		return ui.Text(ui.Faint, "Reading the log…")
	case isNotTried && notTried.LooksReadable:
		return ui.Text(ui.Faint, "Its log is not read; "+notTried.Advice)
	case isNotTried:
		return ui.Line{}
	case errors.As(err, new(joblog.TooLargeError)):
		return ui.Text(ui.Warn, "? Not read ahead: "+err.Error()+". ").Add(ui.Faint, t.host.Key(keys.Open)+" reads it.")
	}
	next := fmt.Sprintf("%s opens its link, and %s tries again.", t.host.Key(keys.Browse), t.host.Key(keys.Refresh))
	return ui.Text(ui.Warn, "? The log could not be read: "+err.Error()+". ").Add(ui.Faint, next)
}

// drawDiagnosis lists what failed, and gives the rest of the room to the first error's lines.
func (t *Tab) drawDiagnosis(job ci.Job, diagnosis *ci.Diagnosis, width, height int) []ui.Line {
	const leastForExcerpt = 4
	var lines []ui.Line
	for _, gap := range diagnosis.Gaps[:min(len(diagnosis.Gaps), 2)] {
		lines = append(lines, ui.Text(ui.Warn, "? "+gap))
	}
	if len(diagnosis.Jobs) > 0 {
		lines = append(lines, drawFailedJobs(diagnosis.Jobs, (height-len(lines))/4)...)
	}
	left := height - len(lines)
	room := max(left/2, min(left-leastForExcerpt, 3), 1)
	lines = append(lines, t.drawFailures(job, diagnosis, width, room)...)
	return append(lines, drawExcerpt(diagnosis, width, height-len(lines))...)
}

func drawFailedJobs(jobs []ci.FailedJob, room int) (lines []ui.Line) {
	if len(jobs) > room {
		names := make([]string, len(jobs))
		for i, job := range jobs {
			names[i] = job.Name
		}
		return []ui.Line{ui.Text(ui.Faint, fmt.Sprint(len(jobs), " failed: ")).Add(ui.Bold, strings.Join(names, ", "))}
	}
	for _, job := range jobs {
		lines = append(lines, ui.Text(ui.Faint, "in ").Add(ui.Bold, job.Name).Add(ui.Faint, "  "+job.Headline))
	}
	return lines
}

func (t *Tab) drawFailures(job ci.Job, diagnosis *ci.Diagnosis, width, room int) (lines []ui.Line) {
	shown := diagnosis.Failures
	if len(shown) > room || diagnosis.IsCut {
		shown = shown[:min(len(shown), max(room-1, 1))]
	}
	for _, failure := range shown {
		lines = append(lines, drawFailure(failure, t.alsoFailsOn(job, failure), width))
	}
	if more := len(diagnosis.Failures) - len(shown); diagnosis.IsCut {
		lines = append(lines, ui.Text(ui.Faint, fmt.Sprintf("  and over %d more", more)))
	} else if more > 0 {
		lines = append(lines, ui.Text(ui.Faint, fmt.Sprintf("  and %d more", more)))
	}
	return lines
}

// drawFailure cuts a name at its start, where the folders are, to leave room for the message.
func drawFailure(failure ci.Failure, also string, width int) ui.Line {
	const leastForMessage = 24
	var note ui.Line
	if also != "" {
		note = ui.Text(ui.Warn, "  "+also)
	}
	width -= note.Width() + 2
	message := ui.Text(ui.Faint, failure.Message)
	nameWidth := max(width-message.Width()-2, width/2, min(width-leastForMessage, width*2/3))
	name := ui.Code(ui.Plain, failure.Name)
	if name.Width() > nameWidth {
		name = ui.Code(ui.Plain, withoutFolders(failure.Name)).ClipMiddle(nameWidth)
	}
	return ui.Join(ui.Text(ui.Bad, "✗ "), ui.JoinWith("  ", name, message).Clip(width), note)
}

func withoutFolders(name string) string {
	file, _, _ := strings.Cut(name, "::")
	return path.Base(strings.ReplaceAll(file, `\`, "/")) + name[len(file):]
}

// alsoFailsOn says where else a failure is known from.
func (t *Tab) alsoFailsOn(job ci.Job, failure ci.Failure) string {
	const mostPulls = 2
	var places []string
	isSame := func(other ci.Failure) bool { return other.Identity() == failure.Identity() }
	onBase := t.reader.of(job.OnBase()).diagnosis
	if job.Blame.OnBase && onBase != nil && slices.ContainsFunc(onBase.Failures, isSame) {
		places = append(places, "the base")
	}
	pulls := t.reader.elsewhere[failure.Name]
	for _, number := range pulls[:min(len(pulls), mostPulls)] {
		places = append(places, fmt.Sprint("#", number))
	}
	if len(pulls) > mostPulls {
		places = append(places, fmt.Sprint(len(pulls)-mostPulls, " more"))
	}
	if len(places) == 0 {
		return ""
	}
	return "also fails on " + strings.Join(places, ", ")
}

// drawExcerpt shows more of what led to an exception or an assertion, and more of what follows another error.
func drawExcerpt(diagnosis *ci.Diagnosis, width, height int) []ui.Line {
	const mostRowsOfError = 3
	if height < 2 || diagnosis.ErrorAt >= len(diagnosis.Lines) {
		return nil
	}
	bar := ui.Text(ui.Border, "│ ")
	title := ui.Text(ui.Bad, string(diagnosis.Cause))
	errorRows := drawLogText(diagnosis.Lines[diagnosis.ErrorAt]).Break(width - bar.Width())
	errorRows = errorRows[:min(len(errorRows), mostRowsOfError, height-1)]
	if diagnosis.Cause == "" {
		title = ui.Text(ui.Faint, "no error that revq knows; this is where it ended")
	} else {
		for i, row := range errorRows {
			errorRows[i] = row.On(theme.Deleted)
		}
	}
	room := height - 1 - len(errorRows)
	before := diagnosis.Lines[:diagnosis.ErrorAt]
	after := diagnosis.Lines[diagnosis.ErrorAt+1:]
	wantedBefore := room / 3
	if diagnosis.Cause == ci.TestFailure || diagnosis.Cause == ci.Exception {
		wantedBefore = room - room/3
	}
	before = before[len(before)-min(len(before), max(wantedBefore, room-len(after))):]
	after = after[:min(len(after), room-len(before))]
	rows := slices.Concat(drawContext(before), errorRows, drawContext(after))
	return append([]ui.Line{title}, ui.Prefix(bar, rows)...)
}

func drawContext(texts []string) []ui.Line {
	lines := make([]ui.Line, len(texts))
	for i, text := range texts {
		lines[i] = drawLogText(text)
	}
	return lines
}

func drawLogText(text string) ui.Line {
	if message, isError := ci.ErrorMessage(text); isError {
		return ui.Text(ui.Bad, "Error: "+ui.Coloured(message).String())
	}
	return ui.Coloured(text)
}
