#!/bin/sh
# Runs the benchmarks on the release build. `bench/run.sh --help` lists the groups of rows.
set -eu
cd "$(dirname "$0")/.."
if [ ! -x .tools/python/bin/python ] || [ ! -x target/release/rebank ]; then
    echo "The benchmarks need the release build and the pinned tools. Run: make build tools" >&2
    exit 2
fi
exec .tools/python/bin/python -B -m bench "$@"
