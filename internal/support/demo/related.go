package demo

import (
	"time"

	"revq/internal/support/fakehub"
)

const cacheSource = `import hashlib
import os


def cache_path(root, url):
    name = hashlib.md5(url.encode()).hexdigest()
    return os.path.join(root, name)


def is_cached(root, url):
    return os.path.exists(cache_path(root, url))


def store(root, url, data):
    with open(cache_path(root, url), "wb") as out:
        out.write(data)


def timeout_for(size):
    return max(10, size // 1_000_000)
`

// relatives adds two stacks, a fix with two backports, and three fixes of one issue.
func relatives(hub *fakehub.Hub) {
	repo := newRepo(hub, "lumen-ml/datasets", files{"datasets/cache.py": cacheSource, "VERSION": "3.0.dev\n"})
	backports(hub, repo)
	ownStack(hub, repo)
	rivals(hub, repo)
	stack(hub, repo)
}

func backports(hub *fakehub.Hub, repo *fakehub.Repo) {
	const title = "Give large downloads more time"
	const before, after = "max(10, size // 1_000_000)", "max(30, size // 250_000)"
	hub.Ago(6 * day)
	repo.Open(pull{Number: 70, Title: title, Author: "mei-lin", Branch: "slow-links"},
		withTree("datasets-70", files{"datasets/cache.py": edit(cacheSource, before, after)})).
		Pass("CI", unitTests...).Review(you, "APPROVED", "").MarkMerged("mei-lin")

	released := edit(cacheSource, "import os\n", "import os\nimport warnings\n")
	repo.Branch("release/2.4", files{"datasets/cache.py": released, "VERSION": "2.4.1\n"})
	repo.Branch("release/2.3", files{"datasets/cache.py": released, "VERSION": "2.3.6\n"})
	hub.Ago(4 * day)
	repo.Open(pull{
		Number: 74, Title: "[2.4] " + title + " (#70)", Author: "ravi-k", Base: "release/2.4",
		Requested: []string{you},
	}, withTree("datasets-70", files{"datasets/cache.py": edit(released, before, after)})).Pass("CI", unitTests...)
	repo.Open(pull{
		Number: 75, Title: "[2.3] " + title, Body: "Just a backport of #70.", Author: "ravi-k", Base: "release/2.3",
		Requested: []string{you},
	}, withTree("datasets-70", files{"datasets/cache.py": edit(released, before, after, `"wb"`, `"ab"`)})).Pass("CI", unitTests...)
}

func rivals(hub *fakehub.Hub, repo *fakehub.Repo) {
	const line = "hashlib.md5(url.encode())"
	fix := func(p pull, replacement string) *pull {
		p.Fork = true
		p.Requested = []string{you}
		return repo.Open(p, files{"datasets/cache.py": edit(cacheSource, line, replacement)})
	}
	hub.Ago(12 * day)
	repo.Issue(66, "noor-h", "The cache crashes on FIPS machines", "`cache_path` raises `ValueError`: MD5 is disabled.")
	hub.Ago(11 * day)
	fix(pull{Number: 67, Title: "Say that MD5 is not used for security", Body: "Fixes #66.", Author: "noor-h"},
		"hashlib.md5(url.encode(), usedforsecurity=False)").Pass("CI", unitTests...)
	hub.Ago(8 * day)
	fix(pull{Number: 68, Title: "fix: name cached files by SHA-256", Body: "Closes #66", Author: "tomas-v"},
		"hashlib.sha256(url.encode())").Run(job{Workflow: "CI", Name: "test (3.12)", State: "FAILURE"})
	hub.Ago(5 * day)
	fix(pull{Number: 72, Title: "Replace a weak hash", Author: "kit-lee", IsNewcomer: true},
		"hashlib.blake2b(url.encode())").Pass("CI", unitTests...)
}

func stack(hub *fakehub.Hub, repo *fakehub.Repo) {
	layer := func(p pull, change files) *pull {
		p.Author = "sofia-r"
		p.Requested = []string{you}
		return repo.Open(p, change).Pass("CI", unitTests...)
	}
	hub.Ago(3*day + 6*time.Hour)
	layer(pull{Number: 77, Title: "Add an interface for sources", Branch: "sources"},
		withTree("datasets-77", nil)).
		Review("jonas-w", "APPROVED", "")
	layer(pull{Number: 78, Title: "Read from object stores", Branch: "sources-s3", Base: "sources"},
		withTree("datasets-78", nil))
	layer(pull{Number: 79, Title: "Describe sources", Branch: "sources-docs", Base: "sources-s3"},
		withTree("datasets-79", nil))
}

// ownStack is one that GitHub itself knows, and lands as a whole.
func ownStack(hub *fakehub.Hub, repo *fakehub.Repo) {
	layer := func(p pull, change files) *pull {
		p.Author = "amara-o"
		p.Requested = []string{you}
		return repo.Open(p, change).Pass("CI", unitTests...).Review("jonas-w", "APPROVED", "")
	}
	hub.Ago(13 * day)
	lower := layer(pull{Number: 63, Title: "Depend on a Parquet reader", Branch: "arrow"},
		files{"requirements.txt": "pyarrow>=21\n"})
	upper := layer(pull{Number: 64, Title: "Read Parquet files", Branch: "parquet", Base: "arrow"},
		files{"datasets/parquet.py": "from pyarrow import parquet\n\nread = parquet.read_table\n"})
	repo.Stack(lower, upper)
}
