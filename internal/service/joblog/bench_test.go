package joblog_test

import (
	"runtime"
	"testing"
)

// BenchmarkRead100MBLog downloads, stores and indexes. It reports all the memory that the process has taken.
func BenchmarkRead100MBLog(b *testing.B) {
	const size = 100 << 20
	for name, line := range map[string]string{
		"passes":   "2026-07-30T13:29:28.1941597Z tests/test_data.py::test_shard[123] \x1b[32mPASSED\x1b[0m [ 12%]\n",
		"stamped":  "\x1b_bk;t=1785418168194\aCollecting package-123 (from -r requirements.txt)\r\n",
		"short":    "step 1234\n",
		"commands": "g++ -O2 -Wall -Werror -Wno-error=unused -Iinclude -Ithird_party/eigen -c src/ops/conv.cc -o conv.o\n",
		"errors":   "/work/src/ops/conv.cc:128:26: error: no matching function for call to 'launch(int, float*)'\n",
		"failures": "FAILED tests/test_data.py::test_shard[123] - RuntimeError: the worker has gone away\n",
	} {
		b.Run(name, func(b *testing.B) {
			s := newServer(b)
			s.pages[console] = repeated(line, size)
			b.SetBytes(size)
			for b.Loop() {
				s.open("/job/a/1/").Close()
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}
