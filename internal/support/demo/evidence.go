package demo

import "strings"

// cacheEvidence is a description with much of what GitHub's Markdown can do. A raw string cannot hold
// a backtick, so ´ stands for one.
var cacheEvidence = strings.ReplaceAll(`### Why
´merges()´ read its table again for each call, as @sofia-r saw in #88. It is now read <del>twice</del> once :rocket:

| corpus | calls | before_ms | after_ms | peak_memory_mb | note |
|---|--:|--:|--:|--:|---|
| news, 10<sup>6</sup> lines | 2,048 | 912.4 | 31.0 | 212 | the same tokens[^same] |
| source code | 512 | 240.8 | 12.2 | 208 | cold start<br>included |

> [!WARNING]
> A table that changes on disk is not read again. See [the guide](https://docs.example/tokenkit/caching).

- [x] Measure it
- [ ] Say so in the changelog

<img alt="Time for each call" src="https://assets.example/calls.png">

<details><summary>How it was measured</summary>

Stop it with <kbd>Ctrl</kbd>+<kbd>C</kbd>.

´´´python
for corpus in CORPORA:
    print(corpus.name, timeit(lambda: encode(corpus.text), number=5))
´´´

</details>

[^same]: Compared by their ids.
`, "´", "`")
