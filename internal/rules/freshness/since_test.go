package freshness

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

var oracleCases = flag.Int("cases", 60, "how many rebases to hold against git")

func numbered(name string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s_%d = %d\n", name, i, i)
	}
	return text.String()
}

func TestWhatChangedSinceTheReview(t *testing.T) {
	type step func(*repo)
	edit := func(path, old, with string) step { return func(r *repo) { r.replace(path, old, with) } }
	own, upstream := edit("a.py", "a_5 = 5", "a_5 = 50"), edit("a.py", "a_8 = 8", "a_8 = 80")
	stack := func(r *repo) { own(r); r.commit(); r.replace("a.py", "a_5 = 50", "a_5 = 500") }
	flood := func(r *repo) {
		r.fileCap = 5
		for i := range 20 {
			r.write(fmt.Sprintf("a%d/new.py", i), fmt.Sprint(i))
		}
	}
	for name, c := range map[string]struct {
		reviewed, base, slipped step
		resolve                 string
		want                    string
	}{
		"the base changed the context":  {reviewed: own, base: upstream},
		"CRLF and no final newline":     {reviewed: edit("dos.txt", "last", "end"), base: edit("dos.txt", "first", "start")},
		"renamed by the base":           {reviewed: own, base: func(r *repo) { upstream(r); r.move("a.py", "lib/b.py") }},
		"renamed by the author":         {reviewed: func(r *repo) { own(r); r.move("a.py", "c.py") }, base: upstream},
		"renamed in a flood of files":   {reviewed: own, base: func(r *repo) { flood(r); upstream(r); r.move("a.py", "z/b.py") }},
		"a flood in the pull request":   {reviewed: flood, base: upstream, slipped: edit("a9/new.py", "9", "x"), want: "a9/new.py -9 +x"},
		"the base made the same change": {reviewed: func(r *repo) { own(r); r.write("n.py", "n\n") }, base: own},
		"its first commit landed":       {reviewed: stack, base: func(r *repo) { own(r); upstream(r) }, resolve: "theirs"},
		"its first commit landed, in another form": {reviewed: stack, base: edit("a.py", "a_5 = 5", "a_5 = 7"), resolve: "theirs",
			want: "a.py conflict -<<<<<<< conflict: on the new base -a_5 = 7 -======= ->>>>>>> conflict: as reviewed"},
		"its first commit landed, and the second was dropped": {reviewed: stack, base: own, slipped: edit("a.py", "= 500", "= 50"), want: "a.py -a_5 = 500 +a_5 = 50"},
		"both added a file, a line apart": {reviewed: func(r *repo) { r.write("n.py", numbered("n", 9)) }, resolve: "ours",
			base: func(r *repo) { r.write("n.py", numbered("n", 9)); r.replace("n.py", "= 4", "= 0") },
			want: "n.py conflict -<<<<<<< conflict: on the new base -======= -n_4 = 4 ->>>>>>> conflict: as reviewed"},
		"renamed since":              {reviewed: own, base: upstream, slipped: func(r *repo) { r.move("a.py", "c.py") }, want: "a.py>c.py"},
		"a file dropped":             {reviewed: func(r *repo) { own(r); r.write("t.py", "t\n") }, base: upstream, slipped: func(r *repo) { r.remove("t.py") }, want: "t.py -t"},
		"a deletion undone":          {reviewed: func(r *repo) { r.remove("one.txt") }, base: upstream, slipped: func(r *repo) { r.write("one.txt", "one\n") }, want: "one.txt +one"},
		"the base's change reverted": {reviewed: own, base: upstream, slipped: edit("a.py", "a_8 = 80", "a_8 = 8"), want: "a.py -a_8 = 80 +a_8 = 8"},
		"a binary swapped":           {reviewed: func(r *repo) { r.write("w.bin", "\x001") }, base: upstream, slipped: func(r *repo) { r.write("w.bin", "\x002") }, want: "w.bin"},
		"made executable":            {reviewed: own, base: upstream, slipped: func(r *repo) { _ = os.Chmod(filepath.Join(r.dir, "a.py"), 0o700) }, want: "a.py"},
		"a conflict, won by the author": {reviewed: own, base: func(r *repo) { upstream(r); edit("a.py", "a_5 = 5", "a_5 = 7")(r) }, resolve: "theirs",
			want: "a.py conflict -<<<<<<< conflict: on the new base -a_5 = 7 -======= ->>>>>>> conflict: as reviewed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.write("a.py", numbered("a", 20))
			r.write("one.txt", "one\n")
			r.write("dos.txt", "first\r\nb\r\nc\r\nlast")
			origin := r.commit()
			c.base(r)
			base := r.commit()
			r.git("checkout", "-q", string(origin))
			c.reviewed(r)
			reviewed := r.commit()
			r.git("rebase", "-q", "-X", map[bool]string{true: "patience", false: c.resolve}[c.resolve == ""], string(base))
			if c.slipped != nil {
				c.slipped(r)
			}
			since, err := r.since(base, reviewed, r.commit())
			if err != nil || describe(since) != c.want {
				t.Fatalf("got %q (%v), want %q", describe(since), err, c.want)
			}
		})
	}
}

func TestARenameThatOnlyTheNewListingFinds(t *testing.T) {
	old, edited := diff.Entry{ID: "old", Mode: diff.Regular}, diff.Entry{ID: "new", Mode: diff.Regular}
	then := &diff.Set{Files: []diff.File{{Path: "a", OldPath: "a", Old: old}, {Path: "b", OldPath: "b", New: edited}}}
	got := withRenamesOf(&diff.Set{Files: []diff.File{{Path: "b", OldPath: "a"}}}, then)
	if describe(got) != "a>b" || got.Files[0].Old != old || got.Files[0].New != edited || len(then.Files) != 2 {
		t.Errorf("got %+v", got)
	}
}

