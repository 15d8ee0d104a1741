package store

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"revq/internal/rules/diff"
)

var (
	blobs = Table[diff.Blob]{Name: "blob", Exact: true}
	sets  = Table[*diff.Set]{Name: "set", Exact: true}
)

func randomBytes(size int) string {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(content)
	return string(content)
}

func TestAValueOfAnyNumberOfPartsReadsBackExactly(t *testing.T) {
	s, _ := signedIn(t, newDirs(t))
	// Each replaces the one before, so parts that are left over would show.
	for _, size := range []int{3 * partSize, 0, partSize + 1, 1, partSize - 1} {
		want := map[string]diff.Blob{
			"b": {Text: randomBytes(size), Size: int64(size)},
			"a": {Text: randomBytes(size + 7)},
		}
		blobs.PutAll(s, want)
		if got := blobs.GetAll(s, []string{"b", "absent", "a"}); !reflect.DeepEqual(got, want) {
			t.Errorf("blobs of %d bytes came back altered", size)
		}
	}
}

func TestASetKeepsEachPatchWithItsFile(t *testing.T) {
	s, _ := signedIn(t, newDirs(t))
	for _, want := range []*diff.Set{
		{},
		{To: "head", Files: []diff.File{{Path: "a", Patch: "caf\xe9"}, {Path: "b"}, {Path: "c", Patch: "+c\n"}}},
	} {
		sets.Put(s, "k", want)
		if got, _ := sets.Get(s, "k"); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAValueWithAPartLostOrAlteredIsAbsent(t *testing.T) {
	s, _ := signedIn(t, newDirs(t))
	for _, damage := range []string{
		"DELETE FROM entries WHERE part = 0",
		"DELETE FROM entries WHERE part = 1",
		"UPDATE entries SET value = zeroblob(length(value)) WHERE part = 1",
		"UPDATE entries SET size = -1",
	} {
		blobs.Put(s, "k", diff.Blob{Text: randomBytes(2 * partSize)})
		_, err := s.current.Load().cache.database().Exec(damage)
		must(t, err)
		if _, found := blobs.Get(s, "k"); found {
			t.Errorf("found after %s", damage)
		}
	}
}

func TestALongTextIsStoredWithNoCopy(t *testing.T) {
	s, _ := signedIn(t, newDirs(t))
	blobs.Put(s, "first", diff.Blob{}) // opens the file
	text := strings.Repeat("x", 4<<20)
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	blobs.Put(s, "k", diff.Blob{Text: text})
	runtime.ReadMemStats(&end)
	if allocated := end.TotalAlloc - start.TotalAlloc; allocated > uint64(len(text)/2) {
		t.Errorf("%d bytes were allocated to store %d", allocated, len(text))
	}
}

func TestASharedValueIsReadOnceWhileItIsInUse(t *testing.T) {
	s, _ := signedIn(t, newDirs(t))
	shared := SharedTable[diff.Set](sets)
	sets.Put(s, "k", &diff.Set{To: "head"})
	first, _ := shared.Get(s, "k")
	if second, _ := shared.Get(s, "k"); first == nil || first != second {
		t.Errorf("got %p, then %p", first, second)
	}

	sets.Put(s, "k", &diff.Set{To: "on disk"})
	runtime.GC()
	if got, _ := shared.Get(s, "k"); got.To != "on disk" {
		t.Error("a value that nobody uses was kept in memory")
	}
}
