- id: rebank
  name: rebank (syntax and types)
  description: Checks JavaScript, TypeScript, Python and PHP files with your own compilers.
  entry: bash -o pipefail -c 'rebank "$@" | brief' rebank
  language: rust
  types_or: [javascript, jsx, ts, tsx, python, php]
  # rebank uses every core by itself, and TypeScript is checked a project at a time.
  require_serial: true

- id: gate-git
  name: gate-git (tampering and safety)
  description: Refuses staged changes that delete, skip or gut tests, relax checkers or add secrets.
  entry: >-
    bash -o pipefail -c
    'git diff --cached --no-color --no-ext-diff --no-textconv --find-renames --unified=1000000 | gate-git --diff "$@"'
    gate-git
  language: rust
  pass_filenames: false
  # A commit that only deletes has no files.
  always_run: true
  stages: [pre-commit]

- id: gate-md
  name: gate-md
  description: Checks markdown documents against rules. Set `files` and `args`.
  entry: gate-md
  args: [--rules, plan]
  language: rust
  files: (^|/)PLAN\.md$

- id: backpressure-check
  name: backpressure check
  description: Runs the rules in backpressure.json before a push.
  entry: backpressure check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