func describe(set *diff.Set) string {
	var words []string
	for i := 0; set != nil && i < len(set.Files); i++ {
		file := set.Files[i]
		words = append(words, map[bool]string{true: file.OldPath + ">"}[file.Renamed()]+file.Path+map[bool]string{true: " conflict"}[file.Conflict])
		for line := range strings.Lines(file.Patch) {
			if line[0] == '+' || line[0] == '-' {
				words = append(words, strings.TrimSpace(line))
			}
		}
	}
	return strings.Join(words, " ")
}

// story is one random history. Its files repeat themselves, as code does, so that diffs are ambiguous.
type story struct {
	*repo
	rand  *rand.Rand
	paths []string
}

const twin = "    a = load()\n    b = 2\n    check(x)\n    c = 3\n    return x\n\n"

func (s *story) scribble(who string, times int) {
	for range times {
		path := s.paths[s.rand.IntN(len(s.paths))]
		lines := slices.Collect(strings.Lines(s.read(path)))
		if len(lines) < 5 {
			continue
		}
		at, fresh := s.rand.IntN(len(lines)), fmt.Sprintf("    %s_%d = 1\n", who, s.rand.IntN(1e6))
		switch kind := s.rand.IntN(20); {
		case kind == 0:
			s.move(path, path+"."+who)
			continue
		case kind == 1:
			s.write(path+"-new-"+who, fresh)
		case kind == 2:
			lines = slices.Insert(lines, at, "\n")
		case kind < 8:
			lines = slices.Insert(lines, at, fresh)
		case kind < 12:
			lines = slices.Delete(lines, at, at+1)
		default:
			lines[at] = fresh
		}
		s.write(path, strings.Join(lines, ""))
	}
}

// slip makes one of the edits that a look at the patch is apt to miss.
func (s *story) slip(origin diff.OID) {
	paths := strings.Fields(s.git("ls-files"))
	path := paths[s.rand.IntN(len(paths))]
	switch text := s.read(path); s.rand.IntN(4) {
	case 0:
		at := s.rand.IntN(len(text))
		s.write(path, text[:at]+"7"+text[at+1:])
	case 1:
		s.replace(path, "    ", "     ")
	case 2: // the reviewed removal of a check, moved to a block that looks the same
		s.write("twins.py", "def first():\n"+twin+"def second():\n"+strings.Replace(twin, "    check(x)\n", "", 1))
	default:
		_, _ = s.try("checkout", string(origin), "--", path) // quietly reverts the base, or the change itself
	}
}

type truth uint8

const (
	clean truth = iota
	slipped
	conflicted
)

func (s *story) tell() (base, reviewed, head diff.OID, what truth) {
	for i := range 3 {
		s.paths = append(s.paths, fmt.Sprintf("pkg%d/file%d.py", i%2, i))
		s.write(s.paths[i], numbered(fmt.Sprint("f", i), 15)+strings.Repeat("def f():\n"+twin, 3)+numbered(fmt.Sprint("g", i), 25))
	}
	s.write("twins.py", "def first():\n"+twin+"def second():\n"+twin)
	origin := s.commit()
	s.scribble("base", 1+s.rand.IntN(6))
	base = s.commit()
	s.git("checkout", "-q", string(origin))
	s.replace("twins.py", "    check(x)\n", "")
	s.commit()
	s.scribble("own", 1+s.rand.IntN(4))
	reviewed = s.commit()
	if _, conflict := s.try("merge", "-q", "--no-edit", string(base)); conflict != nil {
		_, _ = s.try("checkout", []string{"--ours", "--theirs"}[s.rand.IntN(2)], ".")
		return base, reviewed, s.commit(), conflicted
	}
	switch s.rand.IntN(3) {
	case 0: // the merge stays
	case 1:
		s.git("reset", "-q", "--soft", string(base))
		s.commit()
	default:
		s.git("reset", "-q", "--hard", string(reviewed))
		s.git("rebase", "-q", string(base))
	}
	if s.rand.IntN(2) == 0 {
		s.slip(origin)
		if s.git("status", "--porcelain") != "" {
			return base, reviewed, s.commit("--amend"), slipped
		}
	}
	return base, reviewed, s.head(), clean
}

// Git is the oracle: a head is a pure rebase if and only if git made it with no conflict and nothing was slipped in.
func TestAgainstGit(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs no code concurrently")
	}
	var seen, calledRebased [conflicted + 1]int
	for seed := range uint64(*oracleCases) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := &story{repo: newRepo(t), rand: rand.New(rand.NewPCG(seed, 7))}
			if seed%5 == 0 {
				s.fileCap = 1
			}
			base, reviewed, head, what := s.tell()
			since, err := s.since(base, reviewed, head)
			seen[what]++
			if err == nil && len(since.Files) == 0 {
				calledRebased[what]++
				if what != clean {
					t.Errorf("a false rebased (%d)", what)
				}
			}
		})
	}
	t.Logf("called rebased: %d of %d clean, %d of %d with an edit slipped in, %d of %d with a conflict",
		calledRebased[clean], seen[clean], calledRebased[slipped], seen[slipped], calledRebased[conflicted], seen[conflicted])
	if calledRebased[clean]*100 < seen[clean]*98 {
		t.Error("under 98% of clean rebases were recognised")
	}
}
