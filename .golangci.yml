version: "2"

linters:
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.Remove, os.RemoveAll, (io.Closer).Close, (*os.File).Close]
    gocritic:
      disabled-checks: [appendAssign, ifElseChain]
    misspell:
      mode: restricted
    # Imports run one way: parse -> model <- viewer, with wasm and cmd on top.
    depguard:
      rules:
        model:
          files: ["**/model/**", "!$test"]
          deny:
            - { pkg: stagelight/parse, desc: a model knows no format }
            - { pkg: stagelight/viewer, desc: a model knows no view }
        parse:
          files: ["**/parse/**", "!$test"]
          deny:
            - { pkg: stagelight/viewer, desc: parsers and views meet only in the model }
        viewer:
          files: ["**/viewer/**", "!$test"]
          deny:
            - { pkg: stagelight/parse, desc: parsers and views meet only in the model }
        below-the-programs:
          files: ["**/model/**", "**/parse/**", "**/viewer/**", "!$test"]
          deny:
            - { pkg: stagelight/wasm, desc: the programs are on top }
            - { pkg: stagelight/cmd, desc: the programs are on top }
            - { pkg: stagelight/www, desc: the programs are on top }
        ebitengine:
          files: ["$all", "!**/viewer/glpaint/**", "!**/wasm/page/**"]
          deny:
            - { pkg: github.com/hajimehoshi/ebiten, desc: only the painter and the page draw }
        browser:
          files: ["$all", "!**/viewer/glpaint/**", "!**/wasm/**"]
          deny:
            - { pkg: syscall/js, desc: all else must run and be tested natively }
        size:
          files: ["$all", "!$test", "!**/www/bench/**", "!**/www/browser/**"]
          deny:
            - { pkg: net/http, desc: it adds 1.7 MB; use the browser's fetch }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
