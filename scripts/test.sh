#!/bin/sh
# Behind `make test`, with no arguments: the quick tests, on the ordinary build.
#
# usage: test.sh [VARIANT MARKERS [PROGRAM...]]
set -eu
[ $# -gt 0 ] || set -- "" "not outside and not slow" unit-tests blurpath-failing blurpath-minimal
variant=$1 markers=$2 out=build${1:+/$1}
shift 2

export PROJ_NETWORK=OFF
# Recording the whole stack of every allocation would take much of a short run's time.
export ASAN_OPTIONS="${ASAN_OPTIONS-malloc_context_size=2}"
export TSAN_OPTIONS="${TSAN_OPTIONS-suppressions=\"$PWD/tests/tsan.supp\"}"

echo "== $out: $markers"
# shellcheck disable=SC2046 # a list of words
make --no-print-directory -s -j"$(nproc)" VARIANT="$variant" $(printf "$out/%s " blurpath tool-keys tool-library tool-pixels "$@")

# The unit tests take one core, so the others run meanwhile.
case " $* " in *" unit-tests "*) "$out/unit-tests" ;; esac >"$out/unit-tests.log" 2>&1 &
status=0
BLURPATH=$PWD/$out/blurpath "$PYTHON" -m pytest tests/cli -n auto -m "$markers" || status=$?
wait $! || status=$?
cat "$out/unit-tests.log"
exit $status
