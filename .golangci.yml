version: "2"

run:
  relative-path-mode: gomod

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way:
    # cmd → tools → launcher → handoff, adapters → constitution → internal
    depguard:
      rules:
        exec:
          files: ["$all", "!$test", "!${base-path}/internal/run/**"]
          deny:
            - { pkg: os/exec, desc: start programs through internal/run }
        tools:
          files: ["${base-path}/tools/**", "!$test"]
          deny:
            - { pkg: swarmforge/cmd, desc: imports run one way }
        launcher:
          files: ["${base-path}/launcher/**", "!$test"]
          deny:
            - { pkg: swarmforge/cmd, desc: imports run one way }
            - { pkg: swarmforge/tools, desc: imports run one way }
        handoff:
          files: ["${base-path}/handoff/**", "!$test"]
          deny:
            - { pkg: swarmforge/cmd, desc: imports run one way }
            - { pkg: swarmforge/tools, desc: imports run one way }
            - { pkg: swarmforge/launcher, desc: imports run one way }
            - { pkg: swarmforge/adapters, desc: handoff and adapters do not know each other }
        adapters:
          files: ["${base-path}/adapters/**", "!$test"]
          deny:
            - { pkg: swarmforge/cmd, desc: imports run one way }
            - { pkg: swarmforge/tools, desc: imports run one way }
            - { pkg: swarmforge/launcher, desc: imports run one way }
            - { pkg: swarmforge/handoff, desc: handoff and adapters do not know each other }
        constitution:
          files: ["${base-path}/constitution/**", "!$test"]
          deny:
            - { pkg: swarmforge/cmd, desc: imports run one way }
            - { pkg: swarmforge/tools, desc: imports run one way }
            - { pkg: swarmforge/launcher, desc: imports run one way }
            - { pkg: swarmforge/handoff, desc: imports run one way }
            - { pkg: swarmforge/adapters, desc: imports run one way }
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - { pkg: swarmforge/cmd, desc: imports run one way }
            - { pkg: swarmforge/tools, desc: imports run one way }
            - { pkg: swarmforge/launcher, desc: imports run one way }
            - { pkg: swarmforge/handoff, desc: imports run one way }
            - { pkg: swarmforge/adapters, desc: imports run one way }
            - { pkg: swarmforge/constitution, desc: imports run one way }
  exclusions:
    presets:
      - std-error-handling # Close, Flush, os.Remove and printing

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [swarmforge]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
