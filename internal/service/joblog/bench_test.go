package joblog_test

import (
	"net/http"
	"runtime"
	"testing"

	"revq/internal/rules/ci"
	"revq/internal/service/joblog"
	. "revq/internal/support/testrig"
)

// hugeLogs gives, for each CI system, a way to serve a page as the log of a job.
var hugeLogs = map[ci.System]func(s *server, page http.HandlerFunc) joblog.Subject{
	ci.Jenkins: func(s *server, page http.HandlerFunc) joblog.Subject {
		s.pages[console] = page
		return subject(1, s.url+"/job/a/1/")
	},
	ci.Buildkite: func(s *server, page http.HandlerFunc) joblog.Subject {
		s.addBuild(failed)
		s.pages[download(0)] = page
		return subject(1, s.url+build)
	},
	ci.GitHubActions: func(s *server, page http.HandlerFunc) joblog.Subject {
		s.pages["/stored"] = page // the fake GitHub would hold the whole log in memory
		s.scene.Network.Break(func(Request, func() (*http.Response, error)) (*http.Response, error) {
			return http.Get(s.url + "/stored")
		})
		job := subject(1, "")
		job.Job.Source = ci.Actions
		job.Job.ID = 1
		return job
	},
}

// stamps are what each system puts before a line.
var stamps = map[ci.System]string{
	ci.GitHubActions: "2026-07-30T13:29:28.1941597Z ",
	ci.Buildkite:     "\x1b_bk;t=1785418168194\a",
	ci.Jenkins:       "", // its times are a plug-in's, and a log without them has the most lines
}

// BenchmarkRead100MBLog downloads, stores and indexes. It reports all the memory that the process has taken.
func BenchmarkRead100MBLog(b *testing.B) {
	const size = 100 << 20
	lines := map[string]string{
		"passes":   "tests/test_data.py::test_shard[123] \x1b[32mPASSED\x1b[0m [ 12%]\n",
		"short":    "step 1234\n",
		"commands": "g++ -O2 -Wall -Werror -Wno-error=unused -Iinclude -Ithird_party/eigen -c src/ops/conv.cc -o conv.o\n",
		"errors":   "/work/src/ops/conv.cc:128:26: error: no matching function for call to 'launch(int, float*)'\n",
		"failures": "FAILED tests/test_data.py::test_shard[123] - RuntimeError: the worker has gone away\n",
		"gtest":    "[ RUN      ] Convolution.Strided/12\n",
	}
	for system, serve := range hugeLogs {
		for name, line := range lines {
			b.Run(string(system)+"/"+name, func(b *testing.B) {
				s := newServer(b)
				job := serve(s, repeated(stamps[system]+line, size))
				b.SetBytes(size)
				for b.Loop() {
					log, err := s.Log(b.Context(), job)
					Must(b, err)
					log.Close()
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
			})
		}
	}
}
