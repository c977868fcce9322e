#!/usr/bin/env bash
# shards.sh COMMAND [ARG...] < FILES: spreads the files (each ended by a NUL) over GNU parallel's job slots, runs the
# command on each share, and prints all the records as one stream. It exits as rebank does.
# PARALLEL='--jobs 4' sets the slots, and PARALLEL='--sshlogin one,two --workdir .' puts them on other machines.
set -uo pipefail

# A shard that is lost prints nothing, and its errors would look fixed. So the loss goes into the stream.
fail() {
    printf '{"file":null,"line":null,"column":null,"message":"%s","code":"TOOL_ERROR","severity":"FATAL_TOOL"}\n' "$1"
    exit 2
}

files=()
while IFS= read -r -d '' file; do files+=("$file"); done
[ ${#files[@]} -gt 0 ] || fail 'shards.sh was given no files'

# shellcheck disable=SC2016 # each shard's own shell expands it
shard='rebank -- "$@" || [ $? = 1 ]'
{ printf '%s\0' "${files[@]}" | parallel -0 -X --quote sh -c "$shard" shard "$@" {} || fail 'a shard did not finish'; } |
    # An empty baseline passes every record on, and gives the exit code that they deserve.
    delta --baseline /dev/null
