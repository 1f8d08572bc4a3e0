#!/bin/sh
# Behind `make test`, with no arguments: the quick tests, on the ordinary build.
#
# usage: test.sh [VARIANT MARKERS [PROGRAM...]]
set -eu
[ $# -gt 0 ] || set -- "" "not outside and not slow" unit-tests blurpath-failing blurpath-minimal tool-pixels tool-library
variant=$1 markers=$2 out=build${1:+/$1}
shift 2

# Recording the whole stack of every allocation would take much of a short run's time.
export ASAN_OPTIONS="${ASAN_OPTIONS-malloc_context_size=2}"

echo "== $out: $markers"
# shellcheck disable=SC2046 # a list of words
make --no-print-directory -s -j"$(nproc)" VARIANT="$variant" $(printf "$out/%s " blurpath "$@")
case " $* " in *" unit-tests "*) "$out/unit-tests" ;; esac
BLURPATH=$PWD/$out/blurpath "$PYTHON" -m pytest tests/cli -n auto -m "$markers"
