# Copy to .pre-commit-config.yaml, and put in the address and a commit of backpressure's repository.
default_install_hook_types: [pre-commit, pre-push]
default_language_version:
  # Build with the cargo that is installed, and never download another.
  rust: system
repos:
  - repo: REPOSITORY
    rev: COMMIT
    hooks:
      - id: rebank
      - id: gate-git
        args: [--allow, "TEST_DELETED:tests/legacy/*"]
      - id: gate-md
        args: [--rules, review]
        files: ^reviews/.*\.md$
      - id: gate-plan
      - id: gate-tests
        args: [pytest, -q]
      - id: backpressure-check
