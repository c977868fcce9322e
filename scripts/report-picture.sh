#!/usr/bin/env bash
# Makes docs/report.png: runs the guide's evening, and has Chromium draw the report. Our programs and pytest must be on PATH.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
picture=${1:-$checkout/docs/report.png} size=${2:-900,1000}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/shop" && cd "$stage/shop"
export GIT_AUTHOR_NAME=guide GIT_AUTHOR_EMAIL=guide@example.com GIT_COMMITTER_NAME=guide GIT_COMMITTER_EMAIL=guide@example.com

# The guide's commands up to its morning, each with the lines of its here-document.
awk '/^## The morning/ { exit } inside { print; inside = $0 != "END"; next } sub(/^\$ /, "") { print; inside = /<</ }' \
    "$checkout/docs/guide.md" | bash >/dev/null
backpressure report --format html >../report.html

flags=(--headless --disable-gpu --hide-scrollbars --no-first-run --disable-background-networking --disable-component-update)
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
"${CHROMIUM:-chromium}" "${flags[@]}" --user-data-dir="$stage/browser" --window-size="$size" --screenshot="$picture" \
    "file://$stage/report.html"
