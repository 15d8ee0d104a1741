# What runs or ships without being called. The form is that of `risks` in a convention (docs/risks.md).
# Every rule that matches a file applies; the first of each kind says why.
rules:
  - kind: workflow
    why: runs in GitHub Actions
    paths: ['.github/workflows/*.{yml,yaml}', 'action.{yml,yaml}']
    signs:
      - {added: '^[^#]*\b(pull_request_target|workflow_run|issue_comment)\b["'']?\s*($|[:,\]}#])', new: true,
         unless: '\bif:|==|!=', note: 'runs on $1'}
      - {added: '\bpermissions["'']?\s*:\s*["'']?write-all', new: true, note: 'widens permissions: write-all'}
      - added: '\b(actions|artifact-metadata|attestations|checks|contents|deployments|discussions|id-token|issues|packages|pages|pull-requests|repository-projects|security-events|statuses)["'']?\s*:\s*["'']?write\b'
        new: true
        note: 'widens permissions: $1: write'
      - {removed: '^\s*["'']?permissions["'']?\s*:', unless: write-all, new: true, note: removes a limit on permissions}
      - {removed: '^\s+([a-z-]+):\s*none\b', new: true, note: 'widens permissions: $1 was none'}
      - {added: '(?i)(?:^|[^\w./-])secrets(?:\.|\[\s*[''"])(\w+)', note: 'uses the secret $1'}
      - {added: '(?i)\bsecrets["'']?\s*:\s*["'']?inherit|toJSON\(\s*secrets\s*\)', note: passes on every secret}
      - {added: '(?i)\bsecrets\[\s*[^\s''"]', note: uses a secret by a computed name}
      - {added: '(?:^\s*|[-{,]\s*)["'']?uses["'']?\s*:\s*["'']?([\w-][^\s"'',}]*)',
         unless: '@([0-9a-f]{40}|sha256:[0-9a-f]{64})$', note: 'unpinned action $1'}
      - {added: '\bref:.*(pull_request\.head\.(sha|ref)|head_ref|refs/pull/)', new: true,
         note: "checks out the pull request's own code"}
      - {added: '\bruns-on:.*self-hosted|^\s*-\s*self-hosted\b', new: true, note: runs on a self-hosted machine}
      - &pipe {added: '\b(curl|wget)\b[^|]*\|\s*(sudo\s+(-\w+\s+)*)?((ba|z)?sh|python3?)\b', note: runs a download}
  - kind: workflow
    why: a part of a workflow
    paths: ['.github/{workflows,actions,scripts}/**']
    except: ['*.md']
    signs: [*pipe]
  - kind: workflow
    why: runs in CI
    paths: ['*jenkinsfile*', '**/jenkins/**/*.groovy', '.{circleci,buildkite,azure-pipelines,ci}/**', .gitlab-ci.yml,
            .travis.yml, '{,.}appveyor.yml', 'azure-pipelines*.{yml,yaml}', '.{cirrus,drone}.yml',
            '{,.}readthedocs.{yml,yaml}', 'cloudbuild.{yml,yaml}', 'buildspec.{yml,yaml}']
    except: ['*.md']
    signs: [*pipe]

  - kind: install
    why: runs when the package is built or installed
    paths: ['setup.py{,.in}', hatch_build.py, pdm_build.py, build.rs, binding.gyp, '*.gemspec', extconf.rb]
    signs:
      - {added: '\b(cmdclass)\b', new: true, note: replaces an install command}
      - {added: '(?:^|[^\w.])(subprocess\.(?:run|call|check_\w+|Popen)|os\.system|exec|eval)\(', new: true, note: 'calls $1'}
      - {added: '\b(urlopen|urlretrieve|requests\.get|b64decode)\(', new: true, note: 'calls $1'}
  - {kind: install, why: runs whenever Python starts, paths: ['*.pth'], content: text}
  - {kind: install, why: runs whenever Python starts, paths: ['{site,user}customize.py', '**/{site,user}customize/*.py']}
  - {kind: install, why: runs whenever pytest starts, paths: [conftest.py]}
  - kind: install
    why: says what runs at a build, an install or a start
    paths: [pyproject.toml, setup.cfg, pytest.ini, tox.ini]
    when: 'build-backend|backend-path|entry[-_]points|pytest11|cmdclass|\.hooks\b|\[project\.(gui-)?scripts|addopts.*-p\b'
  - kind: install
    why: has a script that runs on install
    paths: [package.json]
    when: '"((pre|post)?(install|prepare)|prepublish|prepack)"\s*:'
    signs: [{added: '"((?:pre|post)?(?:install|prepare)|prepublish|prepack)"\s*:', note: 'has a $1 script'}]
  - kind: install
    why: runs in a checkout, from git, the shell or the editor
    paths: ['.pre-commit-{config,hooks}.{yml,yaml}', '.{husky,githooks,devcontainer}/**', .devcontainer.json, .envrc,
            '**/.vscode/{tasks,settings}.json', .pnpmfile.cjs, '{,.}mise.toml', .lintrunner.toml]
    except: ['*.md']

  - kind: dependency
    why: names packages to install
    paths: ['*{requirements,constraints}*.{txt,in,pip}', '**/requirements/**/*.{txt,in}', pyproject.toml, setup.cfg,
            pipfile, '{,*[-_]}environment*.{yml,yaml}', '**/conda*/**/*.{yml,yaml}', pixi.toml, package.json, go.mod,
            cargo.toml, gemfile, pom.xml, '{build,settings}.gradle{,.kts}', build.sbt, 'conanfile.{txt,py}', vcpkg.json,
            'workspace.bazel', /workspace, module.bazel, podfile, package.swift]
    except: ['**/{licenses,templates}/**']
    signs:
      - &index {added: '(?i)(?:index[-_]url|find[-_]links|trusted-host|^\s*-[if]|registry)["'']?[\s=:]+["'']?([^\s"'']*[./][^\s"'']+)',
                new: true, note: 'takes packages from $1'}
      - &direct {added: '\b((?:git|hg|svn)\+\w+://[^\s"'',]+|https?://[^\s"'',]+\.(?:whl|zip|tgz|tar\.\w+)\b)',
                 new: true, note: 'installs from $1'}
      - {added: '(?:\b(?:git|url)\s*=\s*["'']|\s@\s*)(\w+://[^\s"'']+)', new: true, note: 'installs from $1'}
      - {added: '^\s*(?:replace\s+)?\S+(?: v\S+)? => (\S+)', new: true, note: 'replaces a module by $1'}
  - kind: dependency
    paths: ['*requirements*.{txt,in}', '**/requirements/**/*.{txt,in}']
    except: ['**/{licenses,templates}/**']
    signs: [{added: '^([A-Za-z0-9][\w.-]*)\s*(?:$|[\[<>=!~;@#])', new: true, note: 'adds $1'}]
  - kind: dependency
    why: pins what is installed, and from where
    paths: ['*.lock', '*-lock.{json,yml,yaml}', 'pylock*.toml', npm-shrinkwrap.json, go.sum]
  - kind: dependency
    why: says where packages come from
    paths: [.gitmodules, 'pip.{conf,ini}', uv.toml, .condarc, .npmrc, '.yarnrc{,.yml}', '**/.cargo/config{,.toml}',
            nuget.config, gradle-wrapper.properties]
    signs:
      - *index
      - {added: '^\s*url\s*=\s*(\S+)', new: true, note: 'fetches from $1'}
  - kind: dependency
    why: names packages to install
    paths: ['setup.py{,.in}']
    when: '_requires?\b|dependency_links|["''][A-Za-z][\w.\[\],-]* ?[<>=~!]=? ?\d'
    signs: [*direct]
  - kind: dependency
    why: fetches code at build time
    paths: [cmakelists.txt, '*.cmake', '*.bzl']
    when: '(?i)FetchContent_Declare|ExternalProject_Add|\bGIT_(REPOSITORY|TAG)\b|\bURL_(HASH|MD5)\b|file\s*\(\s*DOWNLOAD|https?://\S+\.(git|zip|tgz|gz|xz)\b|http_archive'
    signs: [{added: '(https?://[^\s"'')]+\.(?:git|zip|tgz|gz|xz))\b', new: true, note: 'fetches $1'}]
  - kind: dependency
    why: installs packages
    paths: ['*dockerfile*', 'containerfile', '**/docker/**/*.sh', '*install*.{sh,ps1}']
    except: ['*.md']
    when: '^FROM\s|\b(pip3?|conda|mamba|apt|apt-get|yum|dnf|npm|cargo)\s+(-\S+\s+)*install\b|\b(curl|wget|git clone|Invoke-WebRequest)\s|\w==\d'
    signs:
      - {added: '^FROM\s+(?:--\S+\s+)?(\S+[:/]\S+)', new: true, note: 'builds on $1'}
      - *index
      - *direct
      - *pipe
  - {kind: dependency, why: a submodule, paths: ['*'], content: submodule}

  - kind: pickle
    why: can run code when it is loaded
    paths: ['*.{pkl,pickle,pt,ckpt,pdparams,pdopt,joblib,dill,sav}{,.*}', '*.pth.*', '*{model,training_args}*.bin']
    except: ['*.{py,md,txt,json,yml,yaml,po,html,js,ts,rst,mdx}']
  - {kind: pickle, why: can run code when it is loaded, paths: ['*.pth'], content: binary}
  - {kind: pickle, why: 'may hold a pickle, which runs code when it is loaded', paths: ['*.{npy,npz}']}

  - kind: agent
    why: instructs coding agents
    paths: ['agent{,s}{,.override}.md', '{claude,gemini,qwen}{,.local}.md', skill.md, copilot-instructions.md,
            '*.{instructions,prompt,agent,chatmode}.md', '.{cursor,windsurf,cline,roo}rules', '.aider*.{yml,yaml}',
            '{,.}mcp.json', '.github/{instructions,prompts,agents,skills,hooks}/**',
            '**/.{agents,claude,codex,cursor,gemini,windsurf,clinerules,roo,kiro,junie,continue,amazonq}/**']

  - kind: binary
    why: compiled or packed code
    paths: ['*.{so,dylib,dll,exe,pyd,pyc,o,a,lib,wasm,class,jar,aar,apk,whl,egg,deb,rpm,node}', '*.so.[0-9]*']
  - {kind: binary, why: an executable that cannot be read, paths: ['*'], content: program, except: ['*.{png,jpg,jpeg,gif}']}
  - kind: binary
    why: cannot be read in a diff
    paths: ['*']
    content: binary
    except: ['*.{png,jpg,jpeg,gif,webp,bmp,ico,icns,tif,tiff,avif,ttf,otf,woff,woff2,eot,wav,mp3,flac,ogg,mp4,webm}']
