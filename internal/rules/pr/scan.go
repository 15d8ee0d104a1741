package pr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/hidden"
)

// ScanStatus says how much of a pull request was scanned.
type ScanStatus uint8

// The statuses.
const (
	Unscanned ScanStatus = iota
	Partial
	Complete
)

func (s ScanStatus) String() string {
	switch s {
	case Partial:
		return "partial"
	case Complete:
		return "complete"
	}
	return "unscanned"
}

// Where is the part of a pull request that holds a finding.
type Where string

// The parts.
const (
	InLine   Where = "line"
	InPath   Where = "path"
	InTitle  Where = "title"
	InBranch Where = "branch"
)

// Finding is a flagged character and its place.
type Finding struct {
	hidden.Mark
	Where Where
	Path  string `json:",omitempty"`
	Line  int    `json:",omitempty"`
}

// Place writes where the finding is, as train.py:41:17.
func (f Finding) Place() string {
	switch f.Where {
	case InLine:
		return fmt.Sprintf("%s:%d:%d", f.Path, f.Line, f.Column)
	case InPath:
		return fmt.Sprintf("the name of %s, column %d", f.Path, f.Column)
	}
	return fmt.Sprintf("the %s, column %d", f.Where, f.Column)
}

func (f Finding) String() string { return f.Place() + " " + f.Codepoint() + " " + f.Explain() }

// Scan is the result of looking for hidden Unicode.
type Scan struct {
	Status   ScanStatus
	Counts   [hidden.Danger + 1]int `json:",omitzero"`  // by level, listed or not
	Findings []Finding              `json:",omitempty"` // worst first
	Gaps     []string               `json:",omitempty"` // what was not scanned, and why
	Retry    bool                   `json:",omitempty"` // another try may close a gap
}

// MaxFindings is how many findings of each level are listed. The rest are counted.
const MaxFindings = 1000

// IsDue reports whether scanning is still worth a try.
func (s Scan) IsDue() bool { return s.Status == Unscanned || s.Retry }

// Level is that of the worst finding.
func (s Scan) Level() hidden.Level {
	level := hidden.Danger
	for level > hidden.None && s.Counts[level] == 0 {
		level--
	}
	return level
}

// Omitted is the number of findings that are counted and not listed.
func (s Scan) Omitted() int {
	return s.Counts[hidden.Note] + s.Counts[hidden.Warning] + s.Counts[hidden.Danger] - len(s.Findings)
}

// Alarms lists the findings above a note.
func (s Scan) Alarms() []Finding {
	if notes := slices.IndexFunc(s.Findings, func(f Finding) bool { return f.Level == hidden.Note }); notes >= 0 {
		return s.Findings[:notes]
	}
	return s.Findings
}

// Safe reports whether an approval or a merge may go ahead without a second thought.
func (s Scan) Safe() bool { return s.Status == Complete && s.Level() < hidden.Danger }

// Guard refuses what is not Safe.
func (s Scan) Guard() error {
	switch {
	case s.Safe():
		return nil
	case s.Level() == hidden.Danger:
		return Refuse("hidden Unicode at %s (%s in all); look at it, then pass --allow-hidden",
			s.Findings[0], Plural(s.Counts[hidden.Danger], "danger"))
	}
	reason := cmp.Or(strings.Join(s.Gaps, "; "), "it has not run")
	return Refuse("the scan for hidden Unicode is not complete (%s); try again, or pass --allow-hidden", reason)
}

// ForRow keeps as much as a row needs.
func (s Scan) ForRow() Scan {
	const listed = 4
	s.Findings = slices.Clone(s.Findings[:min(len(s.Findings), listed)])
	if more := len(s.Gaps) - listed; more > 1 {
		s.Gaps = append(slices.Clone(s.Gaps[:listed]), "and "+Plural(more, "more file"))
	}
	return s
}

// add counts a finding, and lists it if there is room.
func (s *Scan) add(finding Finding) {
	s.Counts[finding.Level]++
	if s.Counts[finding.Level] <= MaxFindings {
		s.Findings = append(s.Findings, finding)
	}
}

// addName scans a name as code. The space keeps a final CR from passing as a line ending.
func (s *Scan) addName(place Finding, name string) {
	if strings.HasSuffix(name, "\r") {
		name += " "
	}
	for mark := range hidden.Marks(name, hidden.Code) {
		place.Mark = mark
		s.add(place)
	}
}

func (s *Scan) sort() {
	slices.SortStableFunc(s.Findings, func(a, b Finding) int { return cmp.Compare(b.Level, a.Level) })
}

// WithNames adds the findings of the title and the branch name to a scan of the files.
func (s Scan) WithNames(b Brief) Scan {
	s.Findings = slices.Clone(s.Findings)
	s.addName(Finding{Where: InTitle}, b.Title)
	s.addName(Finding{Where: InBranch}, b.Branch)
	s.sort()
	return s
}

// ScanFiles judges the added lines and the new file names of a change.
func ScanFiles(changes *diff.Set) Scan {
	scan := Scan{Status: Complete}
	for i := range changes.Files {
		if file := &changes.Files[i]; file.New.Exists() {
			scan.addFile(file)
		}
	}
	if changes.Cut {
		scan.Gaps = append(scan.Gaps, fmt.Sprintf("the files past the first %d", len(changes.Files)))
	}
	if len(scan.Gaps) > 0 {
		scan.Status = Partial
	}
	scan.sort()
	return scan
}

func (s *Scan) addFile(file *diff.File) {
	s.addName(Finding{Where: InPath, Path: file.Path}, file.Path)
	var hunks []diff.Hunk
	var err error
	for line := range strings.SplitSeq(file.Patch, "\n") {
		if !hidden.Plain(line) { // most patches have no such line, and need no parsing
			hunks, err = diff.Parse(file.Patch)
			break
		}
	}
	switch {
	case err != nil:
		s.Gaps = append(s.Gaps, file.Path+": "+err.Error())
	case file.Gap != "":
		s.Gaps = append(s.Gaps, file.Path+": "+file.Gap)
	case file.Binary && file.IsSource():
		s.Gaps = append(s.Gaps, file.Path+": a NUL byte makes this source file pass for binary")
	}
	content := hidden.ContentOf(file.Path)
	isData := len(hunks) > 0 && file.Kind() == diff.Data
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if line.Op != diff.Add || hidden.Plain(line.Text) {
				continue
			}
			for mark := range hidden.Marks(line.Text, content) {
				if !isData || !isUsualInData(mark) {
					s.add(Finding{Mark: mark, Where: InLine, Path: file.Path, Line: line.New})
				}
			}
		}
	}
}

// isUsualInData is true of what makes a file data. The rest still counts, since code can be padded to pass for data.
func isUsualInData(mark hidden.Mark) bool {
	isByte := mark.Class == hidden.Control || mark.Class == hidden.InvalidByte
	return isByte && mark.Level < hidden.Danger
}
