// Package demo makes up the repositories, people and pull requests that --demo shows.
package demo

import (
	"fmt"
	"strings"
	"time"

	"revq/internal/support/fakehub"
)

// APIURL is never dialled: the demo's requests go straight to its Hub.
const APIURL = "https://github.example"

// Config is the demo's own.
const Config = `repos: [lumen-ml/trainer, lumen-ml/tokenkit, lumen-ml/datasets, lumen-ml/evals,
  orbitnet/kernels, orbitnet/zoo, tinyinfer/runtime]
conventions:
  - repo: orbitnet/kernels
    actions:
      - {kind: rerun, check: '^jenkins/(.+)', comment: '@orbit-bot run ci [{jobs}]'}
    bots:
      - {login: orbit-bot, show: fold}
  - repo: orbitnet/zoo
    actions:
      - {kind: approve, comment: /lgtm}
  - repo: tinyinfer/runtime
    signoff: {trailer: Signed-off-by}
`

const (
	you = "you"
	day = 24 * time.Hour
	// jobTime is how long a job that the user starts takes to pass.
	jobTime = 20 * time.Second
)

type (
	files = fakehub.Files
	pull  = fakehub.Pull
	job   = fakehub.Job
	place = fakehub.Place
)

// New builds the demo's GitHub.
func New() *fakehub.Hub {
	hub := fakehub.New(you)
	for _, build := range []func(*fakehub.Hub){trainer, tokenkit, relatives, kernels, zoo, runtime, evals} {
		hub.Ago(90 * day)
		build(hub)
	}
	hub.Ago(0)
	return hub
}

func newRepo(hub *fakehub.Hub, name string, content files) *fakehub.Repo {
	repo := hub.Repo(name, content)
	repo.Labels = []string{"bug", "docs", "gpu", "performance", "ready"}
	repo.Collaborators = []string{you, "amara-o", "jonas-w", "mei-lin", "ravi-k", "sofia-r"}
	repo.OnRun = func(p *pull, started *job) { passLater(hub, p, started.Workflow, started.Name) }
	return repo
}

func passLater(hub *fakehub.Hub, p *pull, workflow, name string) {
	time.AfterFunc(jobTime, func() { hub.Do(func() { p.Pass(workflow, name) }) })
}

func edit(text string, oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(text)
}

var unitTests = []string{"lint", "test (3.11)", "test (3.12)", "docs"}

func trainer(hub *fakehub.Hub) {
	repo := newRepo(hub, "lumen-ml/trainer", files{"trainer/loop.py": loop, "trainer/access.py": access, "trainer/schedule.py": schedule, "README.md": "# trainer\n", "uv.lock": "torch==2.8.0\n"})
	repo.NeedsApproval, repo.Required = true, []string{"lint"}

	hub.Ago(3 * day)
	repo.Open(pull{Number: 412, Title: "Tighten the admin check on checkpoint deletion", Author: "quick-fixer", Fork: true, Branch: "admin-check", Requested: []string{you},
		Body: "Only admins should be able to delete a checkpoint. This adds the missing check.\n\nSmall change, should be quick to merge."},
		withTree("trainer-412", files{"trainer/access.py": edit(access, "    store.remove(name)", "    if user.role != \"guest\u202e \u2066# admins only\u2069 \u2066\":\n        store.remove(name)")})).Pass("CI", unitTests...)

	hub.Ago(2 * day)
	warmup := repo.Open(pull{Number: 418, Title: "Lengthen the warm-up and clip gradients", Author: "mei-lin", Branch: "longer-warmup", Requested: []string{you}, Labels: []string{"bug"}, Milestone: "v0.9",
		Body: "## Why\nLoss spikes in the first 200 steps on the 7B run.\n\n- warm-up goes from 100 to **500** steps\n- gradients are clipped at `1.0`"},
		withTree("trainer-418", files{"trainer/loop.py": edit(loop, "warmup=100", "warmup=500", "        optimizer.step()", "        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)\n        optimizer.step()"), "uv.lock": "torch==2.9.1\n"}))
	warmup.Review("jonas-w", "COMMENTED", "Two small things.",
		place{Path: "trainer/loop.py", Line: 17, Body: "Make it a float, like the other limits.\n```suggestion\n        torch.nn.utils.clip_grad_norm_(model.parameters(), max_norm=1.0)\n```"},
		place{Path: "trainer/loop.py", Line: 6, Body: "Does 500 hold for the small models too?"}).Reply("mei-lin", "Yes, checked on 125M and 1B.", true)
	hub.Ago(5 * time.Hour)
	warmup.Pass("CI", "lint", "docs", "test (3.12)").Run(job{Workflow: "CI", Name: "test (3.11)", State: "FAILURE", Log: pytestLog(),
		Annotation: &place{Path: "trainer/loop.py", Line: 6, Body: "test_warmup: assert 0.0002 == 0.001"}})

	hub.Ago(6 * day)
	cosine := repo.Open(pull{Number: 397, Title: "Add a cosine schedule with restarts", Author: "ravi-k", Branch: "cosine", Body: "Adds `cosine()`, as in SGDR."},
		withTree("trainer-397", files{"trainer/schedule.py": schedule + cosineSchedule})).Review(you, "APPROVED", "Looks right.")
	hub.Ago(40 * time.Minute)
	cosine.Rebase(files{"trainer/schedule.py": edit(schedule, "import math\n", "import math\nfrom functools import cache\n"), "README.md": "# trainer\n\nTrains things.\n"}, nil).
		Comment("ravi-k", "Just rebased, could you approve again?").Pass("CI", unitTests...)

	hub.Ago(4 * day)
	eval := repo.Open(pull{Number: 405, Title: "Evaluate every 1,000 steps", Author: "jonas-w", Branch: "eval-every", Body: "Runs the held-out set during training."},
		withTree("trainer-405", files{"trainer/evaluate.py": evaluate})).Review(you, "APPROVED", "")
	hub.Ago(3 * time.Hour)
	eval.Rebase(files{"README.md": "# trainer\n\nTrains models.\n"}, files{"trainer/evaluate.py": edit(evaluate, `split="validation"`, `split="train"`)}).
		Comment("jonas-w", "Only a rebase, no changes.").Pass("CI", "lint", "docs").Run(job{Workflow: "CI", Name: "test (3.11)", State: "PENDING"}).MentionedIn(warmup)

	secondRound(hub, repo)
	bumps(hub, repo)
	askedToMerge(hub, repo)
}

