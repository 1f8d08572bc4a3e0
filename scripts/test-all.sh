#!/bin/sh
# Behind `make test-all`: the tests that need other programs, the others and those of GDAL under the
# address and undefined-behaviour sanitizers, those of threads under the thread sanitizer, and the golden files
# with clang.
set -eu

scripts/test.sh "" outside blurpath-minimal
scripts/test.sh asan "(gdal or not outside) and not release" unit-tests blurpath-failing blurpath-minimal
scripts/test.sh tsan threads unit-tests
scripts/test.sh clang golden unit-tests
