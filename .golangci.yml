version: "2"
run:
  build-tags: [contract]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    revive:
      rules:
        - {name: exported}
        - {name: package-comments}
        - {name: empty-block}
        - {name: unused-parameter}
        - {name: var-naming}
        - {name: error-strings}
    staticcheck:
      dot-import-whitelist: [revq/internal/support/testrig]
    forbidigo:
      forbid:
        - {pattern: '^(fmt\.Print.*|print|println)$', msg: "a stranger's text reaches the terminal only through the printer or a ui.Line"}
    depguard:
      # Imports point one way: cmd, tui, the services that write, those that read, then ghclient and store, then rules.
      rules:
        rules:
          list-mode: lax
          files: ['**/internal/rules/**', '!$test']
          deny:
            - {pkg: net/http, desc: rules do no I/O}
            - {pkg: os, desc: rules do no I/O}
            - {pkg: revq/ghclient}
            - {pkg: revq/internal/store}
            - {pkg: revq/internal/service}
        storage:
          list-mode: lax
          files: ['**/ghclient/*.go', '**/internal/{store,local}/*.go', '!$test']
          deny: [{pkg: revq/internal/service}]
        reading:
          list-mode: lax
          files: ['**/internal/service/{inbox,related,pulls,analysis,content,marks,joblog,outbox}/*.go', '!$test']
          deny: [{pkg: revq/internal/service/review}, {pkg: revq/internal/service/landing}]
        below-the-ui:
          list-mode: lax
          files: ['$all', '!**/tui/**', '!**/cmd/**']
          deny: [{pkg: revq/tui}, {pkg: github.com/charmbracelet/bubbletea}]
        ui:
          list-mode: lax
          files: ['**/tui/**', '!$test']
          deny: [{pkg: revq/ghclient, desc: go through a service}, {pkg: revq/internal/store, desc: go through a service}]
        config:
          list-mode: lax
          files: ['$all', '!**/cmd/**']
          deny: [{pkg: revq/config, desc: it is read in cmd and handed down}]
        github:
          list-mode: lax
          files: ['$all', '!**/ghclient/**']
          deny: [{pkg: github.com/google/go-github, desc: its types stop in ghclient}]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: ^tools/, linters: [forbidigo]}
      - {path: 'outbox/.*_test\.go', linters: [bodyclose]} # its lost replies have no body
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
