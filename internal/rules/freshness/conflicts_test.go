package freshness

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
)

// conflicts names the files that conflict when head is merged into base, by revq and then by git.
func (r *repo) conflicts(base, head diff.OID) (found, gits []string) {
	r.t.Helper()
	ctx, reader := r.t.Context(), changes.NewReader(r, "")
	change, _ := reader.Compare(ctx, string(base), head)
	if err := reader.Complete(ctx, change); err != nil {
		r.t.Fatal(err)
	}
	found, err := Conflicts(ctx, reader, change, base)
	if err != nil {
		r.t.Fatal(err)
	}
	_, _ = r.try("merge", "-q", "--no-edit", string(base))
	return found, strings.Fields(r.git("diff", "--name-only", "--diff-filter=U"))
}

func TestEachKindOfConflictIsNamedAsByGit(t *testing.T) {
	r := newRepo(t)
	for _, name := range []string{"same-line", "apart", "deleted", "moved", "alike"} {
		r.write(name, numbered(name, 20))
	}
	r.write("binary", "\x00a")
	origin := r.commit()
	editAll := func(who string) {
		r.write("same-line", who+"\n"+r.read("same-line"))
		r.write("moved", who+"\n"+r.read("moved"))
		r.write("alike", "both\n"+r.read("alike"))
		r.write("added", who+"\n")
		r.write("binary", "\x00"+who)
	}
	editAll("base")
	r.write("apart", "top\n"+r.read("apart"))
	r.remove("deleted")
	r.move("moved", "moved-here")
	base := r.commit()
	r.git("checkout", "-q", string(origin))
	editAll("own")
	r.write("apart", r.read("apart")+"bottom\n")
	r.write("deleted", r.read("deleted")+"bottom\n")

	found, gits := r.conflicts(base, r.commit())
	want := []string{"added", "binary", "deleted", "moved-here", "same-line"}
	if !slices.Equal(found, want) || !slices.Equal(gits, want) {
		t.Errorf("revq finds %q and git %q, want %q", found, gits, want)
	}
}

func TestConflictsAgainstGit(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs no code concurrently")
	}
	for seed := range uint64(20) {
		s := &story{repo: newRepo(t), rand: rand.New(rand.NewPCG(seed, 11))}
		for i := range 3 {
			s.paths = append(s.paths, fmt.Sprintf("pkg/file%d.py", i))
			s.write(s.paths[i], numbered(fmt.Sprint("f", i), 20))
		}
		origin := s.commit()
		s.scribble("base", 6)
		base := s.commit()
		s.git("checkout", "-q", string(origin))
		s.scribble("own", 6)
		found, gits := s.conflicts(base, s.commit())
		// Of a file that the two sides renamed apart, git lists all three names.
		isAmongGits := !slices.ContainsFunc(found, func(path string) bool { return !slices.Contains(gits, path) })
		isNamed := func(path string) bool {
			stem, _, _ := strings.Cut(path, ".py")
			return slices.ContainsFunc(found, func(other string) bool { return strings.HasPrefix(other, stem) })
		}
		if !isAmongGits || slices.ContainsFunc(gits, func(path string) bool { return !isNamed(path) }) {
			t.Errorf("seed %d: revq finds %q, and git %q", seed, found, gits)
		}
	}
}
