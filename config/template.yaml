# revq's config. Every key is optional, and `revq config check` finds mistakes.

# Searched by the queries that name no repo or org: owner/name, owner/* or a URL.
repos: []

# A tab for each. `search` is GitHub's search text, plus revq's own qualifiers:
#   hidden:danger|warning   stale:any|mine|rebased|changed   waiting:>3d
#   ci:failing|running|waiting|passing|none|flaky   merge:ready|conflict|blocked
#   turn:me|done   newcomer:yes|no   codeowner:me   risk:any|workflow|install|dependency|pickle|agent|binary
# Dates can be relative (updated:>-7d). A query may have its own repos, sort and columns.
queries: []

# refresh: 2m

# theme:
#   mode: auto        # or dark, light
#   ascii: false      # by default, true where the locale is not UTF-8
#   colors: {accent: '#6cb6ff'}

# `revq keys` lists the actions.
# keys:
#   approve: [a, ctrl+a]

# Where C checks pull requests out.
# repo_paths:
#   '*/*': ~/src/{owner}/{repo}

# The pull request is in $REVQ_REPO, $REVQ_NUMBER, $REVQ_BRANCH and so on.
# commands:
#   - key: Q
#     name: diff in delta
#     run: revq diff "$REVQ_REPO#$REVQ_NUMBER" | delta --paging always

# How a repo re-runs CI and merges, where revq does not know already.
# conventions:
#   - repo: owner/name
#     actions:
#       - {kind: rerun, check: '^jenkins/(.+)', comment: '@ci-bot retest {jobs}'}