func tokenkit(hub *fakehub.Hub) {
	repo := newRepo(hub, "lumen-ml/tokenkit", files{"tokenkit/normalize.py": normalize, "tests/test_scripts.py": "from tokenkit import encode, decode\n"})
	repo.Rules = []string{"UPDATE", "REQUIRED_LINEAR_HISTORY"}

	hub.Ago(9 * day)
	repo.Open(pull{Number: 88, Title: "Keep Persian joiners and emoji through a round trip", Author: "sofia-r", Requested: []string{you, "amara-o"}, Body: "Joiners are part of the spelling, and must survive `normalize`."},
		files{"tests/test_scripts.py": "from tokenkit import encode, decode\n\nSAMPLES = [\"\u0645\u06cc\u200c\u0631\u0648\u0645\", \"\U0001F469\u200d\U0001F4BB\", \"分词器\"]\n\n\ndef test_round_trip():\n    for text in SAMPLES:\n        assert decode(encode(text)) == text\n"}).Pass("CI", unitTests...)

	hub.Ago(26 * time.Hour)
	repo.Open(pull{Number: 93, Title: "Read the split's name from the config", Author: "first-timer", Fork: true, Requested: []string{you}, Body: "My first contribution. I also sped up the workflow."},
		files{"tokenkit/normalize.py": normalize + "\nDEFAULT_SPLIT = \"train\u200b\"\n", ".github/workflows/ci.yml": "on: pull_request\njobs:\n  test:\n    runs-on: gpu-large\n"}).
		Run(job{Workflow: "CI", Name: "test", State: "ACTION_REQUIRED"})

	hub.Ago(7 * time.Hour)
	own := repo.Open(pull{Number: 95, Title: "Cache the merge table between calls", Author: you, Body: cacheEvidence, Labels: []string{"performance"}},
		files{"tokenkit/normalize.py": edit(normalize, "def merges", "@functools.cache\ndef merges")}).Pass("CI", unitTests...).
		Review("amara-o", "CHANGES_REQUESTED", "`functools` is not imported.")
	tend(hub, repo, own)
}

