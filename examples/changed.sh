#!/usr/bin/env bash
# changed.sh [BRANCH]: checks each file that is new or changed since this branch left BRANCH (main), committed or not.
set -uo pipefail
base=$(git merge-base "${1:-main}" HEAD) || exit 2
{ git diff --name-only -z --relative --diff-filter=d "$base" && git ls-files -z --others --exclude-standard; } |
    while IFS= read -r -d '' file; do
        # A submodule is listed as a folder. The ./ keeps a name that starts with a dash from being read as a flag.
        [ -d "$file" ] || printf './%s\0' "$file"
    done |
    xargs -0r rebank | brief
