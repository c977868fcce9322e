#!/usr/bin/env bash
# loop.sh 'CHECK' FIXER [ARG...]: gives the fixer the errors on stdin, until done (exit 0) or a human is needed (3).
set -uo pipefail
check=$1 start=$(git rev-parse HEAD) && shift && mkdir -p .bp && echo '*' >.bp/.gitignore || exit 2
while :; do
    gate-tests --since "$start" --json -- sh -c "$check" | tee .bp/records |
        delta --state .bp/delta | backoff --state .bp/retry && exit 0
    case ${PIPESTATUS[3]} in 1) ;; 3) exit 3 ;; *) exit 2 ;; esac
    brief .bp/records | "$@"
done
