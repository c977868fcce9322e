# Copy to .github/workflows/, put your own check in place of `make test`, and set the repository variable
# BACKPRESSURE_GIT to the address of backpressure's repository.
name: backpressure
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  security-events: write

defaults:
  run:
    # Naming the shell is what turns pipefail on.
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge, whose first parent is the base.
          fetch-depth: 2

      - name: Install
        env:
          SOURCE: ${{ vars.BACKPRESSURE_GIT }}
        run: cargo install --locked --git "$SOURCE"

      - name: Test
        if: github.event_name != 'pull_request'
        run: rebank -- make test | tee "$RUNNER_TEMP/records" | brief --format github

      - name: Test, and look for tampering
        if: github.event_name == 'pull_request'
        run: gate-tests --since HEAD^1 -- make test | tee "$RUNNER_TEMP/records" | brief --format github

      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() }}
        # Findings have already failed their own step.
        run: brief --format sarif "$RUNNER_TEMP/records" > "$RUNNER_TEMP/results.sarif" || [ $? = 1 ]

      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: ${{ runner.temp }}/results.sarif
