#!/usr/bin/env bash
# night.sh PLAN 'CHECK' AGENT [ARG...]: gives the agent each task on stdin, and commits it once it is proved. It starts
# from a clean tree, and stops at the first task that is stuck (exit 3), with its work in the stash.
set -u
plan=$1 check=$2 && shift 2 && mkdir -p .bp && echo '*' >.bp/.gitignore && gate-git >&2 || exit 2
while task=$(gate-plan --next "$plan"); do
    title=$(jq -r .title <<<"$task") start=$(git rev-parse HEAD)
    rm -f .bp/delta .bp/retry && : >.bp/records
    while :; do
        { jq -r '.title, .text' <<<"$task"; echo "Then mark it done in $plan."; brief .bp/records; } | BACKPRESSURE_TASK=$title "$@"
        {
            gate-tests --since "$start" --deny PLAN_ITEM_SKIPPED --json -- sh -c "$check"
            gate-plan --json "$plan" | jq -c --arg title "$title" 'select(.message == "Open task: \($title)" or .severity == "FATAL_TOOL")'
            git add -A && git diff --cached --quiet "$start" -- ":!$plan" && rebank -- sh -c 'echo Nothing but the plan has changed.; exit 1'
        } | tee .bp/records | delta --state .bp/delta | backoff --state .bp/retry && break
        case ${PIPESTATUS[3]} in 1) ;; 3) git stash -qm "$title"; exit 3 ;; *) exit 2 ;; esac
    done
    git diff --cached --quiet || git commit -qm "$title" || exit 2
done
gate-plan "$plan"
