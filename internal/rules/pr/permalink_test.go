package pr

import "testing"

func TestPermalinks(t *testing.T) {
	pull := Brief{URL: "https://git.example/a/pull/pull/7", Ref: Ref{Repo: "a/pull", Number: 7}}
	for want, link := range map[string]Permalink{
		"src/a.py":                    {Path: "src/a.py"},
		"src/a.py#L3":                 {Path: "src/a.py", First: 3, Last: 3},
		"src/a.py#L3-L9":              {Path: "src/a.py", First: 3, Last: 9},
		"README.md":                   {Path: "README.md"},
		"README.md?plain=1#L1":        {Path: "README.md", First: 1},
		"a%20b/%23%3F%25%1B%C3%A9#L2": {Path: "a b/#?%\x1bé", First: 2},
	} {
		link.RepoURL = pull.RepoURL()
		link.Commit = "abc"
		if got := link.URL(); got != "https://git.example/a/pull/blob/abc/"+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
