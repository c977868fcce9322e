#!/bin/sh
# The formatter, the linters and the type checkers, on every language in the tree.
set -eu
cd "$(dirname "$0")/.."
PATH="$PWD/.tools/node_modules/.bin:$PWD/.tools/python/bin:$PATH"

# Runs a command on the files that match. The demo's project is broken on purpose.
on() {
    command=$1
    shift
    # shellcheck disable=SC2086 # the command is several words
    git ls-files -z --cached --others --exclude-standard -- "$@" ':!examples/demo/project' | xargs -0r $command
}

cargo fmt --all --check
cargo clippy --locked --all-targets -- -D warnings
on 'shellcheck -x' '*.sh' .ci/run
on 'ruff check --no-cache --line-length 120' '*.py'
on 'mypy --strict --cache-dir .tools/mypy-cache --explicit-package-bases' '*.py' ':!tests'
on 'phpcs -q --standard=PSR12' '*.php' ':!tests'
on '-n1 php -l' '*.php' ':!tests'
cp scripts/tools/eslint.config.mjs .tools/
on 'eslint --max-warnings 0 --config .tools/eslint.config.mjs' '*.js' '*.cjs' '*.mjs'
on 'tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module node20 --target es2022
    --typeRoots .tools/node_modules/@types --types node' '*.js' '*.cjs' '*.mjs' ':!tests' ':!scripts/tools'
