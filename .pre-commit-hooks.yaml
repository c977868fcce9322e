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

- id: gate-plan
  name: gate-plan (no open task)
  description: Refuses a push while the plan has an open task. Name the plan in `args`.
  entry: gate-plan
  args: [PLAN.md]
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]

- id: gate-tests
  name: gate-tests (is the green real?)
  description: Judges what a push changes, by a replay of the old tests. Give the test command in `args`.
  entry: bash -c 'gate-tests --since "$(git merge-base "${PRE_COMMIT_FROM_REF:-HEAD}" HEAD)" -- "$@"' gate-tests
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]

- id: backpressure-check
  name: backpressure check
  description: Runs the rules in backpressure.json before a push.
  entry: backpressure check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
