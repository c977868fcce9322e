#!/bin/sh
# The demo. It needs python3 and backpressure's programs on PATH; `make demo` sees to the latter.
set -eu
here=$(cd "$(dirname "$0")" && pwd)

"$here/pipe.sh"
echo
"$here/runner.sh"
echo
"$here/replay.sh"
