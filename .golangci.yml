version: "2"

run:
  tests: true
  build-tags: [chipmunk]

linters:
  # unconvert stays off: float64(x*y) is what stops the compiler from fusing a product into a sum.
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - nolintlint
    - revive
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # cgo's generated pointer checks trip these two.
      - path: physics/chipmunk/
        linters: [gocritic]
        text: "dupSubExpr|dupImport"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
