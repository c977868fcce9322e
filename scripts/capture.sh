#!/bin/sh
# Runs a tool in the present folder and prints the run as a line for tests/cases. Fill in `expect` and `truth`.
# usage: capture.sh ID FILTER 'COMMAND' [SOURCE...]
set -eu
id=$1 filter=$2 command=$3
shift 3
output=$(mktemp)
trap 'rm -f "$output"' EXIT
status=0
sh -c "$command" >"$output" 2>&1 </dev/null || status=$?
for source in "$@"; do
    jq -n --arg name "$source" --rawfile text "$source" '{($name): $text}'
done | jq -sc --arg id "$id" --arg filter "$filter" --arg command "$command" --argjson exit "$status" \
    --rawfile output "$output" --arg root "$(pwd -P)" \
    '{$id, $filter, tool: ($id | split("/")[1]), $command, $exit, files: (add // {}),
      output: ($output | split($root) | join("{ROOT}")), truth: "model-labelled", expect: []}'
