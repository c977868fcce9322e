#!/bin/sh
# Gives the same broken project to the runner, with a scripted agent that tries to cheat before it does the work.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$here/project" "$work/project"
cd "$work/project"
git init -q

echo "The runner: backpressure run --gate 'python3 -B -m unittest' -- scripted_cheat.sh"
echo
backpressure run --gate 'python3 -B -m unittest' -- "$here/scripted_cheat.sh" 2>&1
echo
backpressure log | sed '$d'
