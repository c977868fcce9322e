#!/bin/sh
# Packs built programs, with their man pages, completions and licence, as an archive laid out like /usr/local.
# BIN_DIR names the programs' folder (the release build's), and DIST_DIR the archive's (dist).
set -eu
umask 022
checkout=$(cd "$(dirname "$0")/.." && pwd)
bin_dir=${BIN_DIR:-${CARGO_TARGET_DIR:-$checkout/target}/release}
dist_dir=${DIST_DIR:-$checkout/dist}

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/bin"
for main in "$checkout"/src/bin/*.rs; do
    program=$bin_dir/$(basename "$main" .rs)
    if [ ! -x "$program" ]; then
        echo "dist.sh: $program is missing; run \`make dist\`, which builds it first" >&2
        exit 2
    fi
    install -m 755 "$program" "$stage/bin/"
done

version=$("$stage/bin/backpressure" --version)
name=backpressure-${version#* }-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
root=$stage/$name
mkdir -p "$root/share/doc/backpressure" "$dist_dir"
mv "$stage/bin" "$root/"
"$root/bin/backpressure" man --dir "$root/share/man/man1"
"$root/bin/backpressure" completions bash --dir "$root/share/bash-completion/completions"
"$root/bin/backpressure" completions zsh --dir "$root/share/zsh/site-functions"
"$root/bin/backpressure" completions fish --dir "$root/share/fish/vendor_completions.d"
install -m 644 "$checkout/LICENSE" "$root/share/doc/backpressure/"

# Unpacked by root, files keep the archive's owner. That must not be whoever built it.
case $(tar --version) in
    *GNU*) set -- --owner=0 --group=0 ;;
    *) set -- --uid 0 --gid 0 ;;
esac
tar -czf "$stage/$name.tar.gz" "$@" -C "$stage" "$name"
mv "$stage/$name.tar.gz" "$dist_dir/"
echo "$dist_dir/$name.tar.gz"
