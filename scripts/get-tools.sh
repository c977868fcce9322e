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
composer composer composer
phpcs php-codesniffer php-code-sniffer
go golang-go go
gcc gcc gcc
perl perl perl
ps procps procps
script bsdutils util-linux
iconv libc-bin libiconv
timeout coreutils coreutils
rg ripgrep ripgrep
shellcheck shellcheck shellcheck
jq jq jq
parallel parallel parallel
zsh zsh zsh
fish fish fish
man man-db man-db
groff groff-base groff
'
actionlint_version=1.7.12
actionlint_module=github.com/rhysd/actionlint/cmd/actionlint@v$actionlint_version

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
    # phpunit and phpcs need these, and a PHP that was already there may lack them.
    for extension in xml mbstring; do
        php -m 2>/dev/null | grep -qx "$extension" || debian="$debian php-$extension"
    done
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

# Debian has no package of it.
get_actionlint() {
    [ ! -x .tools/actionlint/bin/actionlint ] || return 0
    if command -v actionlint >/dev/null; then
        link_actionlint
    elif command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$PWD/.tools/actionlint" -c conda-forge "actionlint=$actionlint_version"
    elif command -v brew >/dev/null; then
        brew install actionlint
        link_actionlint
    elif ! GOBIN="$PWD/.tools/actionlint/bin" go install "$actionlint_module"; then
        echo "The tests need actionlint. With a newer Go, run: GOBIN='$PWD/.tools/actionlint/bin' go install $actionlint_module" >&2
        exit 2
    fi
}

link_actionlint() {
    mkdir -p .tools/actionlint/bin
    ln -sf "$(command -v actionlint)" .tools/actionlint/bin/actionlint
}

mkdir -p .tools
get_system_tools
get_node_tools
get_python_tools
get_actionlint