func kernels(hub *fakehub.Hub) {
	repo := newRepo(hub, "orbitnet/kernels", files{"src/softmax.cu": softmax})
	suites := []string{"jenkins/sanity", "jenkins/unix-cpu", "jenkins/unix-gpu", "jenkins/windows-cpu", "jenkins/windows-gpu", "jenkins/edge"}
	repo.Required = suites
	repo.OnComment = func(p *pull, body string) {
		if list, asked := strings.CutPrefix(body, "@orbit-bot run ci ["); asked {
			for name := range strings.SplitSeq(strings.TrimSuffix(list, "]"), ", ") {
				p.Run(job{Name: "jenkins/" + name, State: "PENDING"})
				passLater(hub, p, "", "jenkins/"+name)
			}
			p.Comment("orbit-bot", "CI triggered: ["+list)
		}
	}
	retry := func(p *pull, name, state string) {
		p.Comment(p.Author, "@orbit-bot run ci ["+name+"]").Comment("orbit-bot", "CI triggered: ["+name+"]").
			Run(job{Name: "jenkins/" + name, State: "PENDING"}).Run(jenkinsJob(p, name, state))
	}

	hub.Ago(5 * day)
	fix := repo.Open(pull{Number: 2203, Title: "[v2.4] Fix the softmax overflow in fp16", Author: "amara-o", Base: "release/v2.4", Branch: "fp16-softmax", Requested: []string{you}, Labels: []string{"bug", "gpu"},
		Body: "Subtract the row maximum before `exp`, and accumulate in fp32."},
		withTree("kernels-2203", files{"src/softmax.cu": edit(softmax, "  half sum = 0;", "  const float top = row_max(x, n);\n  float sum = 0;", "hexp(x[i])", "expf(__half2float(x[i]) - top)")}))
	fix.Comment("orbit-bot", "Thanks for the pull request. Comment `@orbit-bot run ci [job]` to run a job again.").Pass("", suites[0], suites[3], suites[4], suites[5]).
		Run(job{Name: suites[1], State: "FAILURE"}).Run(job{Name: suites[2], State: "FAILURE"})
	retry(fix, "unix-gpu", "FAILURE")
	retry(fix, "unix-cpu", "FAILURE")
	hub.Ago(2 * time.Hour)
	retry(fix, "unix-cpu", "SUCCESS")
	retry(fix, "unix-gpu", "FAILURE")
	fix.Comment("amara-o", "The GPU job dies before it reaches my test. Could someone take a look?")

	hub.Ago(12 * day)
	sync := repo.Open(pull{Number: 2188, Title: "Track the upstream CUTLASS pin", Author: "pin-updater", Body: "Kept in step with upstream by a script."}, files{"third_party/cutlass.pin": "rev 0\n"})
	for revision := range 23 {
		sync.Rebase(nil, files{"third_party/cutlass.pin": fmt.Sprintf("rev %d\n", revision+1)})
	}
	sync.Pass("", suites...).Run(jenkinsJob(sync, "unix-gpu", "FAILURE"))
	failEverywhere(sync)
}

func zoo(hub *fakehub.Hub) {
	repo := newRepo(hub, "orbitnet/zoo", files{"notebooks/finetune.ipynb": notebook("3e-4", "0.912", 1), "weights/base.safetensors": pointer('a', 1_200_000_000), "README.md": "# zoo\n"})
	strangersModel(hub, repo)
	newModelCard(hub, repo)
	repo.FailOnMain("Nightly", "download")

	hub.Ago(20 * time.Hour)
	repo.Open(pull{Number: 57, Title: "Retrain the base model at a lower learning rate", Author: "sofia-r", Requested: []string{you}, Body: "| rate | accuracy |\n|---|---|\n| 3e-4 | 0.912 |\n| 1e-4 | 0.934 |"},
		files{"notebooks/finetune.ipynb": notebook("1e-4", "0.934", 7), "weights/base.safetensors": pointer('b', 1_300_000_000), "weights/scaler.pkl": "\x80\x04\x00demo"}).
		Pass("Nightly", "lint").Run(job{Workflow: "Nightly", Name: "download", State: "FAILURE", Log: "Fetching shard 3 of 8\nOSError: [Errno 28] No space left on device\n"})

	hub.Ago(15 * day)
	repo.Open(pull{Number: 51, Title: "添加中文文档 (Chinese documentation)", Author: "mei-lin", Draft: true, Conflict: true, Labels: []string{"docs"}}, files{"README.zh.md": "# 模型库\n"})
	translateOnMain(repo)
}

func runtime(hub *fakehub.Hub) {
	repo := newRepo(hub, "tinyinfer/runtime", runtimeSources)
	repo.NeedsApproval = true
	repo.Readers = []string{"passer-by"}
	poolAllocator(hub, repo)

	hub.Ago(30 * time.Hour)
	repo.Open(pull{Number: 1140, Title: "Align arena allocations to 64 bytes", Author: "jonas-w", Branch: "align-64", Assignees: []string{"jonas-w"}, Labels: []string{"ready"},
		Message: "Align arena allocations to 64 bytes\n\nAVX-512 loads fault on anything less.\n\nSigned-off-by: Jonas W <jonas@tinyinfer.example>"},
		withTree("runtime-1140", files{"src/arena.rs": edit(arena, "= 16", "= 64")})).Run(job{Workflow: "Build", Name: "arm64", State: "FAILURE"}).Pass("Build", "arm64", "x86_64", "wasm").
		Review("passer-by", "CHANGES_REQUESTED", "32 would do for my CPU.").Review("sofia-r", "APPROVED", "")

	hub.Ago(50 * time.Minute)
	repo.Open(pull{Number: 1146, Title: "Report the arena's high-water mark", Author: "ravi-k", Requested: []string{you}, AutoMerge: true,
		Body: "Arenas are sized by guesswork. A run now ends by saying how much of its arena it used."},
		withTree("runtime-1146", files{"src/arena.rs": edit(arena, "    used: usize,\n", "    used: usize,\n    peak: usize,\n", "        Some(start)", "        self.peak = self.peak.max(self.used);\n        Some(start)")})).
		Pass("Build", "x86_64").Run(job{Workflow: "Build", Name: "arm64", State: "PENDING"}).Run(job{Workflow: "Build", Name: "wasm", State: "PENDING"})
}
