package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"revq/internal/support/termtest"
)

const (
	patience = 5 * time.Minute
	aRow     = `\w#\d+ `
	mine     = "review-requested:@me"
)

type bench struct {
	binary, dir, url, scope string
	withGH                  bool
}

func (b *bench) newHome(search string) string {
	home := must(os.MkdirTemp(b.dir, "home-"))
	must(0, os.WriteFile(filepath.Join(home, "config.yaml"), fmt.Appendf(nil, "queries: [{name: Rows, search: %q}]", search), 0o600))
	return home
}

func (b *bench) revq(home string, args ...string) *exec.Cmd {
	command := exec.Command(b.binary, append(args, "--api-url", b.url, "--config", filepath.Join(home, "config.yaml"))...)
	command.Env = termtest.Env(home)
	return command
}

func start(command *exec.Cmd) *termtest.Terminal { return must(termtest.Start(command, 160, 45)) }

// until is the time from a launch to a screen.
func until(command *exec.Cmd, pattern string) time.Duration {
	t := start(command)
	defer t.Kill()
	return must(t.Await(pattern, patience)).Sub(t.Started)
}

func gh(args ...string) *exec.Cmd {
	command := exec.Command("gh", args...)
	command.Env = append(os.Environ(), "GH_PAGER=cat", "GH_NO_UPDATE_NOTIFIER=1", "TERM=xterm-256color")
	return command
}

func (b *bench) run() {
	all := b.newHome(b.scope)
	refs := strings.Fields(string(must(b.revq(all, "list", "--limit", "0", "--no-scan", "--jq", `.[] | "\(.repo)#\(.number)"`).Output())))
	fmt.Printf("\n%d pull requests\n", len(refs))
	few := b.newHome(mine)
	first := strings.Fields(string(must(b.revq(few, "list").Output())))[0]

	report("revq --version", median(3**runs, func() time.Duration { return until(b.revq(few, "--version"), "commit") }))
	report("launch to rows, second start", median(3**runs, func() time.Duration { return until(b.revq(few), aRow) }))
	report("launch to rows, second start, all of them stored", median(3**runs, func() time.Duration { return until(b.revq(all), aRow) }))
	report("launch to rows, first start", median(*runs, func() time.Duration { return until(b.revq(b.newHome(mine)), aRow) }))
	report("all titles, first start", median(min(*runs, 3), func() time.Duration { return until(b.revq(b.newHome(b.scope)), fmt.Sprintf(`Rows %d\b`, len(refs))) }))
	b.opening(few)
	b.resting(all, len(refs))
	if b.withGH {
		compare(first, refs)
	}
}

func (b *bench) opening(home string) {
	t := start(b.revq(home))
	defer t.Kill()
	for _, tab := range [][3]string{{"open the selected pull request", "\r", "opened this"}, {"open its diff", "d", "@@ -"}, {"open its checks", "i", ` lint +\d`}} {
		report(tab[0], median(*runs, func() time.Duration {
			t.Send("j")
			time.Sleep(1500 * time.Millisecond) // a glance at the preview
			sent := t.Send(tab[1])
			took := must(t.Await(tab[2], patience)).Sub(sent)
			t.Send("q")
			must(t.Await("PULL REQUEST", patience))
			return took
		}))
	}
}

func (b *bench) resting(home string, rows int) {
	t := start(b.revq(home))
	defer t.Kill()
	must(t.Await("synced", patience))
	pressKeys(t, rows, "while rows load")
	time.Sleep(*idle / 2)
	busyBefore, _ := usage(t.Command.Process.Pid)
	time.Sleep(*idle)
	if busy, memory := usage(t.Command.Process.Pid); memory != "" {
		fmt.Printf("%-52s %8.2f %%\n%s\n", "idle CPU", 100*(busy-busyBefore).Seconds()/idle.Seconds(), memory)
	}
	pressKeys(t, rows, "later")
}

// pressKeys walks down the rows and back, twice.
func pressKeys(t *termtest.Terminal, rows int, when string) {
	var times []time.Duration
	for i := range 320 {
		row, key := i%80+2, "j"
		if i%160 >= 80 {
			row, key = 80-i%80, "k"
		}
		time.Sleep(time.Duration(30+i%9) * time.Millisecond)
		sent := t.Send(key)
		times = append(times, must(t.Await(fmt.Sprintf(` %d/%d\b`, row, rows), patience)).Sub(sent))
	}
	report("key to screen "+when+", median", percentile(times, 50))
	report("key to screen "+when+", 99th percentile", percentile(times, 99))
}

// usage reads Linux's /proc; elsewhere it gives nothing.
func usage(pid int) (busy time.Duration, memory string) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, ""
	}
	fields := strings.Fields(string(stat))
	const tick = 10 * time.Millisecond
	var lines []string
	for _, match := range regexp.MustCompile(`Vm(HWM|RSS):\s+(\d+)`).FindAllStringSubmatch(string(status), -1) {
		lines = append(lines, fmt.Sprintf("%-52s %8.1f MB", map[string]string{"HWM": "memory, peak", "RSS": "memory, at the end"}[match[1]], float64(must(strconv.Atoi(match[2])))/1000))
	}
	return time.Duration(must(strconv.Atoi(fields[13]))+must(strconv.Atoi(fields[14]))) * tick, strings.Join(lines, "\n")
}

func compare(first string, refs []string) {
	repo, number, _ := strings.Cut(first, "#")
	report("gh search prs", median(*runs, func() time.Duration {
		return until(gh("search", "prs", "--review-requested=@me", "--state=open"), `#\d+ `)
	}))
	report("gh pr diff", median(*runs, func() time.Duration { return until(gh("pr", "diff", number, "--repo", repo), `(?m)^\+`) }))
	var repos []string
	for _, ref := range refs {
		if repo, _, _ := strings.Cut(ref, "#"); !slices.Contains(repos, repo) {
			repos = append(repos, repo)
		}
	}
	report("gh pr list, over every repo in turn", median(min(*runs, 3), func() time.Duration {
		began := time.Now()
		for _, repo := range repos {
			must(gh("pr", "list", "--repo", repo, "--limit", "10000").Output())
		}
		return time.Since(began)
	}))
}
