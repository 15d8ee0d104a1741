// Command bench times the real revq in a pseudo-terminal, and prints medians.
//
// By default it serves itself generated fleets. Given -api-url it uses that server, which must be on
// loopback, and also times gh, which the caller's environment must point at the same server.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"time"

	"revq/ghclient"
	"revq/internal/support/demo"
	"revq/internal/support/termtest"
)

var (
	apiURL  = flag.String("api-url", "", "a server on loopback, in place of the generated fleets")
	scope   = flag.String("scope", "", "with -api-url: the search that finds all of its pull requests, such as 'org:a org:b'")
	runs    = flag.Int("runs", 7, "runs for each median")
	latency = flag.Duration("latency", 150*time.Millisecond, "the generated fleets' delay on every request")
	screen  = flag.Bool("screen", false, "with -api-url: time only how soon the screen fills, for a server with GitHub's pace")
	idle    = flag.Duration("idle", time.Minute, "how long to watch an idle revq")
)

func main() {
	flag.Parse()
	dir := must(os.MkdirTemp("", "revq-bench-"))
	defer os.RemoveAll(dir)
	binary := must(termtest.Build(dir))
	if *apiURL != "" {
		if !must(ghclient.Locate(*apiURL)).Loopback {
			log.Panic("-api-url must be on loopback")
		}
		b := &bench{binary: binary, dir: dir, url: *apiURL, scope: *scope, withGH: true}
		if *screen {
			b.fillScreens()
		} else {
			b.run()
		}
		return
	}
	for _, pulls := range []int{100, 1000, 10_000} {
		hub := demo.Fleet(min(pulls/10, 100), pulls)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(*latency)
			hub.ServeHTTP(w, r)
		}))
		(&bench{binary: binary, dir: dir, url: server.URL, scope: "org:fleet"}).run()
		server.Close()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func percentile(times []time.Duration, rank int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*rank/100]
}

func median(count int, measure func() time.Duration) time.Duration {
	times := make([]time.Duration, count)
	for i := range times {
		times[i] = measure()
	}
	return percentile(times, 50)
}

func report(what string, took time.Duration) {
	fmt.Printf("%-52s %8.1f ms\n", what, took.Seconds()*1000)
}
