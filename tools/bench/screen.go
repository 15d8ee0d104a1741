package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	rowPattern  = regexp.MustCompile(`(?m)^.{3}(\S+#\d+) (.*)$`)
	unknownCell = regexp.MustCompile(`\s\?(\s|$)`)
)

// rowsOf maps each row of the table to its cells. The preview, under the rule, is left out.
func rowsOf(screen string) map[string]string {
	table, _, _ := strings.Cut(screen, "\n─")
	rows := map[string]string{}
	for i, match := range rowPattern.FindAllStringSubmatch(table, -1) {
		rows[fmt.Sprint(i, match[1])] = match[2]
	}
	return rows
}

// isFull reports whether a screen has 24 rows or more, each with its three signals.
func isFull(screen string) bool {
	rows := rowsOf(screen)
	return len(rows) >= 24 && !slices.ContainsFunc(slices.Collect(maps.Values(rows)), unknownCell.MatchString)
}

// fillScreens starts afresh each time, and moves about as a reviewer would.
func (b *bench) fillScreens() {
	const reading, paging = 15 * time.Second, 300 * time.Millisecond
	const config = "queries: [{name: Requested, search: %q}, {name: Red, search: %q}, {name: All, search: %q}]"
	const pageDown = "\x1b[6~"
	moves := []struct {
		name, shows string
		keys        []string
	}{
		{"a tab of every pull request", `─ 1/\d{3}`, []string{"3"}},
		{"three pages down", `─ [5-7]\d/\d{3}`, []string{pageDown, pageDown, pageDown}},
		{"three more", `─ 1[1-5]\d/\d{3}`, []string{pageDown, pageDown, pageDown}},
		{"the ci:failing tab", `─ 1/\d\d?\b`, []string{"2"}},
	}
	var titles, launches []time.Duration
	times := make([][]time.Duration, len(moves))
	for range *runs {
		home := b.newHome("")
		text := fmt.Appendf(nil, config, mine+" "+b.scope, "ci:failing "+b.scope, b.scope)
		must(0, os.WriteFile(filepath.Join(home, "config.yaml"), text, 0o600))
		t := start(b.revq(home))
		titles = append(titles, must(t.Await(aRow, patience)).Sub(t.Started))
		launches = append(launches, must(t.AwaitFunc(isFull, patience)).Sub(t.Started))
		for i, move := range moves {
			time.Sleep(reading)
			var sent time.Time
			for _, key := range move.keys {
				time.Sleep(paging)
				sent = t.Send(key)
			}
			must(t.Await(move.shows, patience))
			times[i] = append(times[i], must(t.AwaitFunc(isFull, patience)).Sub(sent))
		}
		t.Kill()
		time.Sleep(time.Minute / 2) // GitHub's limit on server time outlives the process
	}
	reportSpread("launch to titles", titles)
	reportSpread("launch to a full screen", launches)
	for i, move := range moves {
		reportSpread(move.name, times[i])
	}
}

func reportSpread(what string, times []time.Duration) {
	fmt.Printf("%-32s median %5.2f s, worst %5.2f s\n", what, percentile(times, 50).Seconds(), slices.Max(times).Seconds())
}
