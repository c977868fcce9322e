#!/bin/sh
# Gets the real compilers, linters and clients that the tests drive. The pinned ones go into .tools/;
# the rest come from the system's package manager, or the command to run is printed.
set -eu
cd "$(dirname "$0")/.."

# program, Debian package, Homebrew formula
system_tools='
git git git
make make make
node nodejs node
npm npm node
python3 python3 python
php php-cli php
phpunit phpunit phpunit
phpcs php-codesniffer php-code-sniffer
go golang-go go
gcc gcc gcc
shellcheck shellcheck shellcheck
jq jq jq
ps procps ps
parallel parallel parallel
zsh zsh zsh
fish fish fish
man man-db man-db
'

get_system_tools() {
    debian='' brew=''
    while read -r program package formula; do
        if [ -n "$program" ] && ! command -v "$program" >/dev/null; then
            debian="$debian $package" brew="$brew $formula"
        fi
    done <<END
$system_tools
END
    python3 -c 'import ensurepip' 2>/dev/null || debian="$debian python3-venv"
    [ -n "$debian" ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "The tests need more programs. Run: brew install$brew" >&2
        exit 2
    fi
    if [ "$(id -u)" != 0 ]; then
        echo "The tests need more programs. Run: sudo apt-get install$debian" >&2
        exit 2
    fi
    apt-get update -qq
    # shellcheck disable=SC2086 # one word a package
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $debian
}

# A copy of each pin file is kept once its install has worked, so a second run costs nothing.
get_node_tools() {
    cmp -s scripts/tools/package.json .tools/node.pins && return 0
    cp scripts/tools/package.json .tools/package.json
    (cd .tools && npm install --no-audit --no-fund --no-package-lock --loglevel=error)
    # Both TypeScript packages claim the name `tsc`; the tests reach version 7 by its path.
    ln -sf ../typescript/bin/tsc .tools/node_modules/.bin/tsc
    cp scripts/tools/package.json .tools/node.pins
}

get_python_tools() {
    cmp -s scripts/tools/requirements.txt .tools/python.pins && return 0
    python3 -m venv .tools/python
    .tools/python/bin/pip install --quiet --disable-pip-version-check -r scripts/tools/requirements.txt
    cp scripts/tools/requirements.txt .tools/python.pins
}

mkdir -p .tools
get_system_tools
get_node_tools
get_python_tools
