package content_test

import (
	"testing"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/internal/support/fakehub"
	. "revq/internal/support/testrig"
)

func TestBlameIsStoredOnlyOnceItIsRead(t *testing.T) {
	s := NewScene(t, "a/b")
	s.Pull.Push("Mend", fakehub.Files{"a.py": "one\n2\nthree\n"})
	d := s.Detail()
	s.Network.Break(forbidden)
	_, err := s.Content.Blame(t.Context(), linkTo(d, "a.py", 2, 2))
	Says(t, err, "not for you")

	s.Network.Break(nil)
	found, err := s.Content.Blame(t.Context(), linkTo(d, "a.py", 2, 2))
	Must(t, err)
	if found.Headline != "Mend" {
		t.Errorf("got %+v", found)
	}
	s.Network.Break(forbidden)
	_, err = s.Content.Blame(t.Context(), linkTo(d, "a.py", 4, 4))
	Says(t, err, "names no commit for a.py:4")
}

func TestTheOpenPullOfACommitIsAskedAboutAgain(t *testing.T) {
	s := NewScene(t, "a/b")
	for _, want := range []pr.State{pr.Open, pr.Merged} {
		pull, err := s.Content.PullOf(t.Context(), "a/b", s.Pull.Head.ID)
		Must(t, err)
		if pull == nil || pull.State != want {
			t.Fatalf("got %+v, want one that is %s", pull, want)
		}
		s.Pull.MarkMerged("dev")
	}
}

func TestAReplayedLineIsFoundInTheFirstCommitThatHasIt(t *testing.T) {
	s := NewScene(t, "a/b")
	earlier := s.Pull.Head.ID
	const now = "zero\none\nthree\n"
	s.Pull.Push("Mend", fakehub.Files{"a.py": now})
	d := s.Detail()
	file := &diff.File{New: entryOf(now), Patch: "@@ -1,4 +1,3 @@\n zero\n one\n-two\n three\n"}
	found, err := s.Content.FindReplayed(t.Context(), file, linkTo(d, "a.py", 3, 3), d.Head, earlier)
	Must(t, err)
	if found.Commit != earlier || found.First != 2 {
		t.Errorf("got %+v", found)
	}
	_, err = s.Content.FindReplayed(t.Context(), file, linkTo(d, "a.py", 3, 3), d.Head)
	Says(t, err, "no commit was found")
}

// threadOnLineTwo is on the scene's file, at its present head.
func threadOnLineTwo(s *Scene) pr.Thread {
	return pr.Thread{Commit: s.Pull.Head.ID, Original: pr.Anchor{Path: "a.py", Side: pr.Right, Line: 2}}
}

func TestAThreadIsTracedToTheHead(t *testing.T) {
	for name, c := range map[string]struct {
		push fakehub.Files
		fate diff.Fate
		path string
	}{
		"edited":  {fakehub.Files{"a.py": "one\n2\nthree\n"}, diff.Rewritten, "a.py"},
		"renamed": {fakehub.Files{"a.py": fakehub.Deleted, "b.py": "one\ntwo\nthree\n"}, diff.Untouched, "b.py"},
		"deleted": {fakehub.Files{"a.py": fakehub.Deleted}, diff.Removed, ""},
	} {
		s := NewScene(t, "a/b")
		thread := threadOnLineTwo(s)
		s.Pull.Push("Mend", c.push)
		trace, err := s.Content.TraceThread(t.Context(), s.Detail().Brief, thread)
		Must(t, err)
		if trace.Fate != c.fate || trace.Path != c.path {
			t.Errorf("%s: got %+v", name, trace)
		}
	}
}

func TestAThreadThatCannotBeTracedSaysWhy(t *testing.T) {
	s := NewScene(t, "a/b")
	d := s.Detail()
	for _, c := range []struct {
		spoil func(*pr.Thread)
		want  string
	}{
		{func(thread *pr.Thread) { thread.Original.Path = "b.py" }, "no longer has the commit"},
		{func(thread *pr.Thread) { thread.Original.Side = pr.Left }, "lines of the base"},
		{func(thread *pr.Thread) { thread.Original.Line = 4 }, "no such lines"},
	} {
		thread := threadOnLineTwo(s)
		c.spoil(&thread)
		_, err := s.Content.TraceThread(t.Context(), d.Brief, thread)
		Says(t, err, c.want)
	}
	s.Network.Break(forbidden)
	_, err := s.Content.TraceThread(t.Context(), d.Brief, pr.Thread{Original: threadOnLineTwo(s).Original})
	Says(t, err, "no longer has the commit")
}
