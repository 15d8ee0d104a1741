package freshness

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
)

// repo is real git, behind the interface that GitHub stands behind.
type repo struct {
	t       testing.TB
	dir     string
	fileCap int // at which a comparison is cut, as GitHub's is at 300
}

func newRepo(t testing.TB) *repo {
	r := &repo{t: t, dir: t.TempDir(), fileCap: 300}
	r.git("init", "-q", "-b", "main")
	return r
}

func (r *repo) try(args ...string) (string, error) {
	command := exec.Command("git", append([]string{"-C", r.dir, "-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true")
	out, err := command.Output()
	return string(out), err
}

func (r *repo) git(args ...string) string {
	r.t.Helper()
	out, err := r.try(args...)
	if failure := new(exec.ExitError); errors.As(err, &failure) {
		r.t.Fatalf("git %v: %s%s", args, out, failure.Stderr)
	} else if err != nil {
		r.t.Fatal(err)
	}
	return strings.TrimSpace(out)
}

func (r *repo) read(path string) string {
	content, _ := os.ReadFile(filepath.Join(r.dir, path))
	return string(content)
}

func (r *repo) write(path, content string) {
	path = filepath.Join(r.dir, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *repo) remove(path string) { _ = os.Remove(filepath.Join(r.dir, path)) }

func (r *repo) move(from, to string) {
	r.write(to, r.read(from))
	r.remove(from)
}

func (r *repo) replace(path, old, with string) {
	r.write(path, strings.Replace(r.read(path), old, with, 1))
}

func (r *repo) commit(flags ...string) diff.OID {
	r.git("add", "-A")
	r.git(append([]string{"commit", "-q", "--allow-empty", "-m", "change"}, flags...)...)
	return r.head()
}

func (r *repo) head() diff.OID { return diff.OID(r.git("rev-parse", "HEAD")) }

func (r *repo) Compare(_ context.Context, _, base string, head diff.OID) (*diff.Set, error) {
	set := &diff.Set{From: diff.OID(r.git("merge-base", base, string(head))), To: head}
	for line := range strings.Lines(r.git("diff", "-M", "--name-status", string(set.From), string(head))) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		set.Cut = len(set.Files) == r.fileCap
		if set.Cut {
			break
		}
		set.Files = append(set.Files, diff.File{OldPath: fields[1], Path: fields[len(fields)-1]})
	}
	return set, nil
}

func (r *repo) Steps(_ context.Context, _ string, from, to diff.OID) (steps []diff.OID, _ error) {
	for line := range strings.Lines(r.git("rev-list", "--reverse", "--parents", string(from+".."+to))) {
		commitAndParents := strings.Fields(line)
		if len(commitAndParents) != 2 {
			return nil, nil
		}
		steps = append(steps, diff.OID(commitAndParents[0]))
	}
	return steps, nil
}

func (r *repo) Trees(_ context.Context, _ string, folders []diff.Folder) (map[diff.Folder]diff.Tree, error) {
	trees := map[diff.Folder]diff.Tree{}
	for _, folder := range folders {
		listing, absent := r.try("ls-tree", string(folder.Commit)+":"+folder.Path)
		if absent != nil {
			continue
		}
		trees[folder] = diff.Tree{}
		for line := range strings.Lines(listing) {
			fields := strings.Fields(line)
			mode, _ := strconv.ParseUint(fields[0], 8, 32)
			trees[folder][fields[3]] = diff.Entry{ID: diff.OID(fields[2]), Mode: diff.Mode(mode)}
		}
	}
	return trees, nil
}

func (r *repo) Blobs(_ context.Context, _ string, ids []diff.OID) (map[diff.OID]diff.Blob, error) {
	blobs := map[diff.OID]diff.Blob{}
	for _, id := range ids {
		if content, absent := r.try("cat-file", "blob", string(id)); absent == nil {
			blobs[id] = diff.BlobOf(content)
		}
	}
	return blobs, nil
}

func (r *repo) Bytes(_ context.Context, _ string, sizes map[diff.OID]int64) (map[diff.OID]string, error) {
	contents := map[diff.OID]string{}
	for id := range sizes {
		content, err := r.try("cat-file", "blob", string(id))
		if err != nil {
			return contents, err
		}
		contents[id] = content
	}
	return contents, nil
}

// since is what revq would show between two heads of a pull request into base.
func (r *repo) since(base, reviewed, head diff.OID) (*diff.Set, error) {
	ctx, reader := r.t.Context(), changes.NewReader(r, "")
	then, _ := reader.Compare(ctx, string(base), reviewed)
	now, _ := reader.Compare(ctx, string(base), head)
	if err := errors.Join(reader.Complete(ctx, then), reader.Complete(ctx, now)); err != nil {
		return nil, err
	}
	return Since(ctx, reader, then, now)
}
