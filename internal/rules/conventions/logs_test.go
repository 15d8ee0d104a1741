package conventions

import (
	"strings"
	"testing"

	"revq/internal/rules/ci"
)

func TestWhichOriginsCanBeNamed(t *testing.T) {
	for origin, problem := range map[string]string{
		"https://CI.example.org:443/": "",
		"http://127.0.0.1:8080":       "",
		"http://localhost:8080":       "",
		"http://ci.example.org":       "https://",
		"http://10.0.0.1":             "https://",
		"ci.example.org":              "one server",
		"https://*.example.org":       "one server",
		"https://ci.example.org/ci":   "no path",
		"https://me:pw@example.org":   "no login",
	} {
		err := Convention{Repo: "a/b", Logs: []LogSource{{ci.Jenkins, origin}}}.Check()
		if (err == nil) != (problem == "") || (err != nil && !strings.Contains(err.Problem, problem)) {
			t.Errorf("%s: got %v, want %q", origin, err, problem)
		}
	}
	if (Convention{Repo: "a/b", Logs: []LogSource{{"travis", "https://example.org"}}}).Check() == nil {
		t.Error("an unknown kind was taken")
	}
}
