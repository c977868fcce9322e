#!/bin/sh
# Starts what cargo has built. A test binary is not passed the flag that hides its tests' names.
case $1 in
*/deps/*)
    for word; do
        shift
        case $word in
        -q | --quiet) ;;
        *) set -- "$@" "$word" ;;
        esac
    done
    ;;
esac
exec "$@"
