package diff

import (
	"cmp"
	"fmt"
	"strings"

	"revq/internal/rules/hidden"
)

// Git writes the file's change as git diff does.
func (f *File) Git() string {
	if f.TypeChanged() {
		return f.gitTypeChange()
	}
	return f.gitSection(f.indexLine())
}

// gitTypeChange writes a deletion and then a creation, since git cannot patch one type into another.
func (f *File) gitTypeChange() string {
	hunks, _ := Parse(f.Patch) // with none, both sides are named by their ids
	var before, after strings.Builder
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if line.Op != Add {
				before.WriteString(line.raw())
			}
			if line.Op != Delete {
				after.WriteString(line.raw())
			}
		}
	}
	deletion := File{Path: f.OldPath, OldPath: f.OldPath, Old: f.Old}
	deletion.Patch = Format(replaceAll(cmp.Or(submoduleText(f.Old), before.String()), ""))
	creation := File{Path: f.Path, OldPath: f.Path, New: f.New}
	creation.Patch = Format(replaceAll("", cmp.Or(submoduleText(f.New), after.String())))
	return deletion.gitHalf(f.Old.ID) + creation.gitHalf(f.New.ID)
}

// submoduleText is the line by which a patch shows a submodule. It is empty for any other entry.
func submoduleText(entry Entry) string {
	if entry.Mode != Submodule {
		return ""
	}
	return "Subproject commit " + string(entry.ID) + "\n"
}

// gitHalf writes the deletion or the creation of an object. If its text is not at hand, as with a
// binary, it is named by its whole id, by which git apply can find it in a clone.
func (f *File) gitHalf(id OID) string {
	if f.Patch != "" || id == BlobID("") {
		return f.gitSection(f.indexLine())
	}
	f.Binary = true
	none := OID(strings.Repeat("0", len(id)))
	return f.gitSection(fmt.Sprintf("index %s..%s", cmp.Or(f.Old.ID, none), cmp.Or(f.New.ID, none)))
}

func (f *File) gitSection(index string) string {
	before := quotePath("a/" + f.OldPath)
	after := quotePath("b/" + f.Path)
	lines := []string{"diff --git " + before + " " + after}
	switch {
	case !f.Old.Exists():
		lines = append(lines, "new file mode "+f.New.Mode.String())
		before = "/dev/null"
	case !f.New.Exists():
		lines = append(lines, "deleted file mode "+f.Old.Mode.String())
		after = "/dev/null"
	case f.ModeChanged():
		lines = append(lines, "old mode "+f.Old.Mode.String(), "new mode "+f.New.Mode.String())
	}
	if f.Renamed() {
		if f.Old.ID == f.New.ID {
			lines = append(lines, "similarity index 100%")
		}
		lines = append(lines, "rename from "+quotePath(f.OldPath), "rename to "+quotePath(f.Path))
	}
	if f.Copied {
		lines = append(lines, "copy from "+quotePath(f.OldPath), "copy to "+quotePath(f.Path))
	}
	if f.Old.ID != f.New.ID {
		lines = append(lines, index)
	}
	switch {
	case f.Binary, f.IsDecoded() && f.Patch == "":
		lines = append(lines, "Binary files "+before+" and "+after+" differ")
	case f.Patch != "":
		lines = append(lines, "--- "+endName(before), "+++ "+endName(after), strings.TrimSuffix(f.Patch, "\n"))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (f *File) indexLine() string {
	short := func(id OID) string { return (id + "0000000").Short() }
	line := "index " + short(f.Old.ID) + ".." + short(f.New.ID)
	if f.Old.Mode == f.New.Mode {
		line += " " + f.New.Mode.String()
	}
	return line
}

// endName adds the tab by which patch tools find the end of a name with spaces.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

func quotePath(path string) string {
	if hidden.Plain(path) && !strings.ContainsAny(path, "\t\"\\") {
		return path
	}
	var out strings.Builder
	for _, b := range []byte(path) {
		switch {
		case b == '"' || b == '\\':
			out.WriteString(`\` + string(b))
		case b < ' ' || b > '~':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}
