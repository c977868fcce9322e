#!/usr/bin/env bash
# agent-loop.sh 'CHECK' AGENT [ARG...]: a runner made of the loop's steps and `reply`. It prints what each call cost,
# and exits 0 when the work is done, or 3 when a human is needed.
set -uo pipefail
check=$1 && shift && work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
backpressure start --gate "$check" | jq -r .prompt >"$work/task" && cp "$work/task" "$work/prompt" || exit 2
while :; do
    "$@" <"$work/prompt" >"$work/out" 2>"$work/err"
    backpressure reply --status $? --stderr "$work/err" --prompt "$work/prompt" "$work/out" >"$work/reply" || exit 2
    jq -c '{cost, tokens, trouble}' "$work/reply"
    jq -e '.trouble.kind != "login"' "$work/reply" >/dev/null || exit 3
    jq -r '.text // ""' "$work/reply" | backpressure validate --agent-output - >"$work/result"
    case $? in 0) break ;; 1) ;; 3) exit 3 ;; *) exit 2 ;; esac
    jq -r .brief "$work/result" | cat "$work/task" - >"$work/prompt"
    backpressure next >/dev/null || exit
done
backpressure complete --promise "$(jq -r '.promise // ""' "$work/reply")" >/dev/null
