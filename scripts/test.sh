#!/bin/sh
# Behind `make test`: every test on the ordinary build and under the address and undefined-behaviour
# sanitizers, those of threads under the thread sanitizer, and the golden files with clang.
set -eu

build() {
    variant=$1
    shift
    make --no-print-directory -s -j"$(nproc)" VARIANT="$variant" "$@"
}

# usage: run_tests VARIANT MARKERS [PROGRAM...]
run_tests() {
    variant=$1 markers=$2 out=build${1:+/$1}
    shift 2
    echo "== $out"
    for program in blurpath unit-tests "$@"; do
        build "$variant" "$out/$program"
    done
    "$out/unit-tests"
    BLURPATH=$PWD/$out/blurpath "$PYTHON" -m pytest tests/cli -n auto -m "$markers"
}

run_tests "" "" blurpath-failing tool-pixels tool-keys
run_tests asan "not release" blurpath-failing tool-pixels
run_tests tsan threads
run_tests clang golden
