package main

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"

	"revq/internal/support/demo"
	"revq/internal/support/fakehub"
	"revq/internal/support/testrig"
)

func (s screen) output() (all string) {
	s.Look(func(_ *vt.Emulator, raw string) { all = raw })
	return all
}

func TestApprovingFromTheInbox(t *testing.T) {
	u := demoUser(t)
	s := u.open().sees(`Needs my review \d+ .* Stale reviews 3 `).press("/persian" + enter).sees("1 shown")
	s.press("\x1b[200~ay\x1b[201~").sees("not taken as keys")
	s.press("a").sees("no hidden characters(?s).*y send").press("y").sees("You approved lumen-ml/tokenkit#88")
	same(t, len(u.hub.Writes()), "1")
	same(t, u.received("APPROVED").Number, "88")
}

func TestAPasteWithNoBracketsApprovesNothing(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{Title: "Tune"}, fakehub.Files{"a.py": "x\n"}, "")
	s := u.open().sees("Tune")
	s.Send("day")
	s.sees("y was not taken").sees("y send").press("n1c").sees("Comment on")
	s.Send("one\r\ttwo\nthree")
	s.sees("three").press(ctrlS)
	same(t, u.received("comment").Body, "one\n\ttwo\nthree")
	same(t, len(u.hub.Writes()), "1")
}

func TestAHiddenCharacterIsShownAndNeedsACapitalY(t *testing.T) {
	u := demoUser(t)
	s := u.open("lumen-ml/trainer#412").sees("⚠ bidi").press("!").sees(`guest<U\+202E>`)
	s.press("a").sees("Y send").press("y").sees("needs a capital Y")
	same(t, u.hub.Writes(), "[]")
	s.press("Y")
	u.received("APPROVED")
}

func TestAPushDuringTheConfirmationPostsNothingAndKeepsTheMessage(t *testing.T) {
	u, p := onePull(t, fakehub.Pull{Title: "Tune"}, fakehub.Files{"a.py": "x\n"}, "")
	s := u.open("a/b#1").sees("no hidden").press("x").sees("y send").press("y").sees("your message").press("not yet" + ctrlS).sees("┃ not yet")
	u.hub.Do(func() { p.Push("more", nil) })
	s.press("y").sees("Nothing was posted(?s).*moved").sees("Pushed to").press("r").sees(string(p.Head.ID[:7]) + "  main")
	same(t, u.hub.Writes(), "[]")
	s.press("x").sees("┃ not yet").press("y")
	same(t, u.received("CHANGES_REQUESTED").Commit, string(p.Head.ID))
}

func TestSinceMyReview(t *testing.T) {
	u := demoUser(t)
	s := u.open().sees("Stale reviews 3 ").press("3").sees("↻ rebased").sees("! changed")
	s.press("s").sees("Only rebased since your review").press("J").sees("#405").press("s").sees(`split="train"`)
	s.press("q").sees("PULL REQUEST").press("g  a").sees("#405 left out: it has changed").press("Y").sees("Done for 1 of 2")
	same(t, u.received("APPROVED").Number, "397")
}

func TestAWholeReviewSurvivesAKill(t *testing.T) {
	u := demoUser(t)
	u.write("editor", "#!/bin/sh\necho ', from the editor' >> \"$2\"; exit 3\n")
	u.env = []string{"EDITOR=./editor --wait"}
	s := u.open("lumen-ml/trainer#418").sees("Loss spikes").press("d").sees("warmup=500").sees("assert 0.0002").sees("generated +uv.lock")
	s.press("/warmup=100" + enter + "cold side" + ctrlE).sees("your text is still here").press(ctrlS).sees("your draft · loop.py:6")
	s.press("/loss.backward" + enter + "VjS  # why?" + ctrlS).sees("loop.py:16-17")
	s.press("/Make it a float" + enter + "cAgreed" + escape).sees("your draft reply").Kill()
	s = u.open("lumen-ml/trainer#418").sees("Loss spikes").press("F").sees("Agreed").press("y")
	comments := u.received("COMMENTED").Comments
	same(t, comments[0].Body, "Agreed")
	same(t, comments[1], "{trainer/loop.py 6 0 LEFT old side\n, from the editor}")
	same(t, comments[2], "{trainer/loop.py 17 16 RIGHT ```suggestion\n        loss.backward()\n        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)  # why?\n```}")
	s.press("d").sees("suggested change").press("/Make it a float" + enter + "A").sees("Co-authored-by: jonas-w").press("y").sees("Applied 1 suggestion")
	u.received("Resolve")
}

