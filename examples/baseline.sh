#!/usr/bin/env bash
# A gate for a project that is already red.
#   baseline.sh save COMMAND [ARG...]    keeps today's errors in known-errors.jsonl, for you to commit
#   baseline.sh check COMMAND [ARG...]   fails only for errors beyond those
set -uo pipefail
known='known-errors.jsonl'

case ${1-} in
    save)
        records=$(rebank -- "${@:2}")
        # A checker that could not run must not replace a good baseline.
        [ $? -le 1 ] || exit 2
        printf '%s\n' "$records" | delta --baseline "$known" --save
        ;;
    check)
        # rebank exits 1 for the known errors too, so only a worse exit may count.
        { rebank -- "${@:2}" || [ $? = 1 ] || exit 2; } | delta --baseline "$known" | brief
        ;;
    *)
        echo 'usage: baseline.sh save|check COMMAND [ARG...]' >&2
        exit 2
        ;;
esac
