#!/bin/sh
# Loops the pipe over a copy of a broken project, until backoff says done. The compiler and the tests are real; the
# fixer is a script.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$here/project" "$work/project"
cd "$work/project"

# Prints one plain value of the JSON line in a file.
value() {
    sed "s/.*\"$1\":\"\{0,1\}\([^,\"]*\).*/\1/" "$2"
}

echo 'The loop: rebank-py -- python3 -m unittest | delta --state .bp/delta | backoff --state .bp/retry --sleep'
while :; do
    status=0
    # Python's cache could miss an edit made within the same second, hence -B.
    rebank-py -- python3 -B -m unittest | tee ../records |
        delta --state .bp/delta | tee ../report |
        backoff --state .bp/retry --sleep --base 0.2 >../decision || status=$?
    printf '\nattempt %s: errors %s, fixed %s, new %s, %s -> %s\n' "$(value attempt ../report)" \
        "$(value errors ../report)" "$(value fixed ../report)" "$(value new ../report)" \
        "$(value trend ../report)" "$(value route ../decision)"
    [ "$status" = 1 ] || exit "$status"
    brief --budget 900 ../records | sed 's/^./    &/'
    echo
    python3 "$here/scripted_fixer.py"
done