func TestANotebookIsReadAndCommentedByCell(t *testing.T) {
	u := demoUser(t)
	s := u.open("orbitnet/zoo#57").sees("accuracy").press("d").sees("output: image changed").sees("1.2 GB → 1.3 GB").sees("loading it runs code")
	s.press("/rate = 1e-4" + enter + "cToo low?" + ctrlS).sees("your draft").press(`\`).sees(`"source"`).press("v")
	u.received("MarkViewed")
	s.press("F").sees("y send").press("y")
	same(t, u.received("COMMENTED").Comments, "[{notebooks/finetune.ipynb 13 0 RIGHT Too low?}]")
}

func TestHugeLinesAndNotebooksDoNotFreeze(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{}, fakehub.Files{
		"a.js":    strings.Repeat("é=1;", 1_000_000) + "far\u202eaway\n",
		"b.ipynb": `{"cells": [{"cell_type": "code", "source": "plot()", "outputs": [{"data": {"image/png": "` + strings.Repeat("A", 30_000_000) + `"}}]}]}`,
		"c.ipynb": `{"cells": [`,
	}, "")
	u.open("a/b#1").sees("⚠ bidi").press("!").sees(`far<U\+202E>away`).press("G").sees("image added").sees("Shown as raw JSON: malformed")
}

func TestFromRedCIToMerged(t *testing.T) {
	u := demoUser(t)
	s := u.open("orbitnet/kernels#2203").sees(`unix-cpu ✗✗✓ flaky`).sees("4 bot commands, 5 bot comments").press("R").sees(`run ci \[unix-gpu\]`).press("y")
	same(t, u.received("comment").Body, "@orbit-bot run ci [unix-gpu]")
	s.sees("Done on").sees("1 running").press("R").sees("nothing to re-run")
	u.open("lumen-ml/trainer#418").sees("Loss spikes").press("i" + enter).sees("test failure at line").sees("E +assert").press("g").sees("▸ Install")
	u.open("lumen-ml/tokenkit#93").sees("sped up").press("B").sees("changes the workflow file").sees("Y send")
	u.open("tinyinfer/runtime#1140").sees("ready to merge").press("m").sees("● squash").press("d").sees("→ delete the branch").press("y").sees("capital Y").press("Y").sees("merged")
	same(t, u.received("delete-branch").Body, "align-64")
}

func TestTheInboxSaysWhatItKnows(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{Title: "Stored row"}, nil, "")
	u.fault.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "", http.StatusInternalServerError) })))
	s := u.open().sees("failed to load")
	u.unplug()
	s.press("r").sees("You are offline")
	u.fault.Store(nil)
	s.press("r").sees("Stored row").sees("synced").press("/zzz").sees("No match").press(escape).sees("Stored row").press("6").sees("Nothing in Mine").press("q")
	<-s.Ended()
	u.unplug()
	s = u.open().sees("Stored row").sees("offline, .* old").press("c").sees("Comment on").press("later" + ctrlS).sees("1 unsent").press("O").sees("│ later")
	s.press("e").sees("Edit your").press(" on" + ctrlS).sees("waiting: ")
	u.fault.Store(nil)
	s.press("r").sees("Nothing is waiting to be sent")
	same(t, u.received("comment").Body, "later on")
}

func TestTheMouseAndSavedQueries(t *testing.T) {
	u := demoUser(t)
	s := u.open().sees(`synced(?s).*─ 1/\d+`).press("\x1b[<65;10;6M").sees(`─ 4/\d+`).press("\x1b[<0;10;5M").sees(`─ 2/\d+`)
	s.press("n").sees("Search GitHub").press("label:gpu" + enter).sees("Search 1").press("S").sees("Save it as").press("GPU" + enter).sees("Saved GPU").sees("│ GPU 1")
	holds(t, u.read(".config/revq/config.yaml"), "  - name: GPU\n    search: label:gpu\n", "name: Needs my review")
}

func TestOwnKeysCommandsAndABrokenEdit(t *testing.T) {
	const branch = "x$(touch pwned)`touch pwned`"
	u, _ := onePull(t, fakehub.Pull{Title: "Odd", Branch: branch}, nil, "keys: {copy-url: f5}\ncommands:\n  - {key: T, run: 'echo \"$REVQ_BRANCH\" | tee told; false'}\n")
	u.write("editor", "#!/bin/sh\necho 'querys: []' > \"$1\"\n")
	u.env = []string{"EDITOR=./editor"}
	s := u.open().sees("Odd").press("T").sees("touch pwned(?s).*The command failed").press(enter).sees("PULL REQUEST")
	same(t, u.read("told"), branch+"\n")
	s.press(",").sees(`old settings stay(?s).*"queries"`).press("\x1b[15~").sees("clipboard").press(":").press("help" + enter).sees("Any pull request")
	holds(t, s.output(), "\x1b]52;c;", "\x1b]8;;https://github.example/a/b/pull/1")
}

func TestTheUIShowsAStrangersTextAsText(t *testing.T) {
	s := hostilePull(t).open().sees("end-of-body").press(enter).sees("commented").press("d").sees("hidden Unicode").press("i" + enter).sees("end-of-log")
	harmless(t, s.output())
}

func TestPlainAndTinyTerminals(t *testing.T) {
	u := newUser(t, demo.New(), "theme: {ascii: true}\n")
	u.env = []string{"NO_COLOR=1"}
	s := u.open("lumen-ml/trainer#418").sees("Loss spikes").press("d|").sees("warmup=100.*warmup=500").press("a").sees("y send")
	if found := regexp.MustCompile(`\x1b\[(\d+;)*([34]\d|9\d)[;\d]*m|[^\x00-\x7f]`).FindString(s.output()); found != "" {
		t.Errorf("%q was written", found)
	}
	testrig.Must(t, s.Resize(20, 5))
	s.sees("Too small")
	testrig.Must(t, s.Resize(60, 14))
	s.sees("Approve(?s).*y send").press("\x03")
	select {
	case <-s.Ended():
	case <-time.After(patience):
		t.Fatal("ctrl+c did not quit")
	}
	s.Look(func(screen *vt.Emulator, _ string) { same(t, screen.IsAltScreen(), "false") })
}

func TestEdgesOfCommenting(t *testing.T) {
	u, p := onePull(t, fakehub.Pull{}, fakehub.Files{"a.py": "one\n\ntwo\n"}, "")
	p.Review("amy", "COMMENTED", "", fakehub.Place{Path: "a.py", Line: 3, Body: "why two"})
	s := u.open("a/b#1").sees("no hidden").press("d").sees("why two").press("/one" + enter + "S" + ctrlS).sees("You changed nothing")
	s.press("jS" + ctrlS).sees("your draft · a.py:2").press("/two" + enter + "c\tb\x1b[D").press("\x1b[200~⇥\x1b[201~").press(ctrlS).sees("2 drafts")
	s.press("F").sees("y send").press("y")
	same(t, u.received("COMMENTED").Comments, "[{a.py 2 0 RIGHT ```suggestion\n```} {a.py 3 0 RIGHT \t⇥b}]")
	s.sees("You ")
	u.hub.Do(func() { p.Push("more", fakehub.Files{"b.py": "x\n"}) })
	s.press("/why two" + enter + "X").sees("Pushed to").sees("resolved")
}

func TestCtrlCStopsACommandAndNotRevq(t *testing.T) {
	u, _ := onePull(t, fakehub.Pull{Title: "Slow"}, nil, "commands:\n  - {key: T, run: 'echo started; read never'}\n")
	u.open().sees("Slow").press("T").sees("started").press("\x03").sees("The command failed").press(enter).sees("PULL REQUEST").press("5T").sees("none is selected")
}
